package hcphealthcheck

import (
	"net/http"
	"net/netip"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"fleetops.dev/e2e/cluster"
)

func TestSamplesBecomeReady(t *testing.T) {
	t.Parallel()
	for _, path := range cluster.Samples(t, name) {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			var endpoint, service *server
			plane := applySample(t, c, path, func(namespace string) netip.AddrPort {
				trust(t, c, namespace, authorityPEM())
				endpoint, service = startServer(t, loopback, http.StatusOK), serveService(t, c, namespace, http.StatusOK)
				clearAfter(t, namespace)
				return endpoint.address
			})
			awaitVerdict(t, c, plane, passed)

			used, unused := endpoint, service
			if strings.HasPrefix(filepath.Base(path), "private") {
				used, unused = service, endpoint
			}
			assert.GreaterOrEqual(t, len(used.probed()), 3)
			assert.Empty(t, unused.probed())
		})
	}
}

func TestRealAPIServerPassesWithoutCredentials(t *testing.T) {
	t.Parallel()
	p := plane{namespace: c.Namespace(t), name: "real", endpoint: apiServerAddress(t, c)}
	trust(t, c, p.namespace, string(c.Config.CAData))
	clearAfter(t, p.namespace)
	awaitVerdict(t, c, p.create(t, c).Ref(), passed)
}
