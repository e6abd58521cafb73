package cli

import (
	"context"
	"strconv"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/duration"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/hcp-healthcheck/internal/api"
	"fleetops.dev/pkg/listing"
	"fleetops.dev/pkg/operator"
)

type row struct {
	listing.Identity
	Ready   bool       `json:"ready"`
	Reason  api.Reason `json:"reason"`
	Message string     `json:"message,omitempty"`
	Count   int        `json:"count"`
	// Live is nil while it is not known.
	Live                  *bool      `json:"live,omitempty"`
	LiveReason            api.Reason `json:"liveReason,omitempty"`
	FailedChecks          string     `json:"failedChecks,omitempty"`
	CertificateExpiryTime string     `json:"certificateExpiryTime,omitempty"`
	LastSuccessTime       string     `json:"lastSuccessTime,omitempty"`
	FirstReadyTime        string     `json:"firstReadyTime,omitempty"`
	Created               time.Time  `json:"creationTimestamp"`
}

// List returns the list subcommand.
func List() *cobra.Command {
	var suffix api.Suffix
	var command *cobra.Command
	command = listing.List[row]{
		Short:   "Show every control plane with its verdict",
		Example: "  hcp-healthcheck list -A\n  hcp-healthcheck list -A -l env=prod -o json",
		Noun:    "HostedControlPlanes",
		Columns: []listing.Column[row]{
			{Header: "READY", Cell: func(r row) string { return strconv.FormatBool(r.Ready) }},
			{Header: "REASON", Cell: func(r row) string { return string(r.Reason) }},
			{Header: "COUNT", Cell: func(r row) string { return strconv.Itoa(r.Count) }},
			{Header: "LIVE", Cell: row.liveness},
			{Header: "EXPIRES", Cell: row.expiry},
			{Header: "AGE", Cell: func(r row) string { return listing.Age(r.Created) }},
		},
		Scheme: api.Scheme,
		Rows: func(ctx context.Context, cluster *operator.Connection, namespace client.InNamespace, selector client.MatchingLabelsSelector) ([]row, error) {
			return readRows(ctx, cluster, namespace, selector, suffix, &leases{reader: cluster, notes: command.ErrOrStderr()})
		},
	}.Command()
	suffix.AddFlag(command.Flags())
	command.PreRunE = func(*cobra.Command, []string) error { return suffix.Validate() }
	return command
}

func readRows(ctx context.Context, reader client.Reader, namespace client.InNamespace, selector client.MatchingLabelsSelector, suffix api.Suffix, leases *leases) ([]row, error) {
	var planes metav1.PartialObjectMetadataList
	planes.SetGroupVersionKind(api.HostedControlPlaneKind)
	if err := reader.List(ctx, &planes, namespace, selector); err != nil {
		return nil, err
	}
	var configMaps corev1.ConfigMapList
	if err := reader.List(ctx, &configMaps, namespace, client.MatchingLabelsSelector{Selector: api.Labelled}); err != nil {
		return nil, err
	}
	verdicts := make(map[client.ObjectKey]*corev1.ConfigMap, len(configMaps.Items))
	for _, configMap := range configMaps.Items {
		verdicts[client.ObjectKeyFromObject(&configMap)] = &configMap
	}

	rows := make([]row, len(planes.Items))
	for i, plane := range planes.Items {
		verdict := currentVerdict(ctx, &plane, verdicts[suffix.VerdictOf(client.ObjectKeyFromObject(&plane))], leases)
		rows[i] = row{
			Identity: listing.Identity{Namespace: plane.Namespace, Name: plane.Name},
			Ready:    verdict.Ready == api.True, Reason: verdict.Reason, Message: verdict.Message, Count: verdict.Count,
			LiveReason: verdict.LiveReason, LastSuccessTime: verdict.LastSuccessTime, FirstReadyTime: verdict.FirstReadyTime,
			FailedChecks: verdict.FailedChecks, CertificateExpiryTime: verdict.CertificateExpiryTime, Created: plane.CreationTimestamp.UTC(),
		}
		if verdict.Live != "" {
			rows[i].Live = new(verdict.Live == api.True)
		}
	}
	return rows, context.Cause(ctx)
}

func (r row) liveness() string {
	switch {
	case r.Live == nil:
		return ""
	case r.LiveReason != "":
		return strconv.FormatBool(*r.Live) + " (" + string(r.LiveReason) + ")"
	}
	return strconv.FormatBool(*r.Live)
}

func (r row) expiry() string {
	expiry, err := time.Parse(time.RFC3339, r.CertificateExpiryTime)
	switch {
	case err != nil:
		return ""
	case time.Now().After(expiry):
		return "expired"
	}
	return duration.HumanDuration(time.Until(expiry))
}
