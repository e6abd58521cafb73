package fault_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"os"
	"os/exec"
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
	"fleetops.dev/e2e/suite"
)

// Runs mostly wait, so more of them than cores fit.
const runsAtOnce = 16

// chosen reads $FAULTS: "all", the start of a fault's name, or nothing for a
// sample of one fault from each family, picked by $FAULTS_SEED. The sample has
// the families that take long only if withCostly is set.
func chosen(t *testing.T, faults []fault.Fault, withCostly bool) []fault.Fault {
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
		return repeated || (f.Slow || f.Alone) && !withCostly
	})
}

// player plays the faults of all operators, and keeps the score.
type player struct {
	slots chan struct{}

	mu      sync.Mutex
	chosen  int
	passed  map[string]int
	retried int
}

func (p *player) playOperator(t *testing.T, operator suite.Suite) {
	require.GreaterOrEqual(t, len(operator.Scenarios), 3)
	c := cluster.Start(t, operator.CRDs...)
	release := c.Install(t, operator.Operator, operator.Values)
	var values string
	played := map[string]bool{}
	for i, scenario := range operator.Scenarios {
		t.Run(scenario.Name, func(t *testing.T) {
			if scenario.Values != values {
				values = scenario.Values
				release.Upgrade(t, values)
				clear(played)
			}
			stage := fault.Stage{Cluster: c, Release: release, Scenario: scenario}
			clean, planned, err := stage.Plan(t.Context())
			require.NoError(t, err)
			planned = slices.DeleteFunc(planned, func(f fault.Fault) bool {
				repeated := f.Once && played[f.String()]
				played[f.String()] = true
				return repeated
			})
			faults := chosen(t, slices.Clone(planned), i == 0)
			t.Logf("playing %d of %d faults", len(faults), len(planned))
			p.playScenario(t, stage, clean, faults)
		})
	}
}

func (p *player) playScenario(t *testing.T, stage fault.Stage, clean fault.Outcome, faults []fault.Fault) {
	p.mu.Lock()
	p.chosen += len(faults)
	p.mu.Unlock()

	// These leave the cores half idle, so they come first, while other operators still have runs to fill them.
	for _, f := range faults {
		if f.Alone {
			p.playFault(t, stage, clean, f)
		}
	}
	stage.Idle = func(wait func()) {
		<-p.slots
		defer func() { p.slots <- struct{}{} }()
		wait()
	}
	var running sync.WaitGroup
	for _, f := range faults {
		if !f.Alone {
			p.slots <- struct{}{}
			running.Go(func() {
				p.playFault(t, stage, clean, f)
				<-p.slots
			})
		}
	}
	running.Wait()
}

func (p *player) playFault(t *testing.T, stage fault.Stage, clean fault.Outcome, f fault.Fault) {
	if t.Failed() {
		return
	}
	misses, err := stage.Strike(t.Context(), clean, f)
	if !assert.NoError(t, err) {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.passed[f.Family]++
	if misses > 0 {
		p.retried++
		t.Logf("%s struck only in run %d", f, misses+1)
	}
}

func TestFaults(t *testing.T) {
	p := player{slots: make(chan struct{}, runsAtOnce), passed: map[string]int{}}
	// Each operator has a cluster of its own, so the others keep the cores busy
	// while one restarts its API server. t.Parallel would allow only one for each core.
	var running sync.WaitGroup
	for _, operator := range operators.Controllers() {
		running.Go(func() { t.Run(operator.Operator, func(t *testing.T) { p.playOperator(t, operator) }) })
	}
	running.Wait()

	total := 0
	for _, family := range slices.Sorted(maps.Keys(p.passed)) {
		t.Logf("%5d %s", p.passed[family], family)
		total += p.passed[family]
	}
	t.Logf("%5d of %d faults struck and ended like their clean run; %d of them needed another run to strike", total, p.chosen, p.retried)
	if !t.Failed() {
		require.NotZero(t, p.chosen, "FAULTS=%q selects no fault in the scenarios that ran", os.Getenv("FAULTS"))
	}
}

func TestTheSuiteFailsIfNoFaultIsSelected(t *testing.T) {
	t.Parallel()
	command := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestFaults$/vmc-status/imported")
	command.Env = append(os.Environ(), "FAULTS=kill after write 999")
	result := cluster.Exec(t, command)
	require.Contains(t, result.Stdout, `FAULTS="kill after write 999" selects no fault`)
	require.NotZero(t, result.ExitCode)
}
