package api_test

import (
	"encoding/json"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/apitest"
)

func TestDefaults(t *testing.T) {
	const untouched = "{spec: {future: {a: 1}, unhealthyConditions: [{type: Ready, status: Unknown, timeout: 300s}]}}"
	for name, row := range map[string]struct {
		version *api.Version
		// added is the whole difference that defaulting makes.
		given, added string
	}{
		"cluster label, no labels":                  {api.V1Beta2, "metadata: {labels: null}", "metadata: {labels: {cluster.x-k8s.io/cluster-name: a}}"},
		"cluster label, another value among others": {api.V1Beta1, "metadata: {labels: {cluster.x-k8s.io/cluster-name: b, tier: gold}}", "metadata: {labels: {cluster.x-k8s.io/cluster-name: a}}"},
		"startup timeout, v1beta1":                  {api.V1Beta1, "spec: {nodeStartupTimeout: null}", "spec: {nodeStartupTimeout: 10m0s}"},
		"startup timeout, v1beta2":                  {api.V1Beta2, "spec: {checks: {nodeStartupTimeoutSeconds: null}}", "spec: {checks: {nodeStartupTimeoutSeconds: 600}}"},
		"startup timeout, no checks":                {api.V1Beta2, "spec: {checks: null}", "spec: {checks: {nodeStartupTimeoutSeconds: 600}}"},
		"startup timeout, v1beta1 zero stays":       {api.V1Beta1, "spec: {nodeStartupTimeout: 0s}", ""},
		"startup timeout, v1beta2 zero stays":       {api.V1Beta2, "spec: {checks: {nodeStartupTimeoutSeconds: 0}}", ""},
		"limit, v1beta1":                            {api.V1Beta1, "spec: {maxUnhealthy: null}", "spec: {maxUnhealthy: 100%}"},
		"limit, zero stays":                         {api.V1Beta1, "spec: {maxUnhealthy: 0}", ""},
		"limit, v1beta2 stays absent":               {api.V1Beta2, "", ""},
		"template namespace":                        {api.V1Beta1, "spec: {remediationTemplate: {name: x, uid: u}}", "spec: {remediationTemplate: {namespace: team}}"},
		"template namespace, a namespace stays":     {api.V1Beta1, "spec: {remediationTemplate: {name: x, namespace: other}}", ""},
		"template namespace, an empty one is none":  {api.V1Beta1, "spec: {remediationTemplate: {}}", ""},
		"template namespace, not in v1beta2":        {api.V1Beta2, "spec: {remediation: {templateRef: {name: x}}}", ""},
		"other fields, nothing is respelled":        {api.V1Beta1, "spec: {nodeStartupTimeout: 300s, maxUnhealthy: null}", "spec: {maxUnhealthy: 100%}"},
		"other fields, keys are case-sensitive":     {api.V1Beta1, "spec: {maxUnhealthy: null, MaxUnhealthy: 1}", "spec: {maxUnhealthy: 100%}"},
		"empty object, nothing at all": {
			api.V1Beta2, "{metadata: null, spec: null}", `{metadata: {labels: {cluster.x-k8s.io/cluster-name: ""}}, spec: {checks: {nodeStartupTimeoutSeconds: 600}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Nil(t, apitest.View(t, row.version, untouched, row.given, row.added).Defaults(), "a defaulted object got a patch")
			text, err := json.Marshal(apitest.View(t, row.version, untouched, row.given).Defaults())
			require.NoError(t, err)
			patch, err := jsonpatch.DecodePatch(text)
			require.NoError(t, err)
			patched, err := patch.Apply(apitest.JSON(t, row.version, untouched, row.given))
			require.NoError(t, err)
			assert.JSONEq(t, string(apitest.JSON(t, row.version, untouched, row.given, row.added)), string(patched))
		})
	}
}
