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
			node := newNode(t, c)
			for _, story := range stories {
				node.take(t, story.release, story.process)
			}
			invite(t, c, chosen, node)
			node.run(t)
		}
	})
}

// story is what one operator's demo said. They run at once and are printed in turn.
type story struct {
	text     strings.Builder
	release  *cluster.Release
	process  *cluster.Process
	finished bool
}

func (s *story) play(t cluster.T, c *cluster.Cluster, operator suite.Suite) {
	s.release = c.Install(t, operator.Operator, operator.Values, operator.DemoValues)
	s.process = s.release.Launch(t, cluster.Replica{Direct: true})
	s.process.AwaitReady(t)
	operator.Demo(t, c, func(format string, args ...any) {
		s.text.WriteString(strings.TrimRight(fmt.Sprintf(format, args...), "\n") + "\n")
	})
	s.finished = true
}

func invite(t cluster.T, c *cluster.Cluster, chosen []suite.Suite, node *node) {
	fmt.Printf("\nThe cluster stays up until Ctrl-C. In another terminal, try:\n\n  export KUBECONFIG=%s\n  export PATH=%s:%s:$PATH\n",
		c.Kubeconfig, cluster.Path("bin"), filepath.Dir(cluster.Tool(t, "kubectl")))
	for _, operator := range chosen {
		fmt.Printf("\n  # %s logs to %s\n", operator.Operator, node.logFile("fleetops", operator.Operator))
		for _, command := range operator.Try {
			fmt.Println("  " + command)
		}
		fmt.Printf("  %s doctor\n", operator.Operator)
	}
	fmt.Printf("\nhelm install, upgrade and uninstall start, restart and stop the operators here. For example:\n\n"+
		"  helm upgrade %s charts/%[1]s --namespace fleetops --reuse-values --set log.level=debug\n\n", chosen[0].Operator)
}
