package api

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// JSONOptions read JSON as the API server does: keys are case-sensitive, and may repeat.
var JSONOptions = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// VersionedSpec is the spec as one API version spells it.
type VersionedSpec interface {
	// Version describes that API version. It is asked of the zero value.
	Version() *Version
	fill(*Check) error
}

// Object is the JSON of a MachineHealthCheck, less all that no rule reads.
type Object[S VersionedSpec] struct {
	Metadata *metadata `json:"metadata"`
	Spec     *S        `json:"spec"`
}

type metadata struct {
	Namespace string            `json:"namespace"`
	Name      string            `json:"name"`
	Labels    map[string]string `json:"labels"`
	Owners    list[owner]       `json:"ownerReferences"`
}

type owner struct {
	APIVersion string `json:"apiVersion"`
	Kind       string `json:"kind"`
}

func (o owner) isCluster() bool {
	return o.Kind == "Cluster" && strings.HasPrefix(o.APIVersion, Group+"/")
}

// View returns the object as the rules see it. namespace is for an object that
// names none. With an error, the view lacks only the values that are at fault.
func (o *Object[S]) View(namespace string) (*Check, error) {
	var spec S
	c := &Check{Version: spec.Version(), Namespace: namespace}
	if meta := o.Metadata; meta == nil {
		c.absent = append(c.absent, "/metadata")
	} else {
		c.Namespace, c.Name, c.Labels = cmp.Or(meta.Namespace, namespace), meta.Name, meta.Labels
		c.OwnedByCluster = slices.ContainsFunc(meta.Owners, owner.isCluster)
	}
	if c.Labels == nil {
		c.absent = append(c.absent, "/metadata/labels")
	}
	if o.Spec == nil {
		c.absent = append(c.absent, "/spec")
	} else {
		spec = *o.Spec
	}
	return c, spec.fill(c)
}

// Decode reads one object. With an error, it holds what came before the fault.
func Decode[S VersionedSpec](raw []byte) (*Object[S], error) {
	object := new(Object[S])
	return object, explain(json.Unmarshal(raw, object, JSONOptions))
}

// explain restates a decoder's error with a field path in place of Go types.
func explain(err error) error {
	mismatch, isMismatch := errors.AsType[*json.SemanticError](err)
	if !isMismatch {
		return err
	}
	pointer, detail := mismatch.JSONPointer, "has the wrong type or is out of range; see kubectl explain machinehealthcheck"
	if errors.Is(err, errLongList) || errors.Is(err, errLargeSelector) {
		detail = mismatch.Err.Error()
	} else if mismatch.JSONKind == '0' && (pointer.LastToken() == V1Beta1.Timeout || pointer.LastToken() == "nodeStartupTimeout") {
		detail = "a number " + needsUnit
	}
	var path strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			path.WriteString("[" + token + "]")
		} else {
			path.WriteString("." + token)
		}
	}
	return fmt.Errorf("%.200s: %s", cmp.Or(strings.TrimPrefix(path.String(), "."), "the object"), detail)
}

type selector struct {
	MatchLabels      map[string]string                     `json:"matchLabels"`
	MatchExpressions list[metav1.LabelSelectorRequirement] `json:"matchExpressions"`
}

// maxSelectorBytes bounds the time to parse a selector, which no schema does.
const maxSelectorBytes = 1 << 20

var errLargeSelector = errors.New("is larger than 1 MiB")

func (s *selector) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	type fields selector
	start := decoder.InputOffset()
	err := json.UnmarshalDecode(decoder, (*fields)(s))
	if err == nil && decoder.InputOffset()-start > maxSelectorBytes {
		*s = selector{}
		return errLargeSelector
	}
	return err
}

func (s *selector) view() (view metav1.LabelSelector) {
	if len(s.MatchLabels) > 0 {
		view.MatchLabels = s.MatchLabels
	}
	if len(s.MatchExpressions) > 0 {
		view.MatchExpressions = s.MatchExpressions
	}
	for i := range view.MatchExpressions {
		if expression := &view.MatchExpressions[i]; len(expression.Values) == 0 {
			expression.Values = nil
		}
	}
	return view
}

const maxListLength = 10000

var errLongList = fmt.Errorf("has more than %d entries", maxListLength)

// list is nil when empty, and bounded: defaulting comes before the schema's
// size checks, and a megabyte of "{}," would take many times that as structs.
type list[T any] []T

func (l *list[T]) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	*l = nil
	if decoder.PeekKind() != '[' {
		return json.UnmarshalDecode(decoder, (*[]T)(l))
	}
	if _, err := decoder.ReadToken(); err != nil {
		return err
	}
	for decoder.PeekKind() != ']' {
		if len(*l) == maxListLength {
			return errLongList
		}
		var entry T
		*l = append(*l, entry)
		if err := json.UnmarshalDecode(decoder, &(*l)[len(*l)-1]); err != nil {
			return err
		}
	}
	_, err := decoder.ReadToken()
	return err
}
