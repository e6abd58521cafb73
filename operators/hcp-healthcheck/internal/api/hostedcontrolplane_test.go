package api_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
)

func TestOnlyAFieldThatIsReadMakesAControlPlaneUnreadable(t *testing.T) {
	decode := func(port string) (plane api.HostedControlPlane) {
		require.NoError(t, json.Unmarshal([]byte(`{
			"spec": {"networking": {"machineNetwork": [{"cidr": "999.0.0.0/8"}]}, "platform": {"aws": {"endpointAccess": "Private"}}},
			"status": {
				"conditions": [{"lastTransitionTime": "2026-01-01t00:00:00z", "type": "Available", "status": "True"}],
				"controlPlaneEndpoint": {"host": "localhost", "port": `+port+`}}}`), &plane))
		plane.Trim()
		return plane
	}
	plane := decode("6443")
	assert.Nil(t, plane.DecodeError)
	assert.EqualValues(t, "True", plane.Available().Status)
	assert.EqualValues(t, "Private", plane.Spec.Platform.AWS.EndpointAccess)
	assert.EqualValues(t, 6443, plane.Status.ControlPlaneEndpoint.Port)

	assert.ErrorContains(t, decode(`"six"`).DecodeError, "status.controlPlaneEndpoint.port")
}
