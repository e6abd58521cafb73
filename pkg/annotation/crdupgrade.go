package annotation

import (
	"encoding/json"
	"strings"
)

// Keys that people set on an InstanceGroup or UpgradeTrigger.
const (
	// CRDUpgrade hands an InstanceGroup to crd-upgrade: CRDUpgradeEnabled or CRDUpgradePaused.
	CRDUpgrade Key = "fleetops.dev/crd-upgrade"
	// RunRequest holds any token. Each new one asks for one run.
	RunRequest Key = "fleetops.dev/run-request"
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

// UpgradeOwner is the value of Owner on a submitted resource.
type UpgradeOwner struct{ Kind, Namespace, Name string }

func (o UpgradeOwner) String() string { return o.Kind + "/" + o.Namespace + "/" + o.Name }

// UpgradeOwnerOf returns the zero value if the annotation is absent or has another form.
func UpgradeOwnerOf(object Annotated) UpgradeOwner {
	parts := strings.Split(Owner.Get(object), "/")
	if len(parts) != 3 || parts[1] == "" || parts[2] == "" {
		return UpgradeOwner{}
	}
	return UpgradeOwner{Kind: parts[0], Namespace: parts[1], Name: parts[2]}
}

// OutcomeRule is the value of UpgradeOutcomeRule: how to tell that a resource has ended.
type OutcomeRule struct {
	// APIVersion is the version that Path was written for.
	APIVersion string   `json:"apiVersion,omitempty"`
	Path       string   `json:"path"`
	Success    []string `json:"success"`
	Failure    []string `json:"failure"`
}

func (r OutcomeRule) String() string {
	text, _ := json.Marshal(r) // Strings always encode.
	return string(text)
}

// OutcomeRuleOf returns the zero rule, which nothing meets, if the annotation is unreadable.
func OutcomeRuleOf(object Annotated) (rule OutcomeRule) {
	if json.Unmarshal([]byte(UpgradeOutcomeRule.Get(object)), &rule) != nil {
		return OutcomeRule{}
	}
	return rule
}
