// Package kube holds what every controller needs around controller-runtime's
// client: tolerant decoding, trimming, reading single objects, and dry runs.
package kube

import (
	"cmp"
	"errors"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	jsonv1 "github.com/go-json-experiment/json/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
)

// DecodeError says that one field of an object does not fit its Go type.
type DecodeError struct {
	// Field is a path such as spec.networking.clusterNetwork.0.cidr.
	Field string
}

func (e *DecodeError) Error() string {
	return cmp.Or(e.Field, "a field") + " has an unexpected type or format"
}

// Decode reads every field of data that fits into object, and returns the first that does not, or nil.
//
// A CRD can admit a value that its Go type rejects, and one such object would
// keep an informer from ever syncing. So each cached type's UnmarshalJSON calls
// Decode, keeps the result in the object, and returns no error.
func Decode[T any](data []byte, object *T) *DecodeError {
	// The API server sends no duplicate names, and looking for them is slow.
	trusted := jsontext.AllowDuplicateNames(true)
	err := json.Unmarshal(data, object, trusted)
	if err == nil {
		return nil
	}
	// With these semantics, decoding goes on after an error.
	_ = json.Unmarshal(data, object, trusted, jsonv1.ReportErrorsWithLegacySemantics(true))
	failure := new(DecodeError)
	if semantic, is := errors.AsType[*json.SemanticError](err); is {
		failure.Field = strings.ReplaceAll(strings.TrimPrefix(string(semantic.JSONPointer), "/"), "/", ".")
	}
	return failure
}

// List is the list type of a kind that was added with Register.
type List[T any] struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata"`

	Items []T `json:"items"`
}

// DeepCopyObject implements runtime.Object.
func (l *List[T]) DeepCopyObject() runtime.Object {
	out := &List[T]{TypeMeta: l.TypeMeta, ListMeta: *l.DeepCopy(), Items: make([]T, len(l.Items))}
	for i := range l.Items {
		out.Items[i] = *any(any(&l.Items[i]).(runtime.Object).DeepCopyObject()).(*T)
	}
	return out
}

// Register adds T and List[T] to scheme as the types of kind.
func Register[T any, P Pointer[T]](scheme *runtime.Scheme, kind schema.GroupVersionKind) {
	scheme.AddKnownTypeWithName(kind, P(new(T)))
	scheme.AddKnownTypeWithName(kind.GroupVersion().WithKind(kind.Kind+"List"), new(List[T]))
	metav1.AddToGroupVersion(scheme, kind.GroupVersion())
}
