package operator

import (
	"context"
	"fmt"
	"time"

	authorizationv1 "k8s.io/api/authorization/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
)

const preflightTimeout = 10 * time.Second

func checkReachable(ctx context.Context, config *rest.Config) error {
	client, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return fmt.Errorf("configuring the API client: %w", err)
	}
	ctx, cancel := context.WithTimeout(ctx, preflightTimeout)
	defer cancel()
	switch err := client.RESTClient().Get().AbsPath("/version").Do(ctx).Error(); {
	case apierrors.IsUnauthorized(err):
		return fmt.Errorf("the API server at %s does not accept our credentials: %w", config.Host, err)
	case err != nil:
		return fmt.Errorf("cannot reach the API server at %s: %w", config.Host, err)
	}
	return nil
}

// checkLeaseRights spares a replica from waiting for a Lease that it can never take.
func checkLeaseRights(ctx context.Context, clientset kubernetes.Interface, namespace, lease string) error {
	ctx, cancel := context.WithTimeout(ctx, preflightTimeout)
	defer cancel()
	for _, verb := range []string{"get", "create", "update"} {
		wanted := &authorizationv1.ResourceAttributes{Verb: verb, Group: "coordination.k8s.io", Resource: "leases", Namespace: namespace}
		if verb != "create" {
			wanted.Name = lease
		}
		review, err := clientset.AuthorizationV1().SelfSubjectAccessReviews().Create(ctx,
			&authorizationv1.SelfSubjectAccessReview{Spec: authorizationv1.SelfSubjectAccessReviewSpec{ResourceAttributes: wanted}},
			metav1.CreateOptions{})
		if err != nil {
			return fmt.Errorf("checking the right to hold Lease %s/%s: %w", namespace, lease, err)
		}
		if !review.Status.Allowed {
			return fmt.Errorf("missing permission to %s leases.coordination.k8s.io in namespace %q: grant it, or set --leader-election-namespace", verb, namespace)
		}
	}
	return nil
}
