// Package rules adapts InstanceGroups and UpgradeTriggers to the engine. It makes no requests.
package rules

import (
	"crypto/sha256"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/strategy"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/kube"
	"fleetops.dev/pkg/report"
)

// The reasons of a View's Warning.
const (
	ReasonUnlocked   = "Unlocked"
	ReasonNoRevision = "NoRevision"
)

const (
	defaultMaxRetries = 3
	maxRecordedBytes  = 256
)

// View is an owner as the engine and the renderer see it.
type View struct {
	engine.Owner
	Strategy strategy.Strategy
	// Upstream is nil for a trigger.
	Upstream *Upstream
	// Warning is a problem that the engine does not know of.
	Warning report.Problem
}

// Upstream says where instance-manager's own resources for a group may be.
type Upstream struct {
	// Namespace is where it last submitted, if it has.
	Namespace string
	// RuledOut says that it has stopped at the lock without ever submitting.
	RuledOut bool
}

// Unreadable is the message about an owner that does not fit its type.
func Unreadable(cause *kube.DecodeError) string {
	return fmt.Sprintf("a field cannot be read, so nothing is done until it is corrected or removed: %v", cause)
}

// newView fills in what both kinds have.
func newView(kind schema.GroupVersionKind, meta *metav1.ObjectMeta, policy string, maxRetries *int32) View {
	view := View{
		Owner:    engine.Owner{UID: meta.UID, Managed: true, Request: Recorded(annotation.RunRequest.Get(meta)), MaxRetries: defaultMaxRetries},
		Strategy: strategy.Strategy{Owner: api.OwnerName{Kind: kind.Kind, Namespace: meta.Namespace, Name: meta.Name}},
	}
	if maxRetries != nil {
		view.MaxRetries = *maxRetries
	}
	switch strings.ToLower(policy) {
	case "allow":
		view.Policy = engine.Allow
	case "replace":
		view.Policy = engine.Replace
	}
	if meta.DeletionTimestamp != nil {
		view.Hold = "the " + kind.Kind + " is being deleted"
	}
	return view
}

// Recorded is text as a record holds it.
func Recorded(text string) string {
	if len(text) > maxRecordedBytes {
		return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte(text)))
	}
	return text
}

// required is a field that must not be empty.
type required struct{ field, value string }

func missing(prefix string, fields ...required) string {
	var names []string
	for _, field := range fields {
		if strings.TrimSpace(field.value) == "" {
			names = append(names, prefix+field.field)
		}
	}
	if len(names) == 0 {
		return ""
	}
	return strings.Join(names, " and ") + " must be set"
}
