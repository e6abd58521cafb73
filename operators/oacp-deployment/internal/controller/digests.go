package controller

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/mirror"
	"fleetops.dev/operators/oacp-deployment/internal/registry"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
)

const registryTimeout = 20 * time.Second

// digestRequest is all that a look-up depends on, apart from the Secret's content.
type digestRequest struct {
	image      string
	mirrors    api.Mirrors
	pullSecret client.ObjectKey
}

// lookup is a ClusterDeployment's search for a digest.
type lookup struct {
	request    digestRequest
	resolution rules.Resolution
	endedAt    time.Time
}

// decide is rules.Decide, with the digest that the plan asks for if that is known by now.
// Otherwise it starts to look for it, and the prober enqueues the ClusterDeployment afterwards.
func (r *Reconciler) decide(in rules.Inputs, s *state) rules.Plan {
	key, plan := api.KeyOf(in.ClusterDeployment), rules.Decide(in, r.options)
	if plan.Resolve == "" {
		r.prober.Forget(key)
		s.lookup = nil
		return plan
	}
	request := digestRequest{image: plan.Resolve, pullSecret: api.Beside(in.ControlPlane, in.ControlPlane.Spec.Config.PullSecretRef.Name)}
	if in.Mirrors != nil {
		request.mirrors = *in.Mirrors
	}

	ended, running := r.prober.Result(key)
	isNew := s.lookup == nil || s.lookup.request != request
	if isNew {
		s.lookup = &lookup{request: request}
	} else if ended != nil {
		s.lookup = ended
	}
	if isNew || !running && s.lookup.resolution.Failure != "" && time.Since(s.lookup.endedAt) >= registry.FailureLifetime {
		r.prober.Probe(key, func(ctx context.Context) lookup {
			resolution := rules.Resolution{Image: request.image}
			var err error
			if resolution.Digest, err = r.resolve(ctx, request); err != nil {
				resolution.Failure = err.Error()
			}
			return lookup{request, resolution, time.Now()}
		})
	}
	in.Resolution = s.lookup.resolution
	return rules.Decide(in, r.options)
}

// retryAfter is when to reconcile again so that a failed look-up is repeated, or 0.
func (l *lookup) retryAfter() time.Duration {
	if l == nil || l.resolution.Failure == "" {
		return 0
	}
	return registry.FailureLifetime
}

func (r *Reconciler) resolve(ctx context.Context, request digestRequest) (digest string, err error) {
	var secret corev1.Secret
	if request.pullSecret.Name != "" {
		if err := r.apiReader.Get(ctx, request.pullSecret, &secret); err != nil {
			return "", fmt.Errorf("reading the pull Secret: %w", err)
		}
	}
	var config mirror.Config
	var bundle string
	if request.mirrors != (api.Mirrors{}) {
		bundle = request.mirrors.Bundle.Value()
		if config, err = mirror.Parse(request.mirrors.Registries.Value()); err != nil {
			return "", fmt.Errorf("%s: %w", api.RegistriesKey, err)
		}
	}
	return r.resolver.Resolve(ctx, config.Sources(request.image), bundle, secret.Data[corev1.DockerConfigJsonKey])
}
