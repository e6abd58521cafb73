package rules

import (
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/sets"

	"fleetops.dev/operators/mhc-webhook/internal/api"
)

func (j *judgement) startup() {
	minimum := max(j.policy.MinStartup, time.Second)
	if j.Startup == nil || *j.Startup == 0 || *j.Startup >= minimum {
		return
	}
	seconds := j.Startup.Truncate(time.Second)
	unchanged := j.old != nil && j.old.Startup != nil && *j.old.Startup != 0 && j.old.Startup.Truncate(time.Second) == seconds
	rule := startupTooShort
	if seconds == 0 {
		rule = startupCutToZero
	}
	detail := fmt.Sprintf("must be at least %.0fs, or 0 to turn the check off", minimum.Seconds())
	j.report(invalid(rule, j.Version.Startup, j.spell(*j.Startup), detail), unchanged)
}

// spell writes a duration as the object's version does.
func (j *judgement) spell(duration time.Duration) any {
	if j.Version.IsV1Beta1() {
		return duration.String()
	}
	return int64(duration / time.Second)
}

func (j *judgement) conditions() {
	var old api.Spec
	if j.old != nil {
		old = j.old.Spec
	}
	if !j.ChecksConditions() {
		rule := startupOnly
		if j.Version.IsV1Beta1() {
			rule = conditionsMissing
		}
		const detail = "no condition is checked, so a node that fails after it has started is not remediated; add an entry"
		j.report(required(rule, j.Version.NodeConditions, detail), j.old != nil && !old.ChecksConditions())
	}
	j.conditionList(j.Version.NodeConditions, j.NodeConditions, old.NodeConditions)
	j.conditionList(j.Version.MachineConditions, j.MachineConditions, old.MachineConditions)
}

var healthyStatus = map[string]string{
	"Ready": "True", "MemoryPressure": "False", "DiskPressure": "False", "PIDPressure": "False", "NetworkUnavailable": "False",
}

func (j *judgement) conditionList(path string, entries, oldEntries []api.Condition) {
	var old sets.Set[api.Condition]
	firstOf := map[[2]string]int{}
	for i, entry := range entries {
		fault := func(rule *Rule, child string, value any, detail string) {
			if old == nil {
				old = sets.New(oldEntries...)
			}
			j.report(invalid(rule, fmt.Sprintf("%s[%d]%s", path, i, child), value, detail), old.Has(entry))
		}
		// The schema of v1beta2 refuses these itself.
		if entry.Timeout < 0 && j.Version.IsV1Beta1() {
			fault(timeoutNegative, "."+j.Version.Timeout, j.spell(entry.Timeout), "must not be negative")
		}
		if first, repeated := firstOf[[2]string{entry.Type, entry.Status}]; repeated {
			fault(conditionRepeated, "", entry.Type+"="+entry.Status, fmt.Sprintf("repeats the type and status of entry %d, and only the shortest timeout counts; keep one", first))
		} else {
			firstOf[[2]string{entry.Type, entry.Status}] = i
		}
		if path != j.Version.NodeConditions {
			continue
		}
		if healthy, known := healthyStatus[entry.Type]; known && healthy == entry.Status {
			fault(conditionHealthy, "", entry.Type+"="+entry.Status, entry.Type+"="+entry.Status+" is a healthy state, so healthy Machines get remediated; reverse it, unless it is there to cap node age")
		}
		if entry.Status != "True" && entry.Status != "False" && entry.Status != "Unknown" {
			fault(statusMisspelled, ".status", entry.Status, fmt.Sprintf(`%.40q will never match; write "True", "False" or "Unknown"`, entry.Status))
		}
		if entry.Type == "Ready" && entry.Timeout == 0 {
			fault(readyTimeoutZero, "."+j.Version.Timeout, j.spell(0), "is zero, so any blip in readiness remediates the Machine; allow a few minutes")
		}
	}
}
