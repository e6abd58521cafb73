package cli

import (
	"context"
	"fmt"
	"io"
	"slices"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/report"
)

// renewalWait spans two renewals at the default retry period.
const renewalWait = 4 * time.Second

// heldLease is a Lease of this operator that has a holder, who may be dead.
type heldLease struct {
	key     client.ObjectKey
	version string
	shard   operator.Shard
	current bool
}

func (l heldLease) covers(plane metav1.Object) bool {
	return l.shard.HasNamespace(plane.GetNamespace()) && (l.shard.Labels == nil || l.shard.Labels.Matches(labels.Set(plane.GetLabels())))
}

// leases tells whether an operator is checking a control plane. It reads nothing until it is asked.
type leases struct {
	reader client.Reader
	// notes is told, once, if the Leases cannot be read.
	notes io.Writer

	held                     []heldLease
	listed, confirmed, noted bool
	err                      error
}

// expire has the next question list the Leases again.
func (l *leases) expire() { l.listed, l.confirmed = false, false }

// noneChecks is true only if the Leases were read, and no current one covers plane.
func (l *leases) noneChecks(ctx context.Context, plane metav1.Object) bool {
	if !l.listed {
		l.held, l.err = l.list(ctx)
		l.listed = true
	}
	covered := func(current bool) bool {
		return slices.ContainsFunc(l.held, func(lease heldLease) bool { return lease.current == current && lease.covers(plane) })
	}
	if !l.confirmed && !covered(true) && covered(false) {
		l.confirmed, l.err = true, l.confirm(ctx)
	}
	if l.err != nil && !l.noted && ctx.Err() == nil {
		l.noted = true
		fmt.Fprintln(l.notes, "Cannot tell whether an operator is checking:", report.Printable(l.err.Error()))
	}
	return l.err == nil && !covered(true)
}

// confirm watches for renewals, since a Lease also looks expired if this machine's clock is ahead.
func (l *leases) confirm(ctx context.Context) error {
	if err := sleep(ctx, renewalWait); err != nil {
		return err
	}
	later, err := l.list(ctx)
	for i, lease := range later {
		unchanged := slices.ContainsFunc(l.held, func(before heldLease) bool {
			return before.key == lease.key && before.version == lease.version && !before.current
		})
		later[i].current = !unchanged
	}
	l.held = later
	return err
}

func (l *leases) list(ctx context.Context) (held []heldLease, err error) {
	var all coordinationv1.LeaseList
	notOfNodes := fields.OneTermNotEqualSelector("metadata.namespace", corev1.NamespaceNodeLease)
	if err := l.reader.List(ctx, &all, client.MatchingFieldsSelector{Selector: notOfNodes}); err != nil {
		return nil, err
	}
	for _, lease := range all.Items {
		shard, ours := operator.ShardOfLease(api.Operator, &lease)
		if !ours || ptr.Deref(lease.Spec.HolderIdentity, "") == "" || lease.Spec.RenewTime == nil {
			continue
		}
		duration := time.Duration(ptr.Deref(lease.Spec.LeaseDurationSeconds, 0)) * time.Second
		held = append(held, heldLease{
			key: client.ObjectKeyFromObject(&lease), version: lease.ResourceVersion, shard: shard,
			current: time.Since(lease.Spec.RenewTime.Time) < duration,
		})
	}
	return held, nil
}

func sleep(ctx context.Context, period time.Duration) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case <-time.After(period):
		return nil
	}
}
