package crds

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

var gadget = schema.GroupKind{Group: "example.com", Kind: "Gadget"}

// server holds at most the CRD of gadget, whose plural cannot be guessed.
type server struct {
	client.Reader
	crd     *apiextensionsv1.CustomResourceDefinition
	failure error
	reads   int
}

func (s *server) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	s.reads++
	if s.crd == nil {
		return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	}
	s.crd.DeepCopyInto(into.(*apiextensionsv1.CustomResourceDefinition))
	return s.failure
}

func gadgetCRD(versions ...string) *apiextensionsv1.CustomResourceDefinition {
	crd := new(apiextensionsv1.CustomResourceDefinition)
	crd.Name, crd.Spec.Group, crd.Spec.Scope = "oddplural.example.com", gadget.Group, apiextensionsv1.NamespaceScoped
	crd.Spec.Names = apiextensionsv1.CustomResourceDefinitionNames{Kind: gadget.Kind, Plural: "oddplural"}
	crd.Status.Conditions = []apiextensionsv1.CustomResourceDefinitionCondition{{Type: apiextensionsv1.Established, Status: apiextensionsv1.ConditionTrue}}
	for _, version := range versions {
		crd.Spec.Versions = append(crd.Spec.Versions, apiextensionsv1.CustomResourceDefinitionVersion{Name: version, Served: true})
	}
	return crd
}

// newFixture has a discovery that lags: it goes on listing gadget in v1beta1.
func newFixture(versions ...string) (*Catalog, *server) {
	discovery := meta.NewDefaultRESTMapper([]schema.GroupVersion{{Group: gadget.Group, Version: "v1beta1"}, {Group: "batch", Version: "v1"}})
	discovery.Add(gadget.WithVersion("v1beta1"), meta.RESTScopeNamespace)
	discovery.Add(schema.GroupVersionKind{Group: "batch", Version: "v1", Kind: "Job"}, meta.RESTScopeNamespace)
	s := &server{crd: gadgetCRD(versions...)}
	catalog := NewCatalog(s, discovery)
	catalog.recheck = func(string) {}
	catalog.observe(s.crd, true)
	return catalog, s
}

func TestAKindIsFoundByItsNameItsPluralAndItsListAndThenCostsNoRequest(t *testing.T) {
	catalog, s := newFixture("v1beta1", "v1", "v1beta2")
	for range 2 {
		byPlural, err := catalog.Resource(t.Context(), schema.GroupResource{Group: gadget.Group, Resource: "oddplural"})
		require.NoError(t, err)
		assert.Equal(t, []string{"v1", "v1beta2", "v1beta1"}, byPlural.Versions)
		for _, kind := range []string{"Gadget", "GadgetList"} {
			mapping, err := catalog.RESTMapping(schema.GroupKind{Group: gadget.Group, Kind: kind}, "v2", "v1beta2")
			require.NoError(t, err)
			assert.Equal(t, "example.com/v1beta2, Resource=oddplural", mapping.Resource.String())
		}
	}
	assert.Equal(t, 2, s.reads)

	jobs, err := catalog.Resource(t.Context(), schema.GroupResource{Group: "batch", Resource: "jobs"})
	require.NoError(t, err)
	assert.Equal(t, "Job", jobs.Kind)
	_, err = catalog.RESTMapping(gadget, "v2")
	assert.ErrorIs(t, err, ErrNotServed)
	_, err = catalog.Kind(t.Context(), schema.GroupKind{Group: "absent.example.com", Kind: "Thing"})
	assert.ErrorIs(t, err, ErrNotServed)
}

func TestAFailedLookupIsNotTakenForAnUnservedKind(t *testing.T) {
	catalog, s := newFixture("v1")
	s.failure = errors.New("timed out")
	_, err := catalog.Kind(t.Context(), gadget)
	require.ErrorIs(t, err, s.failure)
	require.NotErrorIs(t, err, ErrNotServed)

	s.failure = nil
	_, err = catalog.Kind(t.Context(), gadget)
	require.NoError(t, err)
}

func TestWhichChangesOfACRDOutdateAnAnswer(t *testing.T) {
	labelled := func(key string) *apiextensionsv1.CustomResourceDefinition {
		crd := gadgetCRD("v1beta1")
		crd.Labels = map[string]string{key: "v1beta1"}
		return crd
	}
	for name, test := range map[string]struct {
		after    *apiextensionsv1.CustomResourceDefinition
		outdated bool
	}{
		"a chart's label":  {labelled("helm.sh/chart"), false},
		"a contract label": {labelled("cluster.x-k8s.io/v1beta2"), true},
		"a new version":    {gadgetCRD("v1beta1", "v1beta2"), true},
		"its removal":      {nil, true},
	} {
		catalog, s := newFixture("v1beta1")
		_, err := catalog.Kind(t.Context(), gadget)
		require.NoError(t, err)

		catalog.observe(s.crd, test.after != nil)
		s.crd = test.after
		outdated, err := catalog.isOutdated(t.Context(), gadget.Group)
		require.NoError(t, err)
		assert.Equal(t, test.outdated, outdated, name)
	}
}
