package doctor

import (
	"context"
	"errors"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/pkg/crds"
)

const (
	pageSize = 500
	// examples is how many names a finding shows.
	examples = 5
)

// Kind is a CRD that the operator uses.
type Kind struct {
	schema.GroupKind
	// Versions are those that the operator can read.
	Versions []string
	// From names what installs the CRD.
	From string
	// Optional says that the operator has work to do without it.
	Optional bool
	// Sharded is set on the kinds that --watch-label-selector applies to. It says whether an object is the operator's business.
	Sharded func(*metav1.PartialObjectMetadata) bool
}

// Every is the Sharded of a kind whose every object counts.
func Every(*metav1.PartialObjectMetadata) bool { return true }

func checkKinds(ctx context.Context, in *Install) (findings []Finding, err error) {
	var served []string
	for _, kind := range in.Checks.Kinds {
		resource, err := in.Catalog.Kind(ctx, kind.GroupKind)
		if err != nil && !errors.Is(err, crds.ErrNotServed) {
			return findings, err
		}
		wanted := strings.Join(kind.Versions, " or ")
		chosen, usable := resource.Choose(kind.Versions...)
		switch {
		case usable:
			served = append(served, kind.Kind+" "+chosen.Version)
		case err == nil:
			findings = append(findings, Fail("%s is served only in %s.", kind.GroupKind, strings.Join(resource.Versions, ", ")).
				Fix("Install a release of %s that serves %s.", kind.From, wanted))
		case kind.Optional:
			findings = append(findings, Pass("%s is not served, and is optional. It comes with %s.", kind.GroupKind, kind.From))
		default:
			findings = append(findings, Fail("%s is not served.", kind.GroupKind).Fix("Install the CRD, which comes with %s.", kind.From))
		}
	}
	if len(served) > 0 {
		findings = append(findings, Pass("The cluster serves %s.", strings.Join(served, ", ")))
	}
	return findings, nil
}

// Each visits the metadata of a kind's objects in the Fleet, a page at a time. A kind that is not served has none.
func (in *Install) Each(ctx context.Context, kind schema.GroupKind, visit func(*metav1.PartialObjectMetadata)) error {
	resource, err := in.Catalog.Kind(ctx, kind)
	if errors.Is(err, crds.ErrNotServed) {
		return nil
	} else if err != nil {
		return err
	}
	for next := ""; ; {
		var page metav1.PartialObjectMetadataList
		page.SetGroupVersionKind(kind.WithVersion(resource.Versions[0]))
		if err := in.List(ctx, &page, client.Limit(pageSize), client.Continue(next)); err != nil {
			return err
		}
		for i := range page.Items {
			if in.Fleet.Has(&page.Items[i]) {
				visit(&page.Items[i])
			}
		}
		if next = page.Continue; next == "" {
			return nil
		}
	}
}

// Names collects what a finding is about, and prints the first few.
type Names []string

// Add adds an object.
func (n *Names) Add(object metav1.Object) {
	*n = append(*n, object.GetNamespace()+"/"+object.GetName())
}

func (n Names) String() string {
	if len(n) <= examples {
		return strings.Join(n, ", ")
	}
	return fmt.Sprintf("%s and %d more", n[:examples], len(n)-examples)
}
