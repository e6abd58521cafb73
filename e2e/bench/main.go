// Command bench measures the real binaries, with default settings, each beside
// its peer or its limit, and prints one table.
package main

import (
	"flag"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/operators/crdupgrade"
	"fleetops.dev/e2e/operators/vmcstatus"
)

const allParts = "webhook,offline,failover,fleet,inventory,rollout,quiet"

type settings struct {
	seed         uint64
	small, large int
	profiles     string
	against      string
}

func main() {
	var s settings
	flag.Uint64Var(&s.seed, "seed", uint64(time.Now().Unix()), "seed of the generated inputs")
	flag.IntVar(&s.small, "small", 1000, "objects in the small fleet")
	flag.IntVar(&s.large, "large", 10000, "objects in the large fleet; 0 leaves it out")
	flag.StringVar(&s.profiles, "profiles", "", "folder for CPU and heap profiles of each convergence, taken in runs of their own")
	flag.StringVar(&s.against, "against", "", "an earlier checkout, after make build; the part fleet then only compares CPU and memory with theirs")
	parts := flag.String("parts", allParts, "what to measure")
	flag.Parse()

	wanted := strings.Split(*parts, ",")
	chosen, err := operators.Named(flag.Args())
	if err == nil && slices.ContainsFunc(wanted, func(part string) bool { return !slices.Contains(strings.Split(allParts, ","), part) }) {
		err = fmt.Errorf("--parts takes %s, not %q", allParts, *parts)
	}
	if err == nil && s.large != 0 && s.large < leastToTime {
		err = fmt.Errorf("--large must be 0 or at least %d, not %d", leastToTime, s.large)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(2)
	}

	cluster.Main(func(t cluster.T) {
		var results table
		defer results.print(s.seed)
		measure := func(part, what string, run func(t cluster.T)) {
			if slices.Contains(wanted, part) && t.Context().Err() == nil {
				progress("%s: %s", what, part)
				// One failure must not cost the other figures.
				if report := cluster.Try(t.Context(), run); report != nil {
					progress("%s: %s failed:\n%v", what, part, report)
					t.Errorf("%s: %s failed", what, part)
				}
			}
		}
		for _, operator := range chosen {
			rows := results.of(operator.Operator)
			switch {
			case operator.Fleet == nil:
				measure("webhook", operator.Operator, func(t cluster.T) { measureWebhook(t, s, rows) })
			case s.against != "":
				measure("fleet", operator.Operator, func(t cluster.T) { measureAgainst(t, s, operator, rows) })
			default:
				measure("fleet", operator.Operator, func(t cluster.T) { measureController(t, s, operator, rows) })
			}
			if operator.Operator == vmcstatus.Suite.Operator {
				measure("inventory", operator.Operator, func(t cluster.T) { measureInventory(t, s, rows) })
			}
			if operator.Operator == crdupgrade.Suite.Operator {
				measure("rollout", operator.Operator, func(t cluster.T) { measureRollout(t, s, rows) })
			}
			if operator.Offline != nil {
				measure("offline", operator.Operator, func(t cluster.T) { measureOffline(t, s, operator, rows) })
			}
		}
		measure("quiet", "all", func(t cluster.T) { measureQuiet(t, s, chosen, &results) })
		measure("failover", "all", func(t cluster.T) { measureFailover(t, chosen, &results) })
	})
}

// alone runs one measurement and its clean-ups, so that nothing of it is left to disturb the next.
func alone(t cluster.T, run func(t cluster.T)) {
	cluster.Parallel(t, 1, 1, func(t cluster.T, _ int) { run(t) })
}

func progress(format string, args ...any) {
	fmt.Fprintf(os.Stderr, time.Now().Format(time.TimeOnly)+" "+format+"\n", args...)
}
