package cli

import (
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/listing"
	"fleetops.dev/pkg/report"
)

// shortCauseBytes is how much of a cause the plain table shows.
const shortCauseBytes = 120

type row struct {
	listing.Identity
	Health              rules.Health           `json:"health"`
	Cause               string                 `json:"cause,omitempty"`
	State               string                 `json:"state,omitempty"`
	Reachable           metav1.ConditionStatus `json:"reachable,omitempty"`
	Available           metav1.ConditionStatus `json:"available,omitempty"`
	Upgrading           metav1.ConditionStatus `json:"upgrading,omitempty"`
	Version             string                 `json:"version,omitempty"`
	DesiredVersion      string                 `json:"desiredVersion,omitempty"`
	OldestWorkerVersion string                 `json:"oldestWorkerVersion,omitempty"`
	DistributionVersion string                 `json:"distributionVersion,omitempty"`
	Nodes               *api.Nodes             `json:"nodes,omitempty"`
	Provider            string                 `json:"provider,omitempty"`
	Labels              labels.Set             `json:"labels,omitempty"`
	Created             time.Time              `json:"creationTimestamp"`
}

func rowOf(vmc *api.VMC) row {
	status := &vmc.Status
	r := row{
		Identity: listing.Identity{Namespace: vmc.Namespace, Name: vmc.Name},
		State:    status.State, Provider: status.Provider, Nodes: status.Nodes, Labels: vmc.Labels, Created: vmc.CreationTimestamp.UTC(),
		Reachable: status.Condition(api.Reachable).Status, Available: status.Condition(api.Available).Status, Upgrading: status.Condition(api.Upgrading).Status,
		Version: status.Kubernetes.Version, DesiredVersion: status.Kubernetes.DesiredVersion,
		OldestWorkerVersion: status.Kubernetes.OldestWorkerVersion, DistributionVersion: status.DistributionVersion,
	}
	r.Health, r.Cause = rules.Assess(status)
	if vmc.DecodeError != nil {
		r.Health, r.Cause = rules.UnknownHealth, vmc.DecodeError.Error()
	}
	return r
}

func (r row) IsUpgrading() bool { return r.Upgrading == metav1.ConditionTrue }

// ReadyNodes is not written as 2/3, which a spreadsheet takes for a date.
func (r row) ReadyNodes() string {
	if r.Nodes == nil {
		return ""
	}
	return fmt.Sprintf("%d of %d", r.Nodes.Ready, r.Nodes.Desired)
}

func (r row) shortCause() string {
	if len(r.Cause) <= shortCauseBytes {
		return r.Cause
	}
	return report.Truncate(r.Cause, shortCauseBytes) + "..."
}

type column = listing.Column[row]

var (
	summary = []column{
		{Header: "HEALTH", Cell: func(r row) string { return string(r.Health) }},
		{Header: "STATE", Cell: func(r row) string { return r.State }},
		{Header: "VERSION", Cell: func(r row) string { return r.Version }},
		{Header: "WORKERS", Cell: func(r row) string { return r.OldestWorkerVersion }},
		{Header: "UPGRADING", Cell: func(r row) string { return string(r.Upgrading) }},
	}
	details = []column{
		{Header: "DESIRED", Cell: func(r row) string { return r.DesiredVersion }},
		{Header: "DISTRIBUTION", Cell: func(r row) string { return r.DistributionVersion }},
		{Header: "REACHABLE", Cell: func(r row) string { return string(r.Reachable) }},
		{Header: "AVAILABLE", Cell: func(r row) string { return string(r.Available) }},
		{Header: "NODES", Cell: row.ReadyNodes},
		{Header: "PROVIDER", Cell: func(r row) string { return r.Provider }},
	}
	cause = column{Header: "CAUSE", Cell: func(r row) string { return r.Cause }}

	columns     = slices.Concat(summary, []column{{Header: cause.Header, Cell: row.shortCause}})
	wideColumns = slices.Concat(summary, details, []column{{Header: "AGE", Cell: func(r row) string { return listing.Age(r.Created) }}, cause})
	csvColumns  = slices.Concat(summary, details, []column{
		{Header: "CREATED", Cell: func(r row) string { return r.Created.Format(time.RFC3339) }},
		{Header: "LABELS", Cell: func(r row) string { return r.Labels.String() }},
		cause,
	})
)
