package oacpdeployment

import (
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

// backUp returns the objects as a backup tool restores them: with no identity, owner or status.
func backUp(t *testing.T, refs ...cluster.Ref) (objects []cluster.Object) {
	for _, ref := range refs {
		object := local.Get(t, ref)
		object.SetUID("")
		object.SetResourceVersion("")
		object.SetOwnerReferences(nil)
		object.SetManagedFields(nil)
		delete(object.Object, "status")
		objects = append(objects, object)
	}
	return objects
}

func TestARestoreLosesNothingAndGetsItsOwnersBack(t *testing.T) {
	s := newSite(t)
	s.config = useMirrors
	local.Create(t, s.mirrorsYAML("mirrors", "first.example"))
	process := converged(t, s)
	local.Patch(t, s.imageSet(), "spec: {releaseImage: "+upstreamDigest+"}")
	backup := backUp(t, s.imageSet(), s.manifests(), s.install())
	s.delete(t, local)
	local.Delete(t, s.manifests())
	awaitGone(t, s.imageSet())

	// Cluster-scoped objects come first.
	cluster.AwaitSilence(t, silence, process.Proxy.Calls)
	process.Proxy.Reset()
	restored := local.CreateObject(t, backup[0])
	awaitRead(t, process, "clusterimagesets")
	requireNoWrites(t, process)

	local.CreateObject(t, backup[1])
	local.CreateObject(t, backup[2])
	s.create(t, local)
	local.Await(t, s.install(), ".metadata.ownerReferences[*].uid", string(local.Get(t, s.controlPlane()).GetUID()))
	local.Await(t, s.manifests(), ".metadata.ownerReferences[*].uid", string(local.Get(t, s.deployment()).GetUID()))
	awaitOutcome(t, process, "Current", 1)
	require.Equal(t, restored.Object, local.Get(t, s.imageSet()).Object)

	s.delete(t, local)
	awaitGone(t, s.imageSet())
}
