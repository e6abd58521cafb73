package crdupgrade

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
)

func TestALostReplyToTheCreateDoublesNothing(t *testing.T) {
	s := begin(t)
	group := s.baseline(t, Group{})
	defer s.proxy.HoldWatches("rollingupgrades")()
	s.strike(1, "create", "rollingupgrades", proxy.Fault{LoseReply: true})
	group.Launch(t, 2)
	group.Await(t, "Running 1/1")
	group.Has(t, RollingUpgrades, "1/1*")
	assert.Len(t, s.calls("create", "rollingupgrades"), 1)
}

func TestAStalePendingRecordIsNotSubmitted(t *testing.T) {
	s := begin(t)
	group := s.baseline(t, Group{})
	s.proxy.Intercept(func(r proxy.Request) proxy.Fault {
		if r.Resource == "rollingupgrades" && (r.Verb == "create" || r.Verb == "get") {
			return proxy.Fault{Status: http.StatusInternalServerError}
		}
		return proxy.Fault{}
	})
	group.Launch(t, 2)
	// The attempt is looked up only once the cache shows the Pending record.
	cluster.Eventually(t, func(t cluster.T) { require.NotEmpty(t, s.calls("get", "rollingupgrades")) })

	// Unseen, another process runs it to the end, and the resource is cleared away.
	defer s.proxy.HoldWatches("instancegroups")()
	defer s.proxy.HoldWatches("rollingupgrades")()
	other := release.Launch(t, cluster.Replica{Args: []string{"--watch-namespace=" + s.namespace, "--history-limit=0"}})
	group.Await(t, "Running 1/1")
	group.Succeed(t)
	awaitResources(t, group, RollingUpgrades)
	other.Kill()

	s.proxy.Reset()
	s.proxy.Intercept(nil)
	cluster.Eventually(t, func(t cluster.T) { require.NotEmpty(t, s.calls("get", "instancegroups")) })
	cluster.AwaitSilence(t, quietTime, s.proxy.Calls)
	assert.Empty(t, s.proxy.Writes())
	group.Is(t, "Succeeded 1/1")
}

func TestAnAttemptThatOnlyTheCacheLacksIsNotCancelled(t *testing.T) {
	s := begin(t)
	group := s.baseline(t, Group{})
	// The attempt is made by another process, out of this one's sight.
	resumeGroups, resumeResources := s.proxy.HoldWatches("instancegroups"), s.proxy.HoldWatches("rollingupgrades")
	defer resumeResources()
	other := release.Launch(t, cluster.Replica{Args: []string{"--watch-namespace=" + s.namespace}})
	group.Launch(t, 2)
	group.Await(t, "Running 1/1")
	other.Kill()

	s.strike(3, "get", "rollingupgrades", proxy.Fault{Status: http.StatusInternalServerError})
	resumeGroups()
	cluster.Eventually(t, func(t cluster.T) { require.Greater(t, len(s.calls("get", "rollingupgrades")), 3) })
	s.catchUp(t)
	group.Is(t, "Running 1/1")
	group.Has(t, RollingUpgrades, "1/1*")
}

func TestResourcesOutliveTheirOwnerWithoutOurFinalizer(t *testing.T) {
	s := begin(t)
	deleted, optedOut := s.running(t, Group{Name: "deleted"}), s.running(t, Group{Name: "opted-out"})
	s.process.Kill()
	c.Delete(t, deleted.Ref)
	optedOut.Annotate(t, mode, "")
	s.restart(t)
	awaitResources(t, deleted, RollingUpgrades, "1/1")
	awaitResources(t, optedOut, RollingUpgrades, "1/1")
	assert.NotContains(t, c.Get(t, optedOut.Ref).GetAnnotations(), recordKey)

	// With a new record, the old resource still counts, and its name is not used again.
	optedOut.Annotate(t, mode, "enabled")
	optedOut.Await(t, "Baseline 0/0")
	optedOut.Annotate(t, request, "again")
	End(t, c, cluster.Ref{Of: RollingUpgrades, Namespace: s.namespace, Name: waitedFor(t, optedOut)}, true)
	optedOut.Await(t, "Running 2/1")
}

func waitedFor(t *testing.T, owner Owner) string {
	owner.Await(t, "Pending 2/1")
	return c.List(t, RollingUpgrades, owner.Namespace, "fleetops.dev/owner-uid="+owner.Record(t).OwnerUID)[0].GetName()
}

func TestAnotherShardsResourcesAreLeftAlone(t *testing.T) {
	s := begin(t, "--watch-label-selector=!moved")
	group := s.running(t, Group{})
	c.Patch(t, group.Ref, `metadata: {labels: {moved: "yes"}}`)
	cluster.Eventually(t, func(t cluster.T) { require.NotEmpty(t, s.calls("get", "instancegroups")) })
	group.Succeed(t)
	s.catchUp(t)
	group.Is(t, "Running 1/1")
	group.Has(t, RollingUpgrades, "1/1*")

	release.Launch(t, cluster.Replica{Args: []string{"--watch-namespace=" + s.namespace, "--watch-label-selector=moved"}})
	group.Await(t, "Succeeded 1/1")
}

func TestAnEditedRecordGivesNoHoldOnOtherObjects(t *testing.T) {
	s := begin(t)
	victim, editor := s.running(t, Group{Name: "victim"}), s.baseline(t, Group{Name: "editor"})
	prefix := `{"ownerUID":"` + editor.Record(t).OwnerUID + `","revision":"editor-lt:1","run":1,"attempt":1,"phase":"Running","resource":{"namespace":"` + s.namespace + `",`
	theirs := victim.Record(t).Resource
	editor.Annotate(t, recordKey, prefix+`"apiVersion":"`+theirs.APIVersion+`","kind":"RollingUpgrade","name":"`+theirs.Name+`","uid":"`+theirs.UID+`"}}`)
	editor.Await(t, "Cancelled 1/1")
	victim.Has(t, RollingUpgrades, "1/1*")

	editor.Annotate(t, recordKey, prefix+`"apiVersion":"v1","kind":"Secret","name":"token"}}`)
	awaitWarning(t, editor, "Invalid", "secrets is in --allowed-kinds")
	assert.Empty(t, s.calls("get", "secrets"))
}
