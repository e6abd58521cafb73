package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	kjson "k8s.io/apimachinery/pkg/util/json"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/apimachinery/pkg/util/sets"
	clusterv1 "sigs.k8s.io/cluster-api/api/core/v1beta2"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
	"fleetops.dev/pkg/manifest"
)

const openShiftGroup = "machine.openshift.io"

var (
	// looksLikeCheck matches the fields of a health check in either version.
	looksLikeCheck = regexp.MustCompile(`(?i)health|nodeStartupTimeout`).Match
	upstreamKinds  = runtime.NewScheme()
)

func init() { utilruntime.Must(clusterv1.AddToScheme(upstreamKinds)) }

type checker struct {
	options
	reader manifest.Reader
	// namespace is for manifests that name none.
	namespace string
	seen      seen
	checked   int
}

// subject is a document under check.
type subject struct {
	*checker
	manifest.Document
	tree map[string]any
	// identity is what all its findings share.
	identity  Finding
	findings  []Finding
	variables []string
	// selectorUnreadable keeps what is left of a selector from being compared with others.
	selectorUnreadable bool
}

// check judges a document as a create. The defaults are not applied first, because no rule's verdict depends on them.
func (c *checker) check(document manifest.Document) ([]Finding, error) {
	group, _, _ := strings.Cut(document.APIVersion, "/")
	isCheck := strings.EqualFold(document.Kind, api.Kind)
	if !isCheck && document.Repeated == nil && (group != api.Group || !looksLikeCheck(document.JSON)) {
		return nil, nil
	}
	s := &subject{checker: c, Document: document}
	if err := kjson.Unmarshal(document.JSON, &s.tree); err != nil {
		return nil, document.Errorf("%w", err)
	}
	object := unstructured.Unstructured{Object: s.tree}
	s.identity = Finding{File: s.File, Kind: s.Kind, Namespace: cmp.Or(object.GetNamespace(), c.namespace), Name: object.GetName()}
	for _, path := range s.Repeated {
		s.report(rules.KeyRepeated, path, "occurs twice, and only the last one counts; remove one, or add the --- that is missing")
	}

	var err error
	switch version, known := versions[s.APIVersion]; {
	case isCheck && group == openShiftGroup:
		s.note("skipped, as it is OpenShift's kind and not Cluster API's")
	case s.Kind == api.Kind && known:
		err = s.checkStandalone(version)
	case isCheck && !known:
		s.report(rules.FieldInvalid, "apiVersion", fmt.Sprintf("must be %s/%s or %[1]s/%[3]s", api.Group, api.V1Beta1.Name, api.V1Beta2.Name))
	case group != api.Group:
	case !upstreamKinds.Recognizes(clusterv1.GroupVersion.WithKind(s.Kind)):
		s.report(rules.KindUnknown, "kind", fmt.Sprintf("%s has no such kind; a health check is in a %s, a %s or a %s", api.Group, api.Kind, classKind, clusterKind))
	case s.Kind != classKind && s.Kind != clusterKind:
	case known:
		err = s.checkEmbedded(version)
	default:
		s.note("skipped, as its health checks are neither v1beta1 nor v1beta2")
	}
	if err != nil {
		return nil, document.Errorf("%w", err)
	}
	if s.variables != nil {
		s.note("not judged, because of a variable: " + strings.Join(s.variables, ", "))
	}
	slices.SortStableFunc(s.findings, func(a, b Finding) int { return cmp.Compare(a.Line, b.Line) })
	return s.findings, nil
}

func (s *subject) note(text string) {
	s.reader.Notef("%s:%d: %s: %s", s.File, s.Line, s.identity.object(), text)
}

func (s *subject) report(rule *rules.Rule, path, detail string) {
	s.add(rules.Finding{Rule: rule, Level: s.policy.Levels.Of(rule), Field: path, Detail: detail})
}

func (s *subject) add(found rules.Finding) {
	if found.Level != rules.Off {
		finding := s.identity.with(found)
		finding.Line = s.LineOf(found.Field)
		s.findings = append(s.findings, finding)
	}
}

func (s *subject) checkStandalone(version version) error {
	delete(s.tree, "status")
	n := inspection{version: version.Version}
	n.inspect("", s.tree, version.manifest)
	if generated, _, _ := unstructured.NestedString(s.tree, "metadata", "generateName"); s.identity.Name == "" && generated == "" {
		n.report(rules.FieldInvalid, "metadata.name", "is required")
	}
	s.checkName()
	// What the API server sets plays no part, and need not decode.
	if metadata, has := s.tree["metadata"].(map[string]any); has {
		maps.DeleteFunc(metadata, func(key string, _ any) bool { return key != "name" && key != "labels" && key != "ownerReferences" })
	}
	return s.judge(&n, s.tree, func(check *api.Check) []rules.Finding { return s.policy.Judge(check, nil, s.related) })
}

// judge applies the rules to what inspection has left of an object, and drops
// the findings that only follow from a value being unreadable or not known yet.
func (s *subject) judge(n *inspection, object map[string]any, apply func(*api.Check) []rules.Finding) error {
	s.checked++
	s.variables = append(s.variables, n.variables...)
	for _, found := range n.findings {
		s.report(found.Rule, found.Field, found.Detail)
	}
	raw, err := json.Marshal(object)
	if err != nil {
		return err
	}
	check, err := n.version.Parse(raw, s.identity.Namespace)
	if err != nil {
		return err
	}

	unreadable, damaged := sets.New(n.unreadable...), sets.New[string]()
	for _, path := range n.unreadable {
		damaged.Insert(ancestry(path)...)
	}
	for cause, effect := range map[string]string{api.ClusterNamePath: api.SelectorPath, n.version.Range: n.version.Limit} {
		if unreadable.Has(cause) {
			unreadable.Insert(effect)
		}
	}
	if variable.MatchString(s.identity.Namespace) {
		unreadable.Insert(n.version.Template + ".namespace")
	}
	clusterUnknown := slices.ContainsFunc(n.variables, func(path string) bool {
		return path == api.ClusterNamePath || strings.HasPrefix(path, api.SelectorPath)
	})
	s.selectorUnreadable = damaged.Has(api.SelectorPath) || unreadable.Has(api.SelectorPath)
	for _, found := range apply(check) {
		switch {
		case damaged.Has(found.Field), unreadable.HasAny(ancestry(found.Field)...):
		case found.Rule.ComparesClusterName() && clusterUnknown:
		case found.Rule.ReadsLimit() && unreadable.Has(n.version.Limit):
		default:
			s.add(found)
		}
	}
	return nil
}

// ancestry returns a field path and those of all its parents.
func ancestry(field string) (paths []string) {
	for end := len(field); end > 0; end = strings.LastIndexAny(field[:end], ".[") {
		paths = append(paths, field[:end])
	}
	return paths
}
