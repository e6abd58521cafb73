package kube_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/pkg/kube"
)

func TestDecodeKeepsWhatFitsAndNamesWhatDoesNot(t *testing.T) {
	type widget struct {
		Metadata metav1.ObjectMeta `json:"metadata"`
		Spec     struct {
			Sizes  []int       `json:"sizes"`
			Since  metav1.Time `json:"since"`
			Colour string      `json:"colour"`
		} `json:"spec"`
	}
	for spec, want := range map[string]*kube.DecodeError{
		`"sizes": [1], "unknown": true`: nil,
		`"sizes": [1, "large"]`:         {Field: "spec.sizes.1"},
		`"since": "2026-01-01t00:00"`:   {Field: "spec.since"},
	} {
		var object widget
		assert.Equal(t, want, kube.Decode([]byte(`{"spec": {`+spec+`, "colour": "red"}, "metadata": {"name": "a"}}`), &object), spec)
		assert.Equal(t, "a", object.Metadata.Name, spec)
		assert.Equal(t, "red", object.Spec.Colour, spec)
	}
}
