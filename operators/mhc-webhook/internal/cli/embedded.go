package cli

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
)

// The kinds from which Cluster API's topology controller makes MachineHealthChecks.
const (
	classKind   = "ClusterClass"
	clusterKind = "Cluster"
)

// checkEmbedded judges the health checks of the control plane and of each MachineDeployment.
func (s *subject) checkEmbedded(version version) error {
	root, controlPlane, workers := "spec", version.controlPlane, version.workers
	if s.Kind == clusterKind {
		root, controlPlane, workers = "spec.topology", controlPlane.with(version.enabledKey, boolean), workers.with(version.enabledKey, boolean)
	}
	valueAt := func(path string) any {
		value, _, _ := unstructured.NestedFieldNoCopy(s.tree, strings.Split(path, ".")...)
		return value
	}
	err := s.checkWithin(version, root+".controlPlane", valueAt(root+".controlPlane"), controlPlane)
	deployments, _ := valueAt(root + ".workers.machineDeployments").([]any)
	for i, deployment := range deployments {
		err = errors.Join(err, s.checkWithin(version, fmt.Sprintf("%s.workers.machineDeployments[%d]", root, i), deployment, workers))
	}
	return err
}

func (s *subject) checkWithin(version version, parentPath string, parent any, expected shape) error {
	fields, _ := parent.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if key != version.embeddedKey && looksLikeCheck([]byte(key)) {
			s.report(rules.FieldUnknown, parentPath+"."+key, fmt.Sprintf("is not a field here; %s has a health check under %s", version.Name, version.embeddedKey))
		}
	}
	if fields[version.embeddedKey] == nil {
		return nil
	}
	path := parentPath + "." + version.embeddedKey
	n := inspection{version: version.Under(path)}
	// Its fields are those of a MachineHealthCheck's spec.
	object := map[string]any{"spec": n.inspect(path, fields[version.embeddedKey], expected)}
	return s.judge(&n, object, func(check *api.Check) []rules.Finding {
		if check.Equal(new(api.Spec)) {
			return nil // It only turns the class's check on or off, or sets maxInFlight.
		}
		return s.policy.JudgeEmbedded(check)
	})
}
