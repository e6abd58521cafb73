// Package controller runs the plans against a cluster.
package controller

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/contention"
	"fleetops.dev/operators/oacp-deployment/internal/plan"
	"fleetops.dev/pkg/operator"
	"fleetops.dev/pkg/served"
)

// failed is the outcome while a request keeps failing, and the reason of a refused write's Event.
const failed plan.Outcome = "Failed"

type controller struct {
	*caches
	runtime    *operator.Runtime
	options    plan.Options
	metrics    *metrics
	contention contention.Tracker
}

// Setup starts the caches and the loop.
func Setup(runtime *operator.Runtime, options plan.Options) error {
	c := &controller{caches: newCaches(runtime.API, runtime.Shard), runtime: runtime, options: options, metrics: newMetrics()}
	loop := runtime.NewLoop("clusterdeployment")
	c.connect(loop)
	return loop.Run(c.reconcile)
}

func (c *controller) reconcile(ctx context.Context, key served.Key) (time.Duration, error) {
	if !c.runtime.Shard.Related().HasNamespace(key.Namespace) {
		return 0, nil
	}
	deployment, err := c.deployments.Get(key)
	if deployment == nil || deployment.ControlPlaneName() == "" {
		c.forget(key)
		if deployment != nil {
			c.runtime.Events.Forget(deployment.UID)
			return 0, nil
		}
		if err != nil {
			return 0, err
		}
		return 0, c.collect(ctx, key)
	}

	var result plan.Plan
	var wait time.Duration
	if err = about(api.Deployments, err); err == nil {
		result, wait, err = c.sync(ctx, deployment)
	}
	switch {
	case errors.Is(err, errOvertaken):
		return 0, nil
	case errors.As(err, new(*served.DecodeError)):
		result, err = plan.Refusal(plan.InvalidSpec, "%v", err), nil
	case errors.Is(err, served.ErrNotServed), errors.Is(err, served.ErrSyncing):
		result = plan.Plan{Outcome: plan.Waiting, Why: err.Error()}
	case apierrors.IsInvalid(err), apierrors.IsForbidden(err), apierrors.IsBadRequest(err):
		result.Outcome, result.Problems = failed, append(result.Problems, plan.Problem{Reason: failed, Message: err.Error()})
	case err != nil:
		// What stood before is not known to be mended, so the Events are left as they are.
		c.metrics.setOutcome(key, failed)
		return 0, err
	}

	dispute, review := c.contention.Review(key, time.Now())
	if dispute != "" {
		result.Problems = append(result.Problems, plan.Problem{Reason: plan.Conflict, Message: dispute})
	}
	c.publish(deployment, result)
	if wait > 0 {
		return wait, err
	}
	return review, err
}

// sync plans and writes. It returns how long the writes are held back, if they are.
func (c *controller) sync(ctx context.Context, deployment *api.Deployment) (result plan.Plan, wait time.Duration, err error) {
	in, err := plan.Observe(reader{caches: c.caches, ctx: ctx}, deployment)
	if err != nil {
		return result, 0, err
	}
	result = plan.Decide(in, c.options)
	if dispute := c.contention.Blocking(served.KeyOf(deployment), result.Writes, time.Now()); dispute != nil {
		result.Outcome = plan.Conflict
		return result, dispute.Wait, c.describe(ctx, deployment, dispute)
	}
	if result, err = c.confirm(ctx, in, result); err != nil {
		return result, 0, err
	}
	return result, 0, c.carryOut(ctx, deployment, result.Writes)
}

// describe finds out who the dispute is with. The caches hold no field managers.
func (c *controller) describe(ctx context.Context, deployment *api.Deployment, dispute *contention.Dispute) error {
	if dispute.Described {
		return nil
	}
	kind, object := dispute.Write.Kind, dispute.Write.Object
	live, err := served.NewClient[*served.Meta](c.runtime.API, kind).Live(ctx, served.KeyOf(object))
	if err != nil || live == nil {
		return about(kind, err)
	}
	rival := "another writer"
	if manager := contention.Rival(live.ManagedFields, api.Operator, dispute.Field); manager != "" {
		rival = fmt.Sprintf("field manager %q", manager)
	}
	c.contention.Describe(served.KeyOf(deployment), dispute, fmt.Sprintf(
		"%s keeps changing back %s of %s %q, so writes for this cluster are slowed down: stop that writer, or pause this ClusterDeployment to leave it the cluster",
		rival, dispute.Field, kind.Kind, object.GetName()))
	return nil
}

func (c *controller) carryOut(ctx context.Context, deployment *api.Deployment, writes []plan.Write) error {
	var done []string
	defer func() {
		if len(done) > 0 {
			c.runtime.Events.Normal(c.deployments.Reference(deployment), reasonFor(writes[0].Verb), strings.Join(done, "; "))
		}
	}()
	for _, write := range writes {
		if err := c.write(ctx, write); err != nil {
			return err
		}
		c.contention.Wrote(served.KeyOf(deployment), write, time.Now())
		done = append(done, write.String())
	}
	return nil
}

func reasonFor(first plan.Verb) string {
	if first == plan.Create {
		return "Created"
	}
	return "Updated"
}

func (c *controller) publish(deployment *api.Deployment, result plan.Plan) {
	problems := make([]operator.Problem, len(result.Problems))
	for i, problem := range result.Problems {
		problems[i] = operator.Problem{Reason: string(problem.Reason), Message: problem.Message}
	}
	c.runtime.Events.Standing(c.deployments.Reference(deployment), problems...)
	if changed := c.metrics.setOutcome(served.KeyOf(deployment), result.Outcome); changed && result.Why != "" {
		c.runtime.Log.Info("Writing nothing", "namespace", deployment.Namespace, "name", deployment.Name, "outcome", result.Outcome, "why", result.Why)
	}
}

func (c *controller) forget(deployment served.Key) {
	c.metrics.setOutcome(deployment, "")
	c.contention.Forget(deployment)
	c.configMaps.Forget(served.Key{Namespace: deployment.Namespace, Name: deployment.Name + plan.ManifestsSuffix})
}
