package cli

import (
	"context"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/doctor"
)

// Doctor returns this operator's part of the doctor subcommand.
func Doctor() doctor.Checks {
	const chart = "the crd-upgrade chart with crds.install=true"
	triggers, rollouts, groups := api.UpgradeTriggerKind, api.UpgradeRolloutKind, api.InstanceGroupKind
	return doctor.Checks{
		Kinds: []doctor.Kind{
			{GroupKind: triggers.GroupKind(), Versions: []string{triggers.Version}, From: chart, Sharded: doctor.Every},
			{GroupKind: rollouts.GroupKind(), Versions: []string{rollouts.Version}, From: chart, Optional: true, Sharded: doctor.Every},
			{GroupKind: groups.GroupKind(), Versions: []string{groups.Version}, From: "instance-manager", Optional: true, Sharded: isHandedOver},
		},
		HandOver: checkHandOver,
	}
}

func isHandedOver(group *metav1.PartialObjectMetadata) bool { return annotation.CRDUpgrade.Has(group) }

func checkHandOver(ctx context.Context, install *doctor.Install) ([]doctor.Finding, error) {
	var unlocked doctor.Names
	err := install.Each(ctx, api.InstanceGroupKind.GroupKind(), func(group *metav1.PartialObjectMetadata) {
		if isHandedOver(group) && !strings.EqualFold(annotation.LockUpgrades.Get(group), "true") {
			unlocked.Add(group)
		}
	})
	switch {
	case err != nil:
		return nil, err
	case len(unlocked) > 0:
		return []doctor.Finding{doctor.Fail("instance-manager still runs the upgrades of InstanceGroup %s, which is handed over but not locked.", unlocked).
			Fix("Run `kubectl -n NAMESPACE annotate --overwrite instancegroup NAME %s=true`.", annotation.LockUpgrades)}, nil
	}
	return []doctor.Finding{doctor.Pass("instance-manager is locked out of every InstanceGroup that is handed over.")}, nil
}
