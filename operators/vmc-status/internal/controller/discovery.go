package controller

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// discoveryLoop creates and deletes VMCs. A key stands for both the Cluster and
// the VMC of that name. What the caches suggest is checked live before it is done.
type discoveryLoop struct {
	inventory
	events *operator.Events
	rules  rules.Discovery
}

func runDiscovery(runtime *operator.Runtime, inventory inventory, discovery rules.Discovery) error {
	d := &discoveryLoop{inventory: inventory, events: runtime.Events, rules: discovery}
	loop := runtime.NewLoop("discovery")
	operator.Drive(loop, d.clusters)
	operator.Drive(loop, d.vmcs)
	operator.Follow(loop, d.clusters, func(cluster *api.Cluster) []served.Key { return d.vmcsOf(served.KeyOf(cluster)) })
	operator.Follow(loop, d.vmcs, clustersOf)
	return loop.Run(d.reconcile)
}

func (d *discoveryLoop) reconcile(ctx context.Context, key served.Key) (time.Duration, error) {
	if d.clusters.Err() != nil || d.vmcs.Err() != nil {
		// The cache reports that once, and wakes the loop when it is over.
		return 0, nil
	}
	return 0, errors.Join(d.deleteOutlived(ctx, key), d.createMissing(ctx, key))
}

func (d *discoveryLoop) deleteOutlived(ctx context.Context, key served.Key) error {
	vmc, err := metadataSuffices(d.vmcs.Get(key))
	if err != nil {
		return err
	}
	if outlived, err := d.rules.Outlived(vmc, d.clusters.Get); !outlived {
		return err
	}

	if vmc, err = metadataSuffices(d.vmcs.Live(ctx, key)); err != nil {
		return err
	}
	readLive := func(key served.Key) (*api.Cluster, error) { return d.clusters.Live(ctx, key) }
	if outlived, err := d.rules.Outlived(vmc, readLive); !outlived {
		return err
	}
	return d.vmcs.Delete(ctx, vmc)
}

func (d *discoveryLoop) createMissing(ctx context.Context, key served.Key) error {
	cluster, err := d.clusters.Get(key)
	if cluster == nil || err != nil {
		return err
	}
	need, err := d.need(key, cluster)
	if need == rules.NeedsVMC {
		// The VMC may have gone because the Cluster did, before the cache heard of it.
		if cluster, err = d.clusters.Live(ctx, key); cluster == nil || err != nil {
			return err
		}
		need, err = d.need(key, cluster)
	}
	if err != nil {
		return err
	}

	var problems []operator.Problem
	switch need {
	case rules.NeedsVMC:
		_, err = d.vmcs.Create(ctx, d.rules.NewVMC(cluster))
		if apierrors.IsForbidden(err) || apierrors.IsInvalid(err) || apierrors.IsBadRequest(err) {
			problems = append(problems, operator.Problem{Reason: "CreateRefused", Message: "No VMC was made for this Cluster: " + err.Error()})
		}
	case rules.NeedsName:
		problems = append(problems, operator.Problem{
			Reason:  "NameTaken",
			Message: fmt.Sprintf("No VMC was made for this Cluster, because VMC %s is not about it. Delete that VMC, or point its status.clusterRef here.", key),
		})
	case rules.NeedsNothing:
	}
	d.events.Standing(d.clusters.Reference(cluster), problems...)
	return err
}

func (d *discoveryLoop) need(key served.Key, cluster *api.Cluster) (rules.Need, error) {
	namesake, err := metadataSuffices(d.vmcs.Get(key))
	if err != nil {
		return rules.NeedsNothing, err
	}
	related, err := metadataSuffices(d.vmcs.ByIndex(byCluster, key.String()))
	if err != nil {
		return rules.NeedsNothing, err
	}
	others := slices.DeleteFunc(related, func(vmc *api.VMC) bool { return served.KeyOf(vmc) == key })
	return d.rules.Need(cluster, namesake, others), nil
}

// metadataSuffices accepts a VMC of which some status field could not be read.
func metadataSuffices[T any](read T, err error) (T, error) {
	if errors.As(err, new(*served.DecodeError)) {
		return read, nil
	}
	return read, err
}
