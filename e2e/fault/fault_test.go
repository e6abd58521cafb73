package fault_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/fault"
	"fleetops.dev/e2e/operators"
)

// Runs mostly wait, so more of them than cores fit.
const runsAtOnce = 8

// chosen reads $FAULTS: "all", the start of a fault's name, or nothing for a
// sample of one fault from each family, picked by $FAULTS_SEED.
func chosen(t *testing.T, faults []fault.Fault, withRestart bool) []fault.Fault {
	switch wanted := os.Getenv("FAULTS"); wanted {
	case "all":
		return faults
	case "":
	default:
		return slices.DeleteFunc(faults, func(f fault.Fault) bool { return !strings.HasPrefix(f.String(), wanted) })
	}
	seed, err := strconv.ParseUint(cmp.Or(os.Getenv("FAULTS_SEED"), "1"), 10, 64)
	require.NoError(t, err, "FAULTS_SEED")
	rand.New(rand.NewPCG(seed, 0)).Shuffle(len(faults), func(i, j int) { faults[i], faults[j] = faults[j], faults[i] })
	taken := map[string]bool{}
	return slices.DeleteFunc(faults, func(f fault.Fault) bool {
		repeated := taken[f.Family]
		taken[f.Family] = true
		return repeated || f.Slow || f.Alone && !withRestart
	})
}

type tally struct {
	mu     sync.Mutex
	struck map[string]int
}

func (tally *tally) play(t *testing.T, stage fault.Stage, clean fault.Outcome, f fault.Fault) {
	outcome, report := stage.Play(t.Context(), f)
	if assert.NoError(t, report, f.String()) && assert.NoError(t, f.Judge(clean, outcome), f.String()) && outcome.Struck {
		tally.mu.Lock()
		defer tally.mu.Unlock()
		tally.struck[f.Family]++
	}
}

func TestFaults(t *testing.T) {
	passed := tally{struck: map[string]int{}}
	for _, operator := range operators.Controllers() {
		t.Run(operator.Operator, func(t *testing.T) {
			require.GreaterOrEqual(t, len(operator.Scenarios), 3)
			c := cluster.Start(t, operator.CRDs...)
			// With leader election, each kill would cost a Lease's lifetime.
			release := c.Install(t, operator.Operator, operator.Values, "leaderElection: {enabled: false}")
			for i, scenario := range operator.Scenarios {
				t.Run(scenario.Name, func(t *testing.T) {
					release.Upgrade(t, scenario.Values)
					stage := fault.Stage{Cluster: c, Release: release, Scenario: scenario}
					clean, report := stage.Play(t.Context(), fault.None)
					require.NoError(t, report, "the clean run")

					faults := chosen(t, fault.All(clean), i == 0)
					cluster.Parallel(t, len(faults), runsAtOnce, func(_ cluster.T, i int) {
						if !faults[i].Alone && !t.Failed() {
							passed.play(t, stage, clean, faults[i])
						}
					})
					for _, f := range faults {
						if f.Alone && !t.Failed() {
							passed.play(t, stage, clean, f)
						}
					}
				})
			}
		})
	}

	total := 0
	for _, family := range slices.Sorted(maps.Keys(passed.struck)) {
		t.Logf("%5d %s", passed.struck[family], family)
		total += passed.struck[family]
	}
	t.Logf("%5d fault runs ended like their clean run", total)
}
