package annotation

// Keys that people set on an InstanceGroup or UpgradeTrigger.
const (
	// CRDUpgrade hands an InstanceGroup to crd-upgrade: CRDUpgradeEnabled or CRDUpgradePaused.
	CRDUpgrade Key = "fleetops.dev/crd-upgrade"
	// RunRequest holds any token. Each new one asks for one run.
	RunRequest Key = "fleetops.dev/run-request"
	// UpgradeTimeout limits how long an attempt of an InstanceGroup may take. It is a Go duration.
	UpgradeTimeout Key = "fleetops.dev/timeout"
	// LockUpgrades, when "true" in any case, keeps instance-manager from submitting.
	LockUpgrades Key = "instancemgr.keikoproj.io/lock-upgrades"
)

// The values of CRDUpgrade.
const (
	CRDUpgradeEnabled = "enabled"
	CRDUpgradePaused  = "paused"
)

// UpgradeState holds an InstanceGroup's record: the JSON of an UpgradeTrigger's status.
const UpgradeState Key = "fleetops.dev/upgrade-state"

// Keys on a resource that crd-upgrade submits, beside Owner.
const (
	UpgradeOwnerUID    Label = "fleetops.dev/owner-uid"
	UpgradeRevision    Key   = "fleetops.dev/revision"
	UpgradeRun         Key   = "fleetops.dev/run"
	UpgradeAttempt     Key   = "fleetops.dev/attempt"
	UpgradeOutcomeRule Key   = "fleetops.dev/outcome-rule"

	// UpgradeManagedBy and UpgradeScope are how instance-manager knows the
	// resources of a scaling group. Both are annotations there.
	UpgradeManagedBy     = Key(ManagedBy)
	UpgradeScope     Key = "instancemgr.keikoproj.io/upgrade-scope"
)

// InstanceManager is the value of UpgradeManagedBy.
const InstanceManager = "instance-manager"
