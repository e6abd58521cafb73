// Package operators lists the operators' suites. Each has a package below this one.
package operators

import (
	"fmt"
	"slices"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators/crdupgrade"
	"fleetops.dev/e2e/operators/hcphealthcheck"
	"fleetops.dev/e2e/operators/mhcwebhook"
	"fleetops.dev/e2e/operators/oacpdeployment"
	"fleetops.dev/e2e/operators/vmcstatus"
	"fleetops.dev/e2e/suite"
)

// All holds every operator.
var All = []suite.Suite{oacpdeployment.Suite, hcphealthcheck.Suite, vmcstatus.Suite, crdupgrade.Suite, mhcwebhook.Suite}

// Controllers returns the operators that reconcile objects.
func Controllers() []suite.Suite {
	return slices.DeleteFunc(slices.Clone(All), func(s suite.Suite) bool { return s.Fleet == nil })
}

// Named returns the operators of those names, or all for no names.
func Named(names []string) (found []suite.Suite, err error) {
	if len(names) == 0 {
		return All, nil
	}
	for _, name := range names {
		i := slices.IndexFunc(All, func(s suite.Suite) bool { return s.Operator == name })
		if i < 0 {
			return nil, fmt.Errorf("no operator is named %q", name)
		}
		found = append(found, All[i])
	}
	return found, nil
}

// CRDs returns what the suites need, each CRD once. Where two differ, the one that serves more versions wins.
func CRDs(suites []suite.Suite) (crds []cluster.CRD) {
	for _, s := range suites {
		for _, crd := range s.CRDs {
			if i := slices.IndexFunc(crds, func(other cluster.CRD) bool { return other.Name() == crd.Name() }); i < 0 {
				crds = append(crds, crd)
			} else if len(crd.Versions) > len(crds[i].Versions) {
				crds[i] = crd
			}
		}
	}
	return crds
}
