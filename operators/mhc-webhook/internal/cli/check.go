// Package cli applies the webhook's rules to manifests, with no cluster.
package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	kjson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/manifest"
)

// Finding is a broken rule at a place in a file. It is also the JSON output.
type Finding struct {
	File      string      `json:"file"`
	Line      int         `json:"line"`
	Namespace string      `json:"namespace,omitempty"`
	Name      string      `json:"name"`
	Field     string      `json:"field"`
	Rule      string      `json:"rule"`
	Level     rules.Level `json:"level"`
	Message   string      `json:"message"`
}

func (f Finding) object() string { return path.Join(f.Namespace, cmp.Or(f.Name, "(no name)")) }

type checker struct {
	policy *rules.Policy
	// namespace is for manifests that name none.
	namespace string
	selectors selectors
	checked   int
}

// check judges a document as a create. The defaults are not applied first, because no rule's verdict depends on them.
func (c *checker) check(document manifest.Document) ([]Finding, error) {
	if group, _, _ := strings.Cut(document.APIVersion, "/"); group != api.Group || document.Kind != api.Kind {
		return nil, nil
	}
	c.checked++
	var tree map[string]any
	if err := kjson.Unmarshal(document.JSON, &tree); err != nil {
		return nil, document.Errorf("%w", err)
	}
	version, known := versions[document.APIVersion]
	inspection := inspection{hints: version.hints}
	if !known {
		inspection.report(rules.FieldInvalid, "apiVersion", fmt.Sprintf("must be %s/%s or %[1]s/%[3]s", api.Group, api.V1Beta1.Name, api.V1Beta2.Name))
	}
	inspection.inspect("", tree, version.shape)
	object := unstructured.Unstructured{Object: tree}
	if known && object.GetName() == "" && object.GetGenerateName() == "" {
		inspection.report(rules.FieldInvalid, "metadata.name", "is required")
	}

	var all []rules.Finding
	for _, finding := range inspection.findings {
		if finding.Level = c.policy.Levels.Of(finding.Rule); finding.Level != rules.Off {
			all = append(all, finding)
		}
	}
	if known {
		judged, err := c.judge(version, tree, inspection.findings)
		if err != nil {
			return nil, document.Errorf("%w", err)
		}
		all = append(all, judged...)
	}

	findings := make([]Finding, len(all))
	for i, f := range all {
		findings[i] = Finding{
			File: document.File, Line: document.LineOf(f.Field), Namespace: cmp.Or(object.GetNamespace(), c.namespace), Name: object.GetName(),
			Field: f.Field, Rule: f.Rule.Name, Level: f.Level, Message: f.Detail,
		}
	}
	slices.SortStableFunc(findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return findings, nil
}

// judge applies the rules to what inspection has left of the tree, and drops
// the findings that only follow from a field having been unreadable.
func (c *checker) judge(version version, tree map[string]any, faults []rules.Finding) ([]rules.Finding, error) {
	delete(tree, "status")
	raw, err := json.Marshal(tree)
	if err != nil {
		return nil, err
	}
	view, err := version.Parse(raw, c.namespace)
	if err != nil {
		return nil, err
	}
	unreadable, damaged := sets.New[string](), sets.New[string]()
	for _, fault := range faults {
		if fault.Rule == rules.FieldInvalid {
			unreadable.Insert(fault.Field)
			damaged.Insert(ancestry(fault.Field)...)
		}
	}
	lookup := c.selectors.related
	if unreadable.Has(api.ClusterNamePath) {
		unreadable.Insert(api.SelectorPath)
	}
	if damaged.Has(api.SelectorPath) || unreadable.Has(api.SelectorPath) {
		lookup = nil
	}
	return slices.DeleteFunc(c.policy.Judge(view, nil, lookup), func(f rules.Finding) bool {
		return damaged.Has(f.Field) || unreadable.HasAny(ancestry(f.Field)...)
	}), nil
}

// ancestry returns a field path and those of all its parents.
func ancestry(field string) (paths []string) {
	for end := len(field); end > 0; end = strings.LastIndexAny(field[:end], ".[") {
		paths = append(paths, field[:end])
	}
	return paths
}

// selectors holds the first MachineHealthCheck that had each selector.
type selectors map[selectorKey]string

type selectorKey struct{ namespace, cluster, identity string }

// related is a rules.Lookup. The same name again is the same object, as in an overlay.
func (s selectors) related(c *api.Check, scope api.Scope) rules.Related {
	key := selectorKey{c.Namespace, c.ClusterName, scope.Identity}
	first, seen := s[key]
	if !seen {
		s[key] = c.Name
	}
	if !seen || first == c.Name && first != "" {
		return rules.Related{}
	}
	return rules.Related{Overlaps: []rules.Overlap{{Name: first, EqualSelector: true}}}
}
