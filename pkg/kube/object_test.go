package kube_test

import (
	"context"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"fleetops.dev/pkg/kube"
)

var widgets = schema.GroupResource{Group: "example.com", Resource: "widgets"}

func TestOnlyAMissingObjectCountsAsGone(t *testing.T) {
	assert.NoError(t, kube.IgnoreGone(apierrors.NewNotFound(widgets, "a")))
	unserved := apierrors.NewGenericServerResponse(http.StatusNotFound, "get", widgets, "a", "404 page not found", 0, true)
	assert.ErrorIs(t, kube.IgnoreGone(unserved), unserved)
	assert.ErrorIs(t, kube.IgnoreGone(context.DeadlineExceeded), context.DeadlineExceeded)
}

func TestANamedObjectIsReadOnceForEachResourceVersion(t *testing.T) {
	var watchedVersion string
	var reads []string
	named := kube.Named[string]{
		Metadata: interceptor.NewClient(nil, interceptor.Funcs{
			Get: func(_ context.Context, _ client.WithWatch, key client.ObjectKey, object client.Object, _ ...client.GetOption) error {
				if watchedVersion == "" {
					return apierrors.NewNotFound(widgets, key.Name)
				}
				object.SetResourceVersion(watchedVersion)
				return nil
			},
		}),
		Read: func(context.Context, client.ObjectKey) (*string, error) {
			reads = append(reads, watchedVersion)
			return new(watchedVersion), nil
		},
	}
	for _, watchedVersion = range []string{"", "1", "1", "2", "2", ""} {
		value, err := named.Get(t.Context(), client.ObjectKey{Name: "a"})
		require.NoError(t, err)
		if watchedVersion == "" {
			assert.Nil(t, value)
		} else {
			assert.Equal(t, watchedVersion, *value)
		}
	}
	assert.Equal(t, []string{"1", "2"}, reads)
}
