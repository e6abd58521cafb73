package capi_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	mhc "fleetops.dev/e2e/operators/mhcwebhook"
)

func TestApplyingAnExampleTwiceChangesNothing(t *testing.T) {
	t.Parallel()
	for _, operator := range operators.All {
		t.Run(operator.Operator, func(t *testing.T) {
			files, err := filepath.Glob(cluster.Path("operators", operator.Operator, "examples", "*.yaml"))
			require.NoError(t, err)
			require.NotEmpty(t, files)
			if operator.Operator == mhc.Operator {
				files = append(files, mhc.Example("faulty", "warned.yaml"))
			}
			kubectl := func(t cluster.T, verb string) string {
				args := []string{verb}
				for _, file := range files {
					args = append(args, "--filename", file)
				}
				return management.Kubectl(t, "", args...).Must(t)
			}
			var objects []cluster.Object
			for _, file := range files {
				objects = append(objects, cluster.Parse(t, cluster.ReadFile(t, file))...)
			}

			kubectl(t, "apply")
			// A controller's write in the middle of a diff shows up in it.
			cluster.Eventually(t, func(t cluster.T) { kubectl(t, "diff") })

			outcomes := strings.Split(strings.TrimSpace(kubectl(t, "apply")), "\n")
			require.Len(t, outcomes, len(objects))
			for i, object := range objects {
				// kubectl sends a status each time, and the API server drops it. The diff covers those objects.
				if _, hasStatus := object.Object["status"]; !hasStatus {
					assert.Regexp(t, " unchanged$", outcomes[i])
				}
			}
		})
	}
}
