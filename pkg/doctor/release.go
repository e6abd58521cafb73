package doctor

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	coordinationv1 "k8s.io/api/coordination/v1"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/pkg/kube"
)

// Settings are what a release's arguments say.
type Settings struct {
	// Flags has the value of every flag, the operator's own too.
	Flags  map[string]string
	Shard  Scope
	DryRun bool
	// Lease has no name without leader election, and no namespace if that is the pod's.
	Lease client.ObjectKey
	// Failover is the longest that a healthy replica takes to get a Lease that was not released.
	Failover time.Duration
}

// Release is one Deployment of the operator that is meant to be running.
type Release struct {
	Settings
	Deployment *appsv1.Deployment
	// args are as the Deployment has them.
	args []string
}

func (r Release) String() string { return r.Deployment.Namespace + "/" + r.Deployment.Name }

// Writers returns the releases that are not dry runs.
func (in *Install) Writers() []Release {
	return slices.DeleteFunc(slices.Clone(in.Releases), func(r Release) bool { return r.DryRun })
}

// Running returns the matching Deployments of any namespace that are not scaled to zero.
func (in *Install) Running(ctx context.Context, matching client.ListOption) ([]appsv1.Deployment, error) {
	var list appsv1.DeploymentList
	err := in.List(ctx, &list, matching)
	return slices.DeleteFunc(list.Items, func(d appsv1.Deployment) bool { return ptr.Deref(d.Spec.Replicas, 1) == 0 }), err
}

func checkReleases(ctx context.Context, in *Install) (findings []Finding, err error) {
	deployments, err := in.Running(ctx, client.MatchingLabels{"app.kubernetes.io/name": in.Operator})
	if err != nil {
		return nil, err
	}
	if len(deployments) == 0 {
		return []Finding{Fail("No Deployment with the label app.kubernetes.io/name=%s has any replica.", in.Operator).
			Fix("Install the %s chart, or raise its replicaCount. If it is installed, check that --context names the right cluster.", in.Operator)}, nil
	}
	for _, deployment := range deployments {
		release, err := in.readRelease(&deployment)
		if err != nil {
			findings = append(findings, Fail("%s has arguments that the operator refuses: %v.", release, err).Fix("Correct that value, and upgrade the release."))
			continue
		}
		in.Releases = append(in.Releases, release)
	}
	for _, release := range in.Releases {
		finding, err := in.checkRunning(ctx, release)
		if err != nil {
			return findings, err
		}
		findings = append(findings, finding)
	}
	if len(in.Releases) > 0 && len(in.Writers()) == 0 {
		findings = append(findings, Warn("Every release is a dry run, so nothing is written.").Fix("Set dryRun=false when you are ready."))
	}
	return findings, nil
}

func (in *Install) readRelease(deployment *appsv1.Deployment) (release Release, err error) {
	release.Deployment = deployment
	for i, container := range deployment.Spec.Template.Spec.Containers {
		if i == 0 || container.Name == in.Operator {
			release.args = container.Args
		}
	}
	var unescaped []string
	for _, arg := range release.args {
		unescaped = append(unescaped, strings.ReplaceAll(arg, "$$", "$"))
	}
	if release.Settings, err = in.Parse(unescaped); err != nil {
		return release, err
	}
	release.Lease.Namespace = cmp.Or(release.Lease.Namespace, deployment.Namespace)
	return release, nil
}

func (in *Install) checkRunning(ctx context.Context, release Release) (Finding, error) {
	deployment := release.Deployment
	look := fmt.Sprintf("Find the cause with `kubectl -n %s describe deployment/%s` and `kubectl -n %[1]s logs deployment/%[2]s`.", deployment.Namespace, deployment.Name)
	wanted, status := ptr.Deref(deployment.Spec.Replicas, 1), deployment.Status
	switch {
	case status.ReadyReplicas < wanted:
		return Fail("%s has %d of %d replicas ready.", release, status.ReadyReplicas, wanted).Fix("%s", look), nil
	case status.ObservedGeneration < deployment.Generation || status.UpdatedReplicas < status.Replicas:
		return Fail("%s has not finished its rollout, so an old pod is still running.", release).Fix("Wait for it. %s", look), nil
	case release.Lease.Name == "":
		return Pass("%s is ready, and has leader election turned off.", release), nil
	}
	holder, err := in.awaitRenewal(ctx, release)
	if holder == "" {
		return Fail("%s is ready, but nobody has renewed Lease %s for %s.", release, release.Lease, release.Failover).Fix("%s", look), err
	}
	return Pass("%s is ready, and Lease %s is held by %s.", release, release.Lease, holder), nil
}

// awaitRenewal returns who renews the Lease, or "". It waits to see that happen, because this machine's clock may differ from the holder's.
func (in *Install) awaitRenewal(ctx context.Context, release Release) (holder string, err error) {
	var firstVersion string
	err = wait.PollUntilContextTimeout(ctx, 250*time.Millisecond, release.Failover, true, func(context.Context) (bool, error) {
		lease, err := kube.Get[coordinationv1.Lease](ctx, in, release.Lease)
		if lease == nil {
			return false, err
		}
		if firstVersion = cmp.Or(firstVersion, lease.ResourceVersion); lease.ResourceVersion != firstVersion {
			holder, _, _ = strings.Cut(ptr.Deref(lease.Spec.HolderIdentity, ""), "_")
		}
		return holder != "", nil
	})
	if wait.Interrupted(err) {
		err = ctx.Err()
	}
	return holder, err
}
