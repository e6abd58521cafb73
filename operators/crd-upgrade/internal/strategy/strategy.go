// Package strategy turns an owner's template into the resource to submit, and
// judges how such a resource has ended. It makes no requests.
package strategy

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/operators/crd-upgrade/internal/engine"
	"fleetops.dev/operators/crd-upgrade/internal/sandbox"
	"fleetops.dev/pkg/annotation"
)

// Strategy is what an owner wants submitted.
type Strategy struct {
	Owner api.OwnerName
	// Field is where the template is in the owner.
	Field    string
	Template string
	// Data builds what the template sees, and Hint describes it.
	Data func() (sandbox.Fields, error)
	Hint string
	// ID ends each name.
	ID   string
	Rule api.OutcomeRule
	// CRDName and ScalingGroup are an InstanceGroup's.
	CRDName, ScalingGroup string
}

// Resolver says how a kind is served. It returns nil if it is not.
type Resolver func(schema.GroupVersionKind) (*meta.RESTMapping, error)

// Manifest is a rendered template that may be submitted.
type Manifest struct {
	Draft   engine.Draft
	Mapping *meta.RESTMapping
	// Named says that the template has a name or a generateName.
	Named bool

	strategy            Strategy
	body                map[string]any
	labels, annotations map[string]string
}

// Prepare renders the template and checks the result against limits. Every error
// but the resolver's own is an engine.InvalidError.
func (s Strategy) Prepare(limits Limits, resolve Resolver) (*Manifest, error) {
	manifest, err := s.render()
	if err != nil {
		return nil, engine.Invalid("%s: %w", s.Field, err)
	}
	draft := &manifest.Draft
	manifest.Mapping, err = resolve(schema.FromAPIVersionAndKind(draft.APIVersion, draft.Kind))
	if err != nil {
		return nil, err
	}
	if manifest.Mapping == nil {
		return nil, engine.Invalid("%s: the cluster does not serve kind %s in %s; install its CRD or correct the template", s.Field, draft.Kind, draft.APIVersion)
	}

	resource := manifest.Mapping.Resource.GroupResource()
	defaulted := draft.Namespace == ""
	draft.Namespace = cmp.Or(draft.Namespace, s.Owner.Namespace)
	switch {
	case s.CRDName != "" && s.CRDName != resource.Resource && s.CRDName != resource.String():
		return nil, engine.Invalid("spec.strategy.crd.crdName is %q, but the template makes a %s; set it to %s", s.CRDName, draft.Kind, resource)
	case !slices.Contains(limits.Kinds, resource.String()):
		return nil, engine.Invalid("%s: %s is not in --allowed-kinds %q", s.Field, resource, limits.Kinds)
	case manifest.Mapping.Scope.Name() == meta.RESTScopeNameRoot:
		draft.Namespace = ""
	case defaulted && s.ScalingGroup != "" && draft.Namespace != metav1.NamespaceDefault:
		return nil, engine.Invalid("%s: the template has no metadata.namespace, so instance-manager would look for the resource in default, "+
			"and submit a second one if the lock went; add namespace: {{ .InstanceGroup.Namespace }}", s.Field)
	case draft.Namespace != s.Owner.Namespace && !slices.Contains(limits.Namespaces, draft.Namespace):
		return nil, engine.Invalid("%s: namespace %q is neither the owner's nor in --allowed-namespaces %q", s.Field, draft.Namespace, limits.Namespaces)
	}
	return manifest, nil
}

func (s Strategy) render() (*Manifest, error) {
	data, err := s.Data()
	if err != nil {
		return nil, err
	}
	text, err := sandbox.Render(s.Template, data, s.Hint)
	if err != nil {
		return nil, err
	}
	body, err := parseMapping(text)
	if err != nil {
		return nil, err
	}

	fields := reader{body: body}
	base := cmp.Or(nameBase(fields.text("metadata", "generateName")), nameBase(fields.text("metadata", "name")))
	manifest := &Manifest{
		Named:    base != "",
		strategy: s, body: body, labels: fields.mapping("labels"), annotations: fields.mapping("annotations"),
		Draft: engine.Draft{
			APIVersion: fields.text("apiVersion"),
			Kind:       fields.text("kind"),
			Namespace:  fields.text("metadata", "namespace"),
			Name:       cmp.Or(base, s.Owner.Name),
		},
	}
	if fields.err != nil {
		return nil, fields.err
	}
	if version, err := schema.ParseGroupVersion(manifest.Draft.APIVersion); err != nil || version.Version == "" || manifest.Draft.Kind == "" {
		return nil, errors.New("the output needs a valid apiVersion and a kind")
	}
	if len(validation.IsDNS1123Subdomain(engine.Name(manifest.Draft.Name, api.Record{}, s.ID))) > 0 {
		return nil, fmt.Errorf("%q cannot begin a name; use lower-case letters, digits, '-' and '.'", manifest.Draft.Name)
	}
	for _, key := range slices.Sorted(maps.Keys(manifest.labels)) {
		if faults := append(validation.IsQualifiedName(key), validation.IsValidLabelValue(manifest.labels[key])...); len(faults) > 0 {
			return nil, fmt.Errorf("label %q in the output: %s", key, faults[0])
		}
	}
	delete(body, "metadata")
	delete(body, "status")
	return manifest, nil
}

// Object returns the resource for the record's attempt, which must have a name.
func (m *Manifest) Object(record api.Record) *unstructured.Unstructured {
	rule := m.strategy.Rule
	rule.APIVersion = m.Draft.APIVersion
	labels, annotations := maps.Clone(m.labels), maps.Clone(m.annotations)
	labels[string(annotation.UpgradeOwnerUID)] = string(record.OwnerUID)
	annotations[string(annotation.Owner)] = m.strategy.Owner.String()
	annotations[string(annotation.UpgradeOutcomeRule)] = rule.String()
	annotations[string(annotation.UpgradeRevision)] = record.Revision
	annotations[string(annotation.UpgradeRun)] = fmt.Sprint(record.Run)
	annotations[string(annotation.UpgradeAttempt)] = fmt.Sprint(record.Attempt)
	if m.strategy.ScalingGroup != "" {
		annotations[string(annotation.UpgradeManagedBy)] = annotation.InstanceManager
		annotations[string(annotation.UpgradeScope)] = m.strategy.ScalingGroup
	}

	object := &unstructured.Unstructured{Object: maps.Clone(m.body)}
	object.SetNamespace(m.Draft.Namespace)
	object.SetName(record.Resource.Name)
	object.SetLabels(labels)
	object.SetAnnotations(annotations)
	object.SetFinalizers([]string{engine.Finalizer})
	return object
}

// parseMapping decodes what the sandbox has rendered, with whole numbers as int64.
func parseMapping(text string) (mapping map[string]any, err error) {
	err = utiljson.Unmarshal([]byte(text), &mapping)
	return mapping, err
}

func nameBase(name string) string { return strings.TrimRight(name, "-.") }

// reader takes strings from a template's output, and keeps the first fault.
type reader struct {
	body map[string]any
	err  error
}

func (r *reader) value(path ...string) any {
	value, _, err := unstructured.NestedFieldNoCopy(r.body, path...)
	if err != nil {
		r.err = cmp.Or(r.err, fmt.Errorf("%s in the output must be a mapping", strings.Join(path[:len(path)-1], ".")))
	}
	return value
}

func (r *reader) text(path ...string) string {
	value := r.value(path...)
	text, isText := value.(string)
	if value != nil && !isText {
		r.err = cmp.Or(r.err, fmt.Errorf("%s in the output must be a string; put it in quotes", strings.Join(path, ".")))
	}
	return text
}

func (r *reader) mapping(name string) map[string]string {
	value := r.value("metadata", name)
	entries, isMapping := value.(map[string]any)
	if value != nil && !isMapping {
		r.err = cmp.Or(r.err, fmt.Errorf("metadata.%s in the output must be a mapping", name))
	}
	texts := map[string]string{}
	for _, key := range slices.Sorted(maps.Keys(entries)) {
		texts[key] = r.text("metadata", name, key)
	}
	return texts
}
