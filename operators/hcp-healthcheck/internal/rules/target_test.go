package rules_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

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
		"H10 host and port":     {endpoint: host, want: direct},
		"H10 no port":           {endpoint: `"host": "localhost"`, want: "https://localhost:443/livez"},
		"H10 IPv6":              {endpoint: `"host": "::1", "port": 30443`, want: "https://[::1]:30443/livez"},
		"H10 IPv6 in brackets":  {endpoint: `"host": "[::1]"`, want: "https://[::1]:443/livez"},
		"H11 private AWS":       {spec: privateAWS, endpoint: host, service: ports, want: internal},
		"H11 PublicAndPrivate":  {spec: `"platform": {"type": "AWS", "aws": {"endpointAccess": "PublicAndPrivate"}}`, endpoint: host, want: direct},
		"H11 AWS by default":    {spec: `"platform": {"type": "AWS"}`, endpoint: host, want: direct},
		"H11 private GCP":       {spec: `"platform": {"type": "GCP", "gcp": {"endpointAccess": "Private"}}`, service: ports, want: internal},
		"H11 GCP by default":    {spec: `"platform": {"type": "GCP"}`, service: ports, want: internal},
		"H11 public GCP":        {spec: `"platform": {"type": "GCP", "gcp": {"endpointAccess": "PublicAndPrivate"}}`, endpoint: host, want: direct},
		"H11 private Azure":     {spec: `"platform": {"type": "Azure", "azure": {"topology": "Private"}}`, service: ports, want: internal},
		"H11 public Azure":      {spec: `"platform": {"type": "Azure", "azure": {"topology": "PublicAndPrivate"}}`, endpoint: host, want: direct},
		"H11 allowed blocks":    {spec: `"networking": {"apiServer": {"allowedCIDRBlocks": ["127.0.0.0/8"]}}`, service: ports, want: internal},
		"H11 no allowed blocks": {spec: `"networking": {"apiServer": {"allowedCIDRBlocks": []}}`, endpoint: host, want: direct},
		"H12 no host":           {service: ports, lack: "host is empty"},
		"H12 no Service":        {spec: privateAWS, endpoint: host, lack: "ns/kube-apiserver does not exist"},
		"H12 headless Service":  {spec: privateAWS, service: `"clusterIP": "None", "ports": [{"port": 1}]`, lack: "no cluster IP"},
		"H12 Service, no port":  {spec: privateAWS, service: `"clusterIP": "127.1.0.9"`, lack: "no port"},
		"H12 path in the host":  {endpoint: `"host": "localhost/other?"`, lack: "not a host name"},
		"H12 user in the host":  {endpoint: `"host": "admin@localhost"`, lack: "not a host name"},
		"H12 port out of range": {endpoint: `"host": "localhost", "port": 70000`, lack: "not a port: 70000"},
	} {
		t.Run(name, func(t *testing.T) {
			plane := parse[api.ControlPlane](t, `{"metadata": {"namespace": "ns"}, "spec": {`+test.spec+`}, "status": {"controlPlaneEndpoint": {`+test.endpoint+`}}}`)
			var service *api.Service
			if test.service != "" {
				service = parse[api.Service](t, `{"spec": {`+test.service+`}}`)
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
