package cluster

import (
	"bytes"
	"encoding/json"
	"net/http"
	"path"
	"strings"

	"github.com/stretchr/testify/require"
)

// Store puts the object straight into etcd, over any of its name, and returns it as the API
// server reads it. Unlike a create, that keeps its UID, timestamps, generation and field managers.
func (c *Cluster) Store(t T, object Object) (stored Object) {
	t.Helper()
	ref := object.Ref()
	if ref.Namespace != "" {
		c.EnsureNamespace(t, ref.Namespace)
	}
	address := c.resource(t, ref.Of).address
	folder := address.Resource
	// Of the built-in groups, only that of CRDs is part of the key.
	if ref.Of == Definitions || strings.Contains(address.Group, ".") && !strings.HasSuffix(address.Group, ".k8s.io") {
		folder = path.Join(address.Group, address.Resource)
	}

	unversioned := object.DeepCopy()
	unversioned.SetResourceVersion("")
	value, err := unversioned.MarshalJSON()
	require.NoError(t, err)
	body, err := json.Marshal(map[string][]byte{"key": []byte(path.Join("/registry", folder, ref.Namespace, ref.Name)), "value": value})
	require.NoError(t, err)
	response, err := http.Post(c.plane.Etcd.URL.JoinPath("v3/kv/put").String(), "application/json", bytes.NewReader(body))
	require.NoError(t, err)
	defer response.Body.Close()
	require.Equal(t, http.StatusOK, response.StatusCode, "storing %s", ref)

	// A new CRD is in discovery a moment before it is served.
	Eventually(t, func(t T) { stored = c.Get(t, ref) })
	return stored
}
