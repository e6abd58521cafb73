// Command demo installs the operators into a local cluster and shows each at work.
package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
	"fleetops.dev/e2e/suite"
)

func main() {
	stay := flag.Bool("stay", false, "leave the cluster running until Ctrl-C")
	flag.Parse()
	chosen, err := operators.Named(flag.Args())
	if err != nil {
		fmt.Fprintln(os.Stderr, "demo:", err)
		os.Exit(2)
	}

	cluster.Main(func(t cluster.T) {
		began := time.Now()
		fmt.Println("Starting etcd and kube-apiserver on loopback")
		c := cluster.Start(t, operators.CRDs(chosen)...)
		stories := make([]story, len(chosen))
		var running sync.WaitGroup
		for i, operator := range chosen {
			fmt.Printf("helm install %s charts/%[1]s\n", operator.Operator)
			running.Go(func() { stories[i].play(t, c, operator) })
		}
		running.Wait()

		for i, operator := range chosen {
			fmt.Printf("\n== %s ==\n%s", operator.Operator, stories[i].text.String())
			if !stories[i].finished {
				fmt.Println("FAILED: an outcome is missing.")
			}
		}
		if t.Failed() {
			return
		}
		fmt.Printf("\nEvery outcome was read back from the API server, in %s.\n", time.Since(began).Round(time.Second))
		if *stay {
			invite(t, c, chosen, stories)
			<-t.Context().Done()
		}
	})
}

// story is what one operator's demo said. They run at once and are printed in turn.
type story struct {
	text     strings.Builder
	logFile  string
	finished bool
}

func (s *story) play(t cluster.T, c *cluster.Cluster, operator suite.Suite) {
	process := c.Install(t, operator.Operator, operator.Values, operator.DemoValues).Launch(t, cluster.Replica{Direct: true})
	process.AwaitReady(t)
	s.logFile = process.LogFile
	operator.Demo(t, c, func(format string, args ...any) {
		s.text.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), "\n") + "\n")
	})
	s.finished = true
}

func invite(t cluster.T, c *cluster.Cluster, chosen []suite.Suite, stories []story) {
	fmt.Printf("\nThe cluster stays up until Ctrl-C. In another terminal, try:\n\n  export KUBECONFIG=%s\n  export PATH=%s:%s:$PATH\n",
		c.Kubeconfig, cluster.Path("bin"), filepath.Dir(cluster.Tool(t, "kubectl")))
	for i, operator := range chosen {
		fmt.Printf("\n  # %s logs to %s\n", operator.Operator, stories[i].logFile)
		for _, command := range operator.Try {
			fmt.Println("  " + command)
		}
	}
}
