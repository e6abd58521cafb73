// Package access asks the API server what an owner's ServiceAccount may do.
package access

import (
	"context"
	"fmt"

	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/crd-upgrade/internal/engine"
)

// Account is the ServiceAccount that an owner names in spec.serviceAccountName.
type Account struct{ Namespace, Name string }

// Require fails with an engine.InvalidError unless the account may use the verb on
// an object, or on all in a namespace if key has no name. The operator's own rights never stand in.
func (a Account) Require(ctx context.Context, reviews client.Writer, verb string, resource schema.GroupVersionResource, key client.ObjectKey) error {
	review := &authorizationv1.SubjectAccessReview{Spec: authorizationv1.SubjectAccessReviewSpec{
		User:   "system:serviceaccount:" + a.Namespace + ":" + a.Name,
		Groups: []string{"system:serviceaccounts", "system:serviceaccounts:" + a.Namespace, "system:authenticated"},
		ResourceAttributes: &authorizationv1.ResourceAttributes{
			Verb: verb, Group: resource.Group, Version: resource.Version, Resource: resource.Resource, Namespace: key.Namespace, Name: key.Name,
		},
	}}
	what := resource.GroupResource().String()
	if err := reviews.Create(ctx, review); err != nil {
		return fmt.Errorf("asking whether ServiceAccount %s may %s %s: %w", a.Name, verb, what, err)
	}
	if review.Status.Allowed {
		return nil
	}
	if key.Name != "" {
		what += "/" + key.Name
	}
	if key.Namespace != "" {
		what += " in namespace " + key.Namespace
	}
	return engine.Invalid("spec.serviceAccountName: ServiceAccount %s may not %s %s; bind it to a role that allows this", a.Name, verb, what)
}
