package doctor

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"
	appsv1 "k8s.io/api/apps/v1"
	authorizationv1 "k8s.io/api/authorization/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/yaml"

	"fleetops.dev/pkg/annotation"
)

const reviewsAtOnce = 16

// Right is one verb on one resource.
type Right = authorizationv1.ResourceAttributes

// requirements is the value of annotation.RequiredRights. The charts are the only place that has the rules.
type requirements struct {
	Args []string `json:"args"`
	// Rules are by namespace, and under "" for the whole cluster.
	Rules map[string][]rbacv1.PolicyRule `json:"rules"`
}

func checkRights(ctx context.Context, in *Install) (findings []Finding, err error) {
	for _, release := range in.Releases {
		var required requirements
		if yaml.Unmarshal([]byte(annotation.RequiredRights.Get(release.Deployment)), &required) != nil || len(required.Rules) == 0 {
			findings = append(findings, Warn("The rights of %s were not checked, because it has no readable annotation %s.", release, annotation.RequiredRights).
				Fix("Upgrade it to chart 0.2.0 or later, which records them there."))
			continue
		}
		if unknown := required.unknown(release.args); len(unknown) > 0 {
			findings = append(findings, Fail("%s runs with %s, for which the chart has granted no rights.", release, unknown).
				Fix("Set each through its own chart value, and not through extraArgs or an edit of the Deployment."))
		}
		rights := Expand(required.Rules)
		_, denied, err := in.Review(ctx, release.Deployment, rights)
		if err != nil {
			return findings, err
		}
		for _, missing := range Describe(denied) {
			findings = append(findings, Fail("The account of %s may not %s.", release, missing).
				Fix("Upgrade the release with rbac.create=true, which puts its roles back, or grant that to %s.", userOf(release.Deployment)))
		}
		if len(denied) == 0 {
			findings = append(findings, Pass("The account of %s has all %d rights that its values need.", release, len(rights)))
		}
	}
	return findings, nil
}

// unknown returns the arguments that the rules were not worked out for. Logging needs no right.
func (r requirements) unknown(args []string) Names {
	return slices.DeleteFunc(slices.Clone(args), func(arg string) bool { return slices.Contains(r.Args, arg) || strings.HasPrefix(arg, "--zap-") })
}

// Expand returns every single right in rules, which are by namespace.
func Expand(rules map[string][]rbacv1.PolicyRule) (rights []Right) {
	for _, namespace := range slices.Sorted(maps.Keys(rules)) {
		for _, rule := range rules[namespace] {
			names := rule.ResourceNames
			if len(names) == 0 {
				names = []string{""}
			}
			for _, group := range rule.APIGroups {
				for _, path := range rule.Resources {
					resource, subresource, _ := strings.Cut(path, "/")
					for _, name := range names {
						for _, verb := range rule.Verbs {
							rights = append(rights, Right{Namespace: namespace, Group: group, Resource: resource, Subresource: subresource, Name: name, Verb: verb})
						}
					}
				}
			}
		}
	}
	return rights
}

// Review asks the API server which of the rights a Deployment's ServiceAccount has.
func (in *Install) Review(ctx context.Context, deployment *appsv1.Deployment, rights []Right) (allowed, denied []Right, err error) {
	groups := []string{"system:serviceaccounts", "system:serviceaccounts:" + deployment.Namespace, "system:authenticated"}
	reviews := make([]authorizationv1.SubjectAccessReview, len(rights))
	tasks, ctx := errgroup.WithContext(ctx)
	tasks.SetLimit(reviewsAtOnce)
	for i, right := range rights {
		reviews[i].Spec = authorizationv1.SubjectAccessReviewSpec{User: userOf(deployment), Groups: groups, ResourceAttributes: &right}
		tasks.Go(func() error { return in.Create(ctx, &reviews[i]) })
	}
	if err := tasks.Wait(); err != nil {
		return nil, nil, err
	}
	for i, right := range rights {
		if reviews[i].Status.Allowed {
			allowed = append(allowed, right)
		} else {
			denied = append(denied, right)
		}
	}
	return allowed, denied, nil
}

func userOf(deployment *appsv1.Deployment) string {
	return "system:serviceaccount:" + deployment.Namespace + ":" + cmp.Or(deployment.Spec.Template.Spec.ServiceAccountName, "default")
}

// Describe returns one phrase for each namespace, such as "get, list jobs.batch; patch configmaps in namespace a".
func Describe(rights []Right) (phrases []string) {
	verbs := map[string]map[string][]string{}
	for _, right := range rights {
		target := schema.GroupResource{Group: right.Group, Resource: right.Resource}.String()
		if right.Subresource != "" {
			target += "/" + right.Subresource
		}
		if right.Name != "" {
			target += fmt.Sprintf(" named %q", right.Name)
		}
		if verbs[right.Namespace] == nil {
			verbs[right.Namespace] = map[string][]string{}
		}
		if known := verbs[right.Namespace][target]; !slices.Contains(known, right.Verb) {
			verbs[right.Namespace][target] = append(known, right.Verb)
		}
	}
	for _, namespace := range slices.Sorted(maps.Keys(verbs)) {
		var parts []string
		for _, target := range slices.Sorted(maps.Keys(verbs[namespace])) {
			parts = append(parts, strings.Join(verbs[namespace][target], ", ")+" "+target)
		}
		where := " across the cluster"
		if namespace != "" {
			where = " in namespace " + namespace
		}
		phrases = append(phrases, strings.Join(parts, "; ")+where)
	}
	return phrases
}
