package fault

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/uuid"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
	"fleetops.dev/e2e/suite"
)

// restoreBackup replaces the run's objects after a step by copies with new UIDs and no status.
// After the first step there is no history to lose, so the scenario goes on and must end as ever.
// After a later one it ends there, since what comes next depends on what the operator had stored.
func restoreBackup(step int) Fault {
	return Fault{Family: "restore from backup", Where: fmt.Sprintf("after step %d", step+1), hidesStates: step > 0, play: func(r *run) {
		r.start()
		r.perform(0, step+1)
		cluster.AwaitSilence(r.t, restTime, r.proxy.Writes)
		r.stop()
		r.earlierWrites = r.proxy.Writes()
		r.proxy.Reset()

		backup := r.backUp()
		for _, object := range restored(r.t, backup) {
			r.Cluster.Store(r.t, object)
		}
		r.struck.Store(true)
		r.mustStayUp = true
		r.start()
		cluster.AwaitSilence(r.t, staleTime, r.proxy.Writes)
		for _, object := range backup {
			r.rebuildStatus(object)
		}
		cluster.AwaitSilence(r.t, staleTime, r.proxy.Writes)
		require.Empty(r.t, count(r.proxy.Writes()), "creates and deletes for objects that were only restored")

		if step == 0 {
			r.settle(0)
			r.perform(1, len(r.steps))
		} else {
			r.steps = []suite.Step{{Name: "the restore", Settled: func(t cluster.T) { r.requireStatuses(t, backup) }}}
		}
	}}
}

// backUp returns the run's custom resources, ConfigMaps, Secrets and compared objects. Like Velero, it leaves out those being deleted.
func (r *run) backUp() (backup []cluster.Object) {
	kinds := append([]cluster.Kind{cluster.ConfigMaps, cluster.Secrets}, r.Scenario.Compared...)
	groups, err := r.Cluster.Clientset.Discovery().ServerPreferredResources()
	require.NoError(r.t, err)
	for _, group := range groups {
		for _, resource := range group.APIResources {
			kind := cluster.Kind{APIVersion: group.GroupVersion, Kind: resource.Kind}
			if strings.Contains(kind.APIVersion, ".") && !strings.Contains(kind.APIVersion, ".k8s.io/") {
				kinds = append(kinds, kind)
			}
		}
	}
	for i, kind := range kinds {
		if slices.Index(kinds, kind) == i {
			backup = append(backup, r.list(kind)...)
		}
	}
	return slices.DeleteFunc(backup, func(object cluster.Object) bool { return object.GetDeletionTimestamp() != nil })
}

// restored returns the objects as clusterctl move creates them. Owner references get the new UIDs, and labels and annotations do not.
func restored(t cluster.T, backup []cluster.Object) (copies []cluster.Object) {
	uids := map[types.UID]types.UID{}
	for _, object := range backup {
		uids[object.GetUID()] = uuid.NewUUID()
	}
	for _, object := range backup {
		copied := cluster.Object{Unstructured: object.DeepCopy()}
		if object.GetKind() == "Job" {
			// Velero drops a Job's selector and its labels, and the API server makes them anew from the UID.
			text, err := object.MarshalJSON()
			require.NoError(t, err)
			copied = cluster.Parse(t, strings.ReplaceAll(string(text), string(object.GetUID()), string(uids[object.GetUID()])))[0]
		}
		copied.SetUID(uids[object.GetUID()])
		copied.SetCreationTimestamp(metav1.Now())
		delete(copied.Object, "status")
		copied.SetManagedFields(slices.DeleteFunc(copied.GetManagedFields(), func(entry metav1.ManagedFieldsEntry) bool { return entry.Subresource != "" }))
		owners := copied.GetOwnerReferences()
		for i, owner := range owners {
			if uid, isRestored := uids[owner.UID]; isRestored {
				owners[i].UID = uid
			}
		}
		copied.SetOwnerReferences(owners)
		copies = append(copies, copied)
	}
	return copies
}

// rebuildStatus plays the other controllers, which write their part of a status again.
func (r *run) rebuildStatus(original cluster.Object) {
	status, _, err := unstructured.NestedMap(original.Object, "status")
	require.NoError(r.t, err)
	for _, key := range statusKeys(r.t, r.earlierWrites, original) {
		delete(status, key)
	}
	if len(status) > 0 {
		patch, err := json.Marshal(status)
		require.NoError(r.t, err)
		r.Cluster.PatchStatus(r.t, original.Ref(), `{"status":`+string(patch)+`}`)
	}
}

// requireStatuses asserts that the operator has written a status again wherever it had before.
func (r *run) requireStatuses(t cluster.T, backup []cluster.Object) {
	for _, object := range backup {
		if len(statusKeys(t, r.earlierWrites, object)) > 0 {
			require.NotEmpty(t, statusKeys(t, r.proxy.Writes(), object), "the operator's status of %s", object.Ref())
		}
	}
}

// statusKeys returns the keys of an object's status that the writes have set.
func statusKeys(t cluster.T, writes []proxy.Request, object cluster.Object) (keys []string) {
	for _, write := range writes {
		isAbout := write.Name == object.GetName() && write.Resource == strings.ToLower(object.GetKind())+"s"
		if isAbout && write.Subresource == "status" && write.Succeeded() {
			var patch struct{ Status map[string]json.RawMessage }
			require.NoError(t, json.Unmarshal(write.Body, &patch))
			keys = slices.AppendSeq(keys, maps.Keys(patch.Status))
		}
	}
	return keys
}
