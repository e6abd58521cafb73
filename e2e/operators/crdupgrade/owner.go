package crdupgrade

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	authorizationv1 "k8s.io/api/authorization/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/e2e/cluster"
)

const (
	recordKey = "fleetops.dev/upgrade-state"
	finalizer = "fleetops.dev/outcome"
)

// Record is what the operator remembers about an owner.
type Record struct {
	OwnerUID, Revision, Phase, Reason string
	Run, Attempt                      int
	Resource                          struct{ APIVersion, Kind, Namespace, Name, UID string }
}

// Attempted names the record's resource.
func (r Record) Attempted() cluster.Ref {
	return cluster.Kind{APIVersion: r.Resource.APIVersion, Kind: r.Resource.Kind}.Ref(r.Resource.Namespace, r.Resource.Name)
}

// RecordOf returns the zero Record if the owner has none.
func RecordOf(owner cluster.Object) (record Record) {
	text := owner.GetAnnotations()[recordKey]
	if owner.GetKind() == Triggers.Kind {
		text = owner.Field(".status")
	}
	if json.Unmarshal([]byte(text), &record) != nil || record.OwnerUID != string(owner.GetUID()) {
		return Record{}
	}
	return record
}

// Owner is an InstanceGroup or UpgradeTrigger, with the controllers around it played by the test.
type Owner struct {
	cluster.Ref
	Cluster *cluster.Cluster
}

// Record reads the owner's record.
func (o Owner) Record(t cluster.T) Record { return RecordOf(o.Cluster.Get(t, o.Ref)) }

// Is asserts the phase, run and attempt, as "Running 1/1".
func (o Owner) Is(t cluster.T, want string) Record {
	t.Helper()
	record := o.Record(t)
	require.Equal(t, want, fmt.Sprintf("%s %d/%d", record.Phase, record.Run, record.Attempt), "%s: %s", o.Ref, record.Reason)
	return record
}

// Await waits until Is holds.
func (o Owner) Await(t cluster.T, want string) (record Record) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) { record = o.Is(t, want) })
	return record
}

// Has asserts the resources of a kind in the owner's namespace, as "RUN/ATTEMPT", with a "*" while they have our finalizer.
func (o Owner) Has(t cluster.T, kind cluster.Kind, want ...string) {
	t.Helper()
	var got []string
	for _, resource := range o.Cluster.List(t, kind, o.Namespace) {
		if annotations := resource.GetAnnotations(); annotations["fleetops.dev/owner"] == o.Of.Kind+"/"+o.Namespace+"/"+o.Name {
			text := annotations["fleetops.dev/run"] + "/" + annotations["fleetops.dev/attempt"]
			if slices.Contains(resource.GetFinalizers(), finalizer) {
				text += "*"
			}
			got = append(got, text)
		}
	}
	require.ElementsMatch(t, want, got, "the %ss of %s", kind.Kind, o.Ref)
}

// Launch plays instance-manager, which has made a new version of the launch template and stopped at the lock.
func (o Owner) Launch(t cluster.T, version int) {
	o.Cluster.PatchStatus(t, o.Ref, fmt.Sprintf(`status: {currentState: Locked, latestTemplateVersion: "%d"}`, version))
}

// Publish changes the image in the ConfigMap of a trigger's own name.
func (o Owner) Publish(t cluster.T, image string) {
	o.Cluster.Patch(t, cluster.ConfigMaps.Ref(o.Namespace, o.Name), fmt.Sprintf("data: {image: %q}", image))
}

// Annotate sets an annotation, or removes it for "".
func (o Owner) Annotate(t cluster.T, key, value string) {
	text := "null"
	if value != "" {
		text = fmt.Sprintf("%q", value)
	}
	o.Cluster.Patch(t, o.Ref, fmt.Sprintf("metadata: {annotations: {%s: %s}}", key, text))
}

// HandOver sets our annotation together with a record, which alone would be cleared away.
func (o Owner) HandOver(t cluster.T, record string) {
	o.Cluster.Patch(t, o.Ref, fmt.Sprintf("metadata: {annotations: {fleetops.dev/crd-upgrade: enabled, %s: %q}}", recordKey, record))
}

// Succeed plays the controller of the newest attempt.
func (o Owner) Succeed(t cluster.T) { End(t, o.Cluster, o.Record(t).Attempted(), true) }

// Fail plays the controller of the newest attempt.
func (o Owner) Fail(t cluster.T) { End(t, o.Cluster, o.Record(t).Attempted(), false) }

// End gives a resource the status with which its own controller would end it.
func End(t cluster.T, c *cluster.Cluster, ref cluster.Ref, well bool) {
	const at = `"2026-03-01T12:00:00Z"`
	endings := map[cluster.Kind]map[bool]string{
		RollingUpgrades: {true: "currentStatus: completed", false: "currentStatus: error"},
		Workflows:       {true: "phase: Succeeded", false: "phase: Error"},
		Jobs: {
			true:  `startTime: ` + at + `, completionTime: ` + at + `, conditions: [{type: SuccessCriteriaMet, status: "True"}, {type: Complete, status: "True"}]`,
			false: `startTime: ` + at + `, conditions: [{type: FailureTarget, status: "True"}, {type: Failed, status: "True"}]`,
		},
	}
	c.PatchStatus(t, ref, "status: {"+endings[ref.Of][well]+"}")
}

// CollectGarbage plays the garbage collector, which lets a resource go that was deleted in the foreground and has no pods left.
func (o Owner) CollectGarbage(t cluster.T, kind cluster.Kind) {
	for _, resource := range o.Cluster.List(t, kind, o.Namespace) {
		if slices.Equal(resource.GetFinalizers(), []string{metav1.FinalizerDeleteDependents}) {
			o.Cluster.Patch(t, resource.Ref(), "metadata: {finalizers: null}")
		}
	}
}

// Allow gives the account "runner" each right, written as "VERB PLURAL.GROUP", and waits until it has them.
func Allow(t cluster.T, c *cluster.Cluster, scope, namespace string, rights ...string) {
	for _, right := range rights {
		verb, resource, _ := strings.Cut(right, " ")
		c.Create(t, Grant(scope, namespace, verb, resource))
		awaitRight(t, c, namespace, "runner", right, true)
	}
}

// awaitRight waits for the authorizer, which lags behind new roles. The operator would ask again only after a minute.
func awaitRight(t cluster.T, c *cluster.Cluster, namespace, account, right string, allowed bool) {
	verb, resource, _ := strings.Cut(right, " ")
	plural, group, _ := strings.Cut(resource, ".")
	cluster.Eventually(t, func(t cluster.T) {
		review, err := c.Clientset.AuthorizationV1().SubjectAccessReviews().Create(t.Context(), &authorizationv1.SubjectAccessReview{
			Spec: authorizationv1.SubjectAccessReviewSpec{
				User:               "system:serviceaccount:" + namespace + ":" + account,
				ResourceAttributes: &authorizationv1.ResourceAttributes{Namespace: namespace, Verb: verb, Group: group, Resource: plural},
			},
		}, metav1.CreateOptions{})
		require.NoError(t, err)
		require.Equal(t, allowed, review.Status.Allowed, right)
	})
}

// Create makes the group.
func (g Group) Create(t cluster.T, c *cluster.Cluster, namespace string) Owner {
	return Owner{c.Create(t, g.YAML(namespace))[0].Ref(), c}
}

// Create makes the trigger, with a source at the image "a" and all the rights for Jobs.
func (trigger Trigger) Create(t cluster.T, c *cluster.Cluster, namespace string) Owner {
	Allow(t, c, "", namespace, "get configmaps", "create jobs.batch")
	return Owner{c.Create(t, ConfigMap(namespace, cmp.Or(trigger.Name, "rotate"), "a")+trigger.YAML(namespace))[1].Ref(), c}
}
