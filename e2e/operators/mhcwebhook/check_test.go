package mhcwebhook_test

import (
	"encoding/json"
	"math/rand/v2"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

func TestCheckExitStatus(t *testing.T) {
	t.Parallel()
	for path, status := range map[string]int{mhc.Example("faulty", "warned.yaml"): 0, mhc.Example(): 1, mhc.Example("absent.yaml"): 2} {
		assert.Equal(t, status, cluster.Offline(t, mhc.Operator, "", "check", path).ExitCode, path)
	}
	assert.Empty(t, cluster.Offline(t, mhc.Operator, mhc.Suite.Offline.Manifests(rand.New(rand.NewPCG(1, 1)), 200), "check", "-").Must(t))
}

// slips are mistakes, and near misses, that the schema and not the webhook decides.
var slips = [][2]string{
	{`"False"`, `false`}, {`"status":"Unknown"`, `"status":""`}, {`"type":"Ready",`, ``}, {`"clusterName"`, `"ClusterName"`},
	{`"unhealthyNodeConditions"`, `"unhealthyConditions"`}, {`"timeout":`, `"timeoutSeconds":`}, {`"matchLabels"`, `"labels"`},
	{`"spec":{`, `"spec":{"remediation":{},`}, {`"spec":{`, `"spec":{"unhealthyMachineConditions":[],`}, {`"[2-2]"`, `"2-2"`},
	{`"checks":{`, `"checks":{"nodeStartupTimeoutSeconds":null,`}, {`"pool":"a"`, `"pool":1`}, {`"metadata":{`, `"metadata":{"lables":{},`},
}

func TestCheckGivesTheVerdictOfTheAPIServer(t *testing.T) {
	t.Parallel()
	namespace, random := local.Namespace(t), rand.New(rand.NewPCG(7, 7))
	documents := make([]string, 600)
	for i := range documents {
		check := edited(random, mhc.Healthy(random, mhc.Versions[i%2], namespace, strconv.Itoa(i)), 2)
		check.OwnerReferences = nil
		documents[i] = string(check.JSON())
		if slip := pick(random, slips...); random.IntN(2) == 0 {
			documents[i] = strings.Replace(documents[i], slip[0], slip[1], 1)
		}
		// Parsing drops a key that a slip has doubled.
		text, err := cluster.Parse(t, documents[i])[0].MarshalJSON()
		require.NoError(t, err)
		documents[i] = string(text)
	}
	var findings []struct{ Name, Level, Message string }
	require.NoError(t, json.Unmarshal([]byte(cluster.Offline(t, mhc.Operator, strings.Join(documents, ""), "check", "-o", "json", "-").Stdout), &findings))
	denials := map[string]string{}
	for _, finding := range findings {
		if finding.Level == "deny" {
			denials[finding.Name] = finding.Message
		}
	}
	assert.InDelta(t, len(documents)/2, len(denials), float64(len(documents)/4))

	cluster.Parallel(t, len(documents), 2, func(t cluster.T, i int) {
		object := cluster.Parse(t, documents[i])[0]
		_, err := local.Client(t, object.Ref().Of, namespace).Create(t.Context(), object.Unstructured,
			metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}, FieldValidation: metav1.FieldValidationStrict})
		denial, denied := denials[object.GetName()]
		require.Equal(t, err != nil, denied, "%scheck: %s\nAPI server: %v", documents[i], denial, err)
	})
}
