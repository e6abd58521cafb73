package main

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"time"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

func measureOffline(t cluster.T, s settings, operator suite.Suite, results *rows) {
	cluster.Binary(t, operator.Operator)
	timeOn := func(documents int) time.Duration {
		path := filepath.Join(cluster.TempDir(t), "manifests.yaml")
		require.NoError(t, os.WriteFile(path, []byte(operator.Offline.Manifests(rand.New(rand.NewPCG(s.seed, 0)), documents)), 0o600))
		samples := make([]time.Duration, 5)
		for i := range samples {
			began := time.Now()
			cluster.Offline(t, operator.Operator, "", operator.Offline.Command, path).Must(t)
			samples[i] = time.Since(began)
		}
		return median(samples)
	}
	command := "`" + operator.Offline.Command + "`"
	one, thousand, tenThousand := timeOn(10), timeOn(1000), timeOn(10000)
	results.add(command+", one file of 10 documents", "", "", one.Seconds()*1000, atMost(100, " ms"))
	results.add(command+", 10,000 documents", short(tenThousand), short(thousand)+" for 1,000", ratio(tenThousand, thousand), atMost(12, "x"))
}
