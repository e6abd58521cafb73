package operator

import (
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/pkg/annotation"
)

// UsesLease reports whether leader election is on.
func (p *Process) UsesLease() bool { return p.lease != nil }

// describeOn lets a subcommand tell which objects the Lease's holder acts on.
func (s Shard) describeOn(lease *coordinationv1.Lease) {
	if len(s.Namespaces) > 0 {
		metav1.SetMetaDataAnnotation(&lease.ObjectMeta, string(annotation.WatchNamespaces), strings.Join(s.Namespaces, ","))
	}
	if s.Labels != nil {
		metav1.SetMetaDataAnnotation(&lease.ObjectMeta, string(annotation.WatchLabelSelector), s.Labels.String())
	}
}

// ShardOfLease returns the shard of one of operator's Leases, which is everything if the
// Lease does not say. It returns false for any other Lease, and for that of a dry run.
func ShardOfLease(operator string, lease *coordinationv1.Lease) (Shard, bool) {
	namespaces := strings.FieldsFunc(annotation.WatchNamespaces.Get(lease), func(r rune) bool { return r == ',' })
	shard, _ := newShard(namespaces, annotation.WatchLabelSelector.Get(lease))
	return shard, strings.HasPrefix(lease.Name, Shard{}.leaseName(operator)) && !strings.HasSuffix(lease.Name, "-dry-run")
}
