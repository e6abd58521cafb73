// Package object holds Kubernetes objects whose shape only a user's path or template knows.
package object

import (
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// Object keeps all but the metadata as JSON text, which is a fraction of its decoded size.
type Object struct {
	metav1.ObjectMeta `json:"metadata"`
	Rest              jsontext.Value `json:",embed"`
}

// Trim drops the bookkeeping that repeats the object.
func Trim(object metav1.Object) {
	object.SetManagedFields(nil)
	annotations := object.GetAnnotations()
	if _, present := annotations[corev1.LastAppliedConfigAnnotation]; present {
		delete(annotations, corev1.LastAppliedConfigAnnotation)
		object.SetAnnotations(annotations)
	}
}

// Tree returns the object by its JSON keys, with whole numbers as int64.
func (o *Object) Tree() (tree map[string]any, err error) {
	text, err := json.Marshal(o, json.OmitZeroStructFields(true))
	if err == nil {
		err = utiljson.Unmarshal(text, &tree)
	}
	if err != nil {
		return nil, fmt.Errorf("decoding %s: %w", o.Name, err)
	}
	return tree, nil
}
