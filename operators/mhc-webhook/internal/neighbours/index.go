// Package neighbours indexes Machines and MachineHealthChecks by cluster, so
// that admission can compare a selector with them without a request or a scan.
package neighbours

import (
	"maps"
	"reflect"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/mhc-webhook/internal/mhc"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/served"
)

// healthCheck is spelled the same in both API versions.
type healthCheck struct {
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		ClusterName string               `json:"clusterName"`
		Selector    metav1.LabelSelector `json:"selector"`
	} `json:"spec"`
}

type clusterKey struct{ namespace, name string }

type index struct {
	mu       sync.RWMutex
	clusters map[clusterKey]*cluster
}

func newIndex() *index { return &index{clusters: map[clusterKey]*cluster{}} }

func (x *index) survey(c *mhc.Check) rules.Survey {
	x.mu.RLock()
	defer x.mu.RUnlock()
	if cluster := x.clusters[clusterKey{c.Namespace, c.ClusterName}]; cluster != nil {
		return cluster.survey(c.Name, mhc.TermsOf(&c.Selector, c.ClusterName))
	}
	return rules.Survey{}
}

// machineChanged files Machines by their cluster label, which is what Cluster API selects them by.
func (x *index) machineChanged(change served.Change[*served.Meta]) {
	old, next := change.Old, change.New
	if old != nil && next != nil && maps.Equal(old.Labels, next.Labels) {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if old != nil {
		x.edit(old.Namespace, annotation.ClusterName.Get(old), func(c *cluster) { c.removeMachine(old.Name, old.Labels) })
	}
	if next != nil {
		x.edit(next.Namespace, annotation.ClusterName.Get(next), func(c *cluster) { c.addMachine(next.Name, next.Labels) })
	}
}

func (x *index) checkChanged(change served.Change[*healthCheck]) {
	old, next := change.Old, change.New
	if old != nil && next != nil && reflect.DeepEqual(old.Spec, next.Spec) {
		return
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if old != nil {
		x.edit(old.Namespace, old.Spec.ClusterName, func(c *cluster) { c.removeCheck(old.Name) })
	}
	if next != nil && mhc.SelectorError(&next.Spec.Selector) == nil {
		terms := mhc.TermsOf(&next.Spec.Selector, next.Spec.ClusterName)
		x.edit(next.Namespace, next.Spec.ClusterName, func(c *cluster) { c.addCheck(next.Name, terms) })
	}
}

func (x *index) edit(namespace, name string, change func(*cluster)) {
	key := clusterKey{namespace, name}
	c := x.clusters[key]
	if c == nil {
		c = &cluster{slots: map[string]int{}, byLabel: map[label]sparse{}}
		x.clusters[key] = c
	}
	if change(c); c.isEmpty() {
		delete(x.clusters, key)
	}
}
