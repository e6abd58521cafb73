package oacpdeployment

import (
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnUndecodableObjectFailsAlone(t *testing.T) {
	bad := newSite(t)
	good := site{namespace: bad.namespace, name: bad.name + "-good"}
	bad.create(t, local)
	good.create(t, local)
	// Hive's CRD admits this, and a time.Duration cannot hold it.
	local.Patch(t, bad.deployment(), "spec: {hibernateAfter: 99999999999h}")

	process := start(t, release, bad)
	local.Await(t, good.install(), imageSetName, good.name)
	require.Contains(t, local.AwaitEvent(t, bad.deployment(), "InvalidSpec").Note, "spec.hibernateAfter")
	require.False(t, local.Exists(t, bad.install()))

	local.Patch(t, bad.deployment(), "spec: {hibernateAfter: null}")
	awaitOutcome(t, process, "Current", 2)
}
