package mhc_test

import (
	"encoding/json"
	"testing"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/mhc-webhook/internal/mhc"
	"fleetops.dev/operators/mhc-webhook/internal/mhctest"
)

func TestDefaults(t *testing.T) {
	const untouched = "{spec: {future: {a: 1}, unhealthyConditions: [{type: Ready, status: Unknown, timeout: 300s}]}}"
	for name, row := range map[string]struct {
		version *mhc.Version
		// added is the whole difference that defaulting makes.
		given, added string
	}{
		"M1 no labels":                  {mhc.V1Beta2, "metadata: {labels: null}", "metadata: {labels: {cluster.x-k8s.io/cluster-name: a}}"},
		"M1 another value among others": {mhc.V1Beta1, "metadata: {labels: {cluster.x-k8s.io/cluster-name: b, tier: gold}}", "metadata: {labels: {cluster.x-k8s.io/cluster-name: a}}"},
		"M2 v1beta1":                    {mhc.V1Beta1, "spec: {nodeStartupTimeout: null}", "spec: {nodeStartupTimeout: 10m0s}"},
		"M2 v1beta2":                    {mhc.V1Beta2, "spec: {checks: {nodeStartupTimeoutSeconds: null}}", "spec: {checks: {nodeStartupTimeoutSeconds: 600}}"},
		"M2 no checks":                  {mhc.V1Beta2, "spec: {checks: null}", "spec: {checks: {nodeStartupTimeoutSeconds: 600}}"},
		"M2 v1beta1 zero stays":         {mhc.V1Beta1, "spec: {nodeStartupTimeout: 0s}", ""},
		"M2 v1beta2 zero stays":         {mhc.V1Beta2, "spec: {checks: {nodeStartupTimeoutSeconds: 0}}", ""},
		"M3 v1beta1":                    {mhc.V1Beta1, "spec: {maxUnhealthy: null}", "spec: {maxUnhealthy: 100%}"},
		"M3 zero stays":                 {mhc.V1Beta1, "spec: {maxUnhealthy: 0}", ""},
		"M3 v1beta2 stays absent":       {mhc.V1Beta2, "", ""},
		"M4":                            {mhc.V1Beta1, "spec: {remediationTemplate: {name: x, uid: u}}", "spec: {remediationTemplate: {namespace: team}}"},
		"M4 a namespace stays":          {mhc.V1Beta1, "spec: {remediationTemplate: {name: x, namespace: other}}", ""},
		"M4 an empty one is none":       {mhc.V1Beta1, "spec: {remediationTemplate: {}}", ""},
		"M4 not in v1beta2":             {mhc.V1Beta2, "spec: {remediation: {templateRef: {name: x}}}", ""},
		"M5 nothing is respelled":       {mhc.V1Beta1, "spec: {nodeStartupTimeout: 300s, maxUnhealthy: null}", "spec: {maxUnhealthy: 100%}"},
		"M5 keys are case-sensitive":    {mhc.V1Beta1, "spec: {maxUnhealthy: null, MaxUnhealthy: 1}", "spec: {maxUnhealthy: 100%}"},
		"M18 nothing at all": {
			mhc.V1Beta2, "{metadata: null, spec: null}", `{metadata: {labels: {cluster.x-k8s.io/cluster-name: ""}}, spec: {checks: {nodeStartupTimeoutSeconds: 600}}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			assert.Nil(t, mhctest.View(t, row.version, untouched, row.given, row.added).Defaults(), "a defaulted object got a patch")
			text, err := json.Marshal(mhctest.View(t, row.version, untouched, row.given).Defaults())
			require.NoError(t, err)
			patch, err := jsonpatch.DecodePatch(text)
			require.NoError(t, err)
			patched, err := patch.Apply(mhctest.JSON(t, row.version, untouched, row.given))
			require.NoError(t, err)
			assert.JSONEq(t, string(mhctest.JSON(t, row.version, untouched, row.given, row.added)), string(patched))
		})
	}
}
