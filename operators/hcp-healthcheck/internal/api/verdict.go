package api

import (
	"maps"

	"fleetops.dev/pkg/annotation"
)

// Verdict is what is published about one control plane, in a ConfigMap beside it.
type Verdict struct {
	// Count and Leaseless are stored in annotations, and the rest as the ConfigMap's data.
	Count int
	// Leaseless says that the operator runs without leader election, so no Lease shows whether it is running.
	Leaseless bool
	// OwnCount says that Count is kept apart from route-monitor-operator's.
	OwnCount bool

	Ready           string
	Reason          Reason
	Message         string
	LastSuccessTime string
	FirstReadyTime  string
	Live            string
	LiveReason      Reason
	// FailedChecks names the /livez checks behind Reason or LiveReason.
	FailedChecks          string
	CertificateExpiryTime string
}

// The values of Ready and Live.
const (
	True  = "true"
	False = "false"
)

func verdictIn(data map[string]string) Verdict {
	return Verdict{
		Ready: data["ready"], Reason: Reason(data["reason"]), Message: data["message"],
		LastSuccessTime: data["lastSuccessTime"], FirstReadyTime: data["firstReadyTime"],
		Live: data["live"], LiveReason: Reason(data["liveReason"]),
		FailedChecks: data["failedChecks"], CertificateExpiryTime: data["certificateExpiryTime"],
		OwnCount: data["countKey"] != "",
	}
}

func (v Verdict) data() map[string]string {
	data := map[string]string{
		"ready": v.Ready, "reason": string(v.Reason), "message": v.Message,
		"lastSuccessTime": v.LastSuccessTime, "firstReadyTime": v.FirstReadyTime,
		"live": v.Live, "liveReason": string(v.LiveReason),
		"failedChecks": v.FailedChecks, "certificateExpiryTime": v.CertificateExpiryTime,
	}
	// Without this, a count that was removed to restart the streak would look like one that has yet to move.
	if v.OwnCount {
		data["countKey"] = string(v.counter())
	}
	maps.DeleteFunc(data, func(_, value string) bool { return value == "" })
	return data
}

func (v Verdict) counter() annotation.Counter {
	if v.OwnCount {
		return annotation.SuccessfulProbes
	}
	return annotation.SuccessfulHealthchecks
}
