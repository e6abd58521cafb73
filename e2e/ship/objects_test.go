package ship_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
)

func TestPodsPassPodSecurityRestricted(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		spec := releases[operator].Deployment(t).Spec.Template.Spec
		admit := func() error {
			pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: operator}, Spec: spec}
			_, err := local.Clientset.CoreV1().Pods(home).Create(t.Context(), pod, metav1.CreateOptions{DryRun: []string{metav1.DryRunAll}})
			return err
		}
		require.NoError(t, admit())

		container := spec.Containers[0]
		require.True(t, *container.SecurityContext.ReadOnlyRootFilesystem)
		for _, id := range []*int64{spec.SecurityContext.RunAsUser, spec.SecurityContext.FSGroup, container.SecurityContext.RunAsUser} {
			require.Nil(t, id, "OpenShift assigns the ids")
		}
		require.Equal(t, "localhost/fleetops/"+operator+":"+versionOf(t, operator), container.Image)

		spec.SecurityContext = nil
		require.ErrorContains(t, admit(), `violates PodSecurity "restricted`, "the check must be able to fail")
	})
}

func TestRenderingTwiceGivesTheSame(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		first := template(t, operator, everyObject, "--name-template", operator).Must(t)
		// Against the cluster that has the release, so that a lookup would show too.
		second := template(t, operator, everyObject, "--name-template", operator, "--dry-run=server", "--is-upgrade").Must(t)
		require.Equal(t, first, second)
	})
}

func TestTwoReleasesShareNoObject(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		values := everyObject
		if slices.Contains(render(t, operator, "").container(t).Args, "--dry-run=false") {
			values += "watchNamespaces: [watched]"
		}
		long := strings.Repeat("x", 52)
		owners := map[cluster.Ref]string{}
		for _, id := range []string{"c/a-b", "b-c/a", "c/a.b", "c/a", "c/" + operator + "-a", "c/" + long + "1", "c/" + long + "2"} {
			namespace, release, _ := strings.Cut(id, "/")
			for _, object := range render(t, operator, values, "--name-template", release, "--namespace", namespace) {
				if object.GetKind() == "CustomResourceDefinition" {
					continue // Only the first release in a cluster installs it.
				}
				assert.NotContains(t, owners, object.Ref(), "%s is in %s and %s", object.Ref(), id, owners[object.Ref()])
				owners[object.Ref()] = id
				assert.Subset(t, object.GetLabels(), map[string]string{"app.kubernetes.io/name": operator, "app.kubernetes.io/instance": release}, object.Ref())
				if object.GetKind() == "Service" {
					assert.Empty(t, validation.IsDNS1035Label(object.GetName()), object.Ref())
				}
			}
		}
	})
}

func rulesOf(t *testing.T, roles manifests) (rules []rbacv1.PolicyRule) {
	for _, object := range roles {
		var role rbacv1.ClusterRole
		object.Into(t, &role)
		rules = append(rules, role.Rules...)
	}
	require.NotEmpty(t, rules)
	return rules
}

func TestNoRoleIsOpenEndedOrCanRaiseItself(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		for _, rule := range rulesOf(t, render(t, operator, everyObject).ofKind("Role", "ClusterRole")) {
			for _, word := range slices.Concat(rule.APIGroups, rule.Verbs, rule.NonResourceURLs) {
				assert.NotContains(t, []string{"*", "escalate", "bind", "impersonate", rbacv1.GroupName}, word, rule)
			}
			assert.False(t, slices.Contains(rule.APIGroups, "") && slices.Contains(rule.Resources, "*"), rule)
		}
	})
}

func TestWatchNamespacesLeavesNoClusterWideRightToANamespacedKind(t *testing.T) {
	forEach(t, operators.Controllers(), func(t *testing.T, operator string) {
		objects := render(t, operator, "watchNamespaces: [a, b, a]")
		var namespaces []string
		for _, role := range objects.ofKind("Role") {
			namespaces = append(namespaces, role.GetNamespace())
		}
		require.ElementsMatch(t, []string{"a", "b", home}, namespaces)

		lists, err := local.Clientset.Discovery().ServerPreferredNamespacedResources()
		require.NoError(t, err)
		for _, rule := range rulesOf(t, objects.ofKind("ClusterRole")) {
			if slices.Equal(rule.Resources, []string{"agentclusterinstalls"}) && slices.Equal(rule.Verbs, []string{"list", "watch"}) {
				continue // One in any namespace may use a ClusterImageSet that would otherwise be deleted.
			}
			if slices.Equal(rule.Resources, []string{"vpcendpointtemplates"}) && slices.Equal(rule.Verbs, []string{"list", "watch"}) {
				continue // One in any namespace makes a VpcEndpoint for every control plane.
			}
			for _, list := range lists {
				group := list.GroupVersion[:max(0, strings.Index(list.GroupVersion, "/"))]
				for _, resource := range list.APIResources {
					assert.False(t, slices.Contains(rule.APIGroups, group) && slices.Contains(rule.Resources, resource.Name), rule)
				}
			}
		}
	})
}

func TestADryRunMayWriteOnlyItsLease(t *testing.T) {
	forEach(t, operators.Controllers(), func(t *testing.T, operator string) {
		var writable []string
		for _, role := range render(t, operator, "{dryRun: true, watchNamespaces: [a]}").ofKind("Role", "ClusterRole") {
			for _, rule := range rulesOf(t, manifests{role}) {
				writes := slices.ContainsFunc(rule.Verbs, func(verb string) bool { return verb != "get" && verb != "list" && verb != "watch" })
				for _, resource := range rule.Resources {
					if writes && !strings.HasSuffix(resource, "reviews") {
						writable = append(writable, role.GetNamespace()+"/"+resource)
					}
				}
			}
		}
		require.ElementsMatch(t, []string{home + "/leases", home + "/events"}, writable)
	})
}

func TestTheNetworkPolicyAdmitsEveryServedPort(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		objects := render(t, operator, "networkPolicy: {enabled: true, metricsFrom: [{podSelector: {matchLabels: {app: prometheus}}}], egress: [{}]}")
		var policy networkingv1.NetworkPolicy
		objects.ofKind("NetworkPolicy")[0].Into(t, &policy)
		require.Subset(t, objects.pod(t).Labels, policy.Spec.PodSelector.MatchLabels)
		require.ElementsMatch(t, []networkingv1.PolicyType{"Ingress", "Egress"}, policy.Spec.PolicyTypes)

		admitted := []string{"health"} // No policy applies to the kubelet.
		for _, rule := range policy.Spec.Ingress {
			port := rule.Ports[0].Port.String()
			require.Equal(t, port == "metrics", len(rule.From) > 0, port)
			admitted = append(admitted, port)
		}
		var served []string
		for _, port := range objects.container(t).Ports {
			served = append(served, port.Name)
		}
		require.ElementsMatch(t, served, admitted)
	})
}
