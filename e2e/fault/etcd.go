package fault

import (
	"fmt"

	"fleetops.dev/e2e/cluster"
)

// lostRevisions is how many other writes a restore loses. It is far more than the rest
// of a run makes, so a watch that is resumed from before the restore never sees an event.
const lostRevisions = 200

// restoreEtcdUnseen hides the outage, as a load balancer that keeps requests waiting does. Only the Lease tells of it.
func restoreEtcdUnseen() Fault {
	return Fault{Family: "etcd restore", Where: "that fails no request", Alone: true, play: func(r *run) {
		r.replica.Args = leaseArgs(longLease)
		unseen := func(outage func()) {
			defer r.proxy.HoldRequests(anyRequest)()
			outage()
		}
		r.restoreEtcd(unseen, unseen)
	}}
}

// restoreEtcdWithoutLease has no proxy, so that connections are refused in the outage. Only that tells of it.
func restoreEtcdWithoutLease() Fault {
	return Fault{Family: "etcd restore", Where: "without a Lease", Alone: true, Once: true, play: func(r *run) {
		r.replica.Direct = true
		// A second outage would add up to a minute to the informers' backoff.
		stopped := func(outage func()) {
			r.stop()
			outage()
			r.start()
		}
		r.restoreEtcd(stopped, func(outage func()) { outage() })
	}}
}

// restoreEtcd saves etcd after the first step, plays the others, restores it under the
// running operator and plays them again. saving and restoring surround the two outages.
func (r *run) restoreEtcd(saving, restoring func(outage func())) {
	r.mustStayUp = true
	r.start()
	r.perform(0, 1)
	cluster.AwaitSilence(r.t, restTime, r.proxy.Writes)
	var restore func(cluster.T)
	saving(func() {
		r.earlierWrites = r.proxy.Writes()
		restore = r.Cluster.Snapshot(r.t)
	})

	namespace := cluster.Kind{APIVersion: "v1", Kind: "Namespace"}.Ref("", r.namespace)
	for revision := range lostRevisions {
		r.Cluster.Patch(r.t, namespace, fmt.Sprintf(`metadata: {annotations: {revision: "%d"}}`, revision))
	}
	r.perform(1, len(r.steps))
	cluster.AwaitSilence(r.t, restTime, r.proxy.Writes)
	restoring(func() {
		restore(r.t)
		r.proxy.Reset()
	})
	r.struck.Store(true)
	r.perform(1, len(r.steps))
}
