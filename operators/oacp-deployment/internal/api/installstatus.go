package api

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/pkg/report"
)

const (
	specSynced = "SpecSynced"
	// maxSyncErrorBytes leaves room in an Event for our own words.
	maxSyncErrorBytes = 800
)

// InstallStatus is what assisted-service reports on an AgentClusterInstall.
type InstallStatus struct {
	Conditions []Condition `json:"conditions"`
	DebugInfo  struct {
		// State is that of the cluster in assisted-service's database, and empty until it is there.
		State string `json:"state"`
	} `json:"debugInfo"`
	Progress struct {
		TotalPercentage int `json:"totalPercentage"`
	} `json:"progress"`
}

// Condition is one entry of the status.
type Condition struct {
	Type    string                 `json:"type"`
	Status  metav1.ConditionStatus `json:"status"`
	Reason  string                 `json:"reason"`
	Message string                 `json:"message"`
}

func (c Condition) showsStart() bool {
	started := []string{"InstallationInProgress", "InstallationCompleted", "InstallationFailed", "ClusterAlreadyInstalling"}
	return c.Type == "Completed" && slices.Contains(started, c.Reason)
}

func (s *InstallStatus) trim() {
	var kept []Condition
	for _, condition := range s.Conditions {
		switch {
		case condition.showsStart():
			kept = append(kept, Condition{Type: condition.Type, Reason: condition.Reason})
		case condition.Type == specSynced:
			condition.Message = strings.Clone(report.Truncate(condition.Message, maxSyncErrorBytes))
			kept = append(kept, condition)
		}
	}
	s.Conditions = kept
}

// Started reports whether assisted-service has begun to install, and so refuses changes.
func (i *AgentClusterInstall) Started() bool {
	return slices.ContainsFunc(i.Status.Conditions, Condition.showsStart)
}

// Registered reports whether assisted-service has read the release image, which it does only once.
func (i *AgentClusterInstall) Registered() bool {
	return i.Status.DebugInfo.State != "" || i.specSynced().Status == metav1.ConditionTrue
}

// SyncError is why assisted-service refuses the spec, or "". The receiver may be nil.
func (i *AgentClusterInstall) SyncError() string {
	if i == nil || i.specSynced().Status != metav1.ConditionFalse {
		return ""
	}
	return cmp.Or(i.specSynced().Message, i.specSynced().Reason, "it gives no reason")
}

func (i *AgentClusterInstall) specSynced() Condition {
	for _, condition := range i.Status.Conditions {
		if condition.Type == specSynced {
			return condition
		}
	}
	return Condition{}
}
