package ship_test

import (
	"encoding/json"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/suite"
)

func TestEveryListTakesASelectorAndNames(t *testing.T) {
	t.Parallel()
	for _, operator := range operators.Controllers() {
		t.Run(operator.Operator, func(t *testing.T) {
			t.Parallel()
			namespace, fleet := local.Namespace(t), operator.Fleet(t, local)
			create := func(env string) string {
				unit := suite.Unit{Name: namespace + "-" + env, Namespace: namespace, Labels: map[string]string{"env": env}, Rand: rand.New(rand.NewPCG(1, 1))}
				return fleet.Create(t, unit).Name
			}
			prod, lab := create("prod"), create("lab")
			list := func(exitCode int, args ...string) (names []string) {
				result := local.Command(t, operator.Operator, append([]string{"list", "-n", namespace, "-o", "json"}, args...)...)
				require.Equal(t, exitCode, result.ExitCode, result.Stderr)
				var rows []struct{ Name string }
				require.NoError(t, json.Unmarshal([]byte(result.Stdout), &rows))
				for _, row := range rows {
					names = append(names, row.Name)
				}
				return names
			}
			require.Equal(t, []string{lab, prod}, list(0))
			require.Equal(t, []string{prod}, list(0, "-l", "env=prod"))
			require.Equal(t, []string{lab}, list(0, lab))
			require.Equal(t, []string{prod}, list(1, "-l", "env!=lab", prod, lab))
		})
	}
}
