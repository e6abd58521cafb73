package annotation_test

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/pkg/annotation"
)

func TestCountIsAPositiveIntegerOrZero(t *testing.T) {
	assert.Zero(t, annotation.SuccessfulHealthchecks.Get(&metav1.ObjectMeta{}))
	for text, want := range map[string]int{
		"3": 3, "999": 999, "99999999999999999999": math.MaxInt,
		"": 0, "-2": 0, "-99999999999999999999": 0, "2.5": 0, "1e3": 0, "many": 0,
	} {
		object := &metav1.ObjectMeta{Annotations: map[string]string{"routemonitor.managed.openshift.io/successful-healthchecks": text}}
		assert.Equal(t, want, annotation.SuccessfulHealthchecks.Get(object), "%q", text)
	}
}
