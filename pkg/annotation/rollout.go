package annotation

// Keys that people set on the targets of an UpgradeRollout.
const (
	// Rollout joins an InstanceGroup or UpgradeTrigger to the rollout [NAMESPACE/]NAME.
	Rollout Key = "fleetops.dev/rollout"
	// RolloutSkip, with any value, leaves a target out of every rollout.
	RolloutSkip Key = "fleetops.dev/rollout-skip"
	// TimeZone replaces the zone of a rollout's windows for one target.
	TimeZone Key = "fleetops.dev/time-zone"
)

// RolloutRecordInfix stands between a rollout's namespace and its name in the key of its record on a target.
const RolloutRecordInfix = ".rollout.fleetops.dev/"
