package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/operators/hcp-healthcheck/internal/rules"
)

func TestChooseTarget(t *testing.T) {
	const (
		host, direct    = `"host": "localhost", "port": 7443`, "https://localhost:7443/livez"
		ports, internal = `"clusterIP": "127.1.0.9", "ports": [{"port": 2040}, {"port": 1}]`, "https://kube-apiserver.ns.svc:2040/livez at 127.1.0.9"
		privateAWS      = `"platform": {"type": "AWS", "aws": {"endpointAccess": "Private"}}`
	)
	for name, test := range map[string]struct{ spec, endpoint, service, want, lack string }{
		"host and port":     {endpoint: host, want: direct},
		"no port":           {endpoint: `"host": "localhost"`, want: "https://localhost:443/livez"},
		"IPv6":              {endpoint: `"host": "::1", "port": 30443`, want: "https://[::1]:30443/livez"},
		"IPv6 in brackets":  {endpoint: `"host": "[::1]"`, want: "https://[::1]:443/livez"},
		"private AWS":       {spec: privateAWS, endpoint: host, service: ports, want: internal},
		"PublicAndPrivate":  {spec: `"platform": {"type": "AWS", "aws": {"endpointAccess": "PublicAndPrivate"}}`, endpoint: host, want: direct},
		"AWS by default":    {spec: `"platform": {"type": "AWS"}`, endpoint: host, want: direct},
		"private GCP":       {spec: `"platform": {"type": "GCP", "gcp": {"endpointAccess": "Private"}}`, service: ports, want: internal},
		"GCP by default":    {spec: `"platform": {"type": "GCP"}`, service: ports, want: internal},
		"public GCP":        {spec: `"platform": {"type": "GCP", "gcp": {"endpointAccess": "PublicAndPrivate"}}`, endpoint: host, want: direct},
		"private Azure":     {spec: `"platform": {"type": "Azure", "azure": {"topology": "Private"}}`, service: ports, want: internal},
		"public Azure":      {spec: `"platform": {"type": "Azure", "azure": {"topology": "PublicAndPrivate"}}`, endpoint: host, want: direct},
		"allowed blocks":    {spec: `"networking": {"apiServer": {"allowedCIDRBlocks": ["127.0.0.0/8"]}}`, service: ports, want: internal},
		"no allowed blocks": {spec: `"networking": {"apiServer": {"allowedCIDRBlocks": []}}`, endpoint: host, want: direct},
		"no host":           {service: ports, lack: "host is empty"},
		"no Service":        {spec: privateAWS, endpoint: host, lack: "ns/kube-apiserver does not exist"},
		"headless Service":  {spec: privateAWS, service: `"clusterIP": "None", "ports": [{"port": 1}]`, lack: "no cluster IP"},
		"Service, no port":  {spec: privateAWS, service: `"clusterIP": "127.1.0.9"`, lack: "no port"},
		"path in the host":  {endpoint: `"host": "localhost/other?"`, lack: "not a host name"},
		"user in the host":  {endpoint: `"host": "admin@localhost"`, lack: "not a host name"},
		"port out of range": {endpoint: `"host": "localhost", "port": 70000`, lack: "not a port: 70000"},
	} {
		t.Run(name, func(t *testing.T) {
			plane := parse[api.HostedControlPlane](t, `{"metadata": {"namespace": "ns"}, "spec": {`+test.spec+`}, "status": {"controlPlaneEndpoint": {`+test.endpoint+`}}}`)
			var service *corev1.Service
			if test.service != "" {
				service = parse[corev1.Service](t, `{"spec": {`+test.service+`}}`)
			}
			target, missing := rules.ChooseTarget(plane, service)
			if test.lack != "" {
				assert.Equal(t, api.NoEndpoint, missing.Reason)
				assert.Contains(t, missing.Message, test.lack)
				return
			}
			assert.Zero(t, missing)
			assert.Equal(t, test.want, target.String())
		})
	}
}
