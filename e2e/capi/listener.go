package capi

import (
	"fmt"
	"net/http"
	"strings"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

// SetListening stops or starts the workload cluster's API server, through the Dev provider's own switch for that.
func (w Workload) SetListening(t cluster.T, listening bool) {
	t.Helper()
	action := "stop"
	if listening {
		action = "start"
	}
	address := fmt.Sprintf("http://%s/namespaces/%s/clusters/%s/listener", inMemoryDebugAddress, w.Ref.Namespace, w.Ref.Name)
	response, err := probeClient.Post(address, "text/plain", strings.NewReader(action))
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode)
}
