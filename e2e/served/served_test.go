// Package served_test checks fleetops.dev/pkg/served against the real API server.
package served_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/go-logr/logr"
	"github.com/go-logr/logr/funcr"
	"github.com/stretchr/testify/require"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/client-go/rest"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
	"fleetops.dev/pkg/served"
)

var (
	local      *cluster.Cluster
	adminToken string
	widgets    = cluster.CRD{Group: "test.fleetops.dev", Kind: "Widget", Plural: "widgets", Versions: []string{"v1"}}
	widgetKind = served.Kind{Group: widgets.Group, Kind: widgets.Kind}
)

type widget struct {
	metav1.TypeMeta
	metav1.ObjectMeta `json:"metadata"`
	Spec              struct {
		Size  int    `json:"size"`
		Color string `json:"color,omitempty"`
	} `json:"spec"`
}

func TestMain(m *testing.M) {
	cluster.TestMain(m, func(t cluster.T) {
		local = cluster.Start(t, widgets)
		local.Kubectl(t, "", "create", "serviceaccount", "admin").Must(t)
		local.Kubectl(t, "", "create", "clusterrolebinding", "test-admin", "--clusterrole=cluster-admin", "--serviceaccount=default:admin").Must(t)
		adminToken = local.Token(t, "default", "admin")
	})
}

func dial(t *testing.T, config served.Config) (*served.API, *proxy.Proxy) {
	between := local.NewProxy(t)
	config.FieldManager = "test"
	api, err := served.Dial(t.Context(), &rest.Config{Host: between.URL(), BearerToken: adminToken, QPS: -1, TLSClientConfig: rest.TLSClientConfig{CAData: between.CA()}}, config)
	require.NoError(t, err)
	require.NoError(t, api.FollowCRDs(t.Context()))
	return api, between
}

func watchWidgets(t *testing.T, api *served.API, namespaces ...string) *served.Cache[*widget] {
	cache := served.NewCache(api, widgetKind, served.CacheOptions[*widget]{Selection: served.Selection{Namespaces: namespaces}})
	require.NoError(t, cache.WaitSettled(t.Context()))
	return cache
}

func createWidget(t cluster.T, namespace, name, spec string) served.Key {
	local.Create(t, fmt.Sprintf("apiVersion: test.fleetops.dev/v1\nkind: Widget\nmetadata: {namespace: %s, name: %s}\nspec: %s", namespace, name, spec))
	return served.Key{Namespace: namespace, Name: name}
}

func newWidget(namespace, name string) *widget {
	return &widget{TypeMeta: metav1.TypeMeta{APIVersion: "test.fleetops.dev/v1", Kind: "Widget"}, ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}
}

type sizePatch struct {
	Spec struct {
		Size int `json:"size"`
	} `json:"spec"`
}

func resize(size int) (patch sizePatch) {
	patch.Spec.Size = size
	return patch
}

func cached(t cluster.T, cache *served.Cache[*widget], key served.Key) *widget {
	object, err := cache.Get(key)
	require.NoError(t, err)
	return object
}

func TestAKindIsFollowedAsItsCRDComesChangesVersionAndGoes(t *testing.T) {
	gadgets := cluster.CRD{Group: "late.fleetops.dev", Kind: "Gadget", Plural: "oddplural", Versions: []string{"v1beta1"}}
	api, _ := dial(t, served.Config{Log: logr.Discard()})
	cache := served.NewCache(api, served.Kind{Group: gadgets.Group, Kind: "Gadget", Versions: []string{"v1beta2", "v1beta1"}}, served.CacheOptions[*widget]{})
	require.NoError(t, api.WaitSettled(t.Context()))
	key := served.Key{Namespace: "default", Name: "a"}
	_, err := cache.Get(key)
	require.ErrorIs(t, err, served.ErrNotServed)

	servedAs := func(apiVersion string) {
		cluster.Eventually(t, func(t cluster.T) {
			require.NotNil(t, cached(t, cache, key))
			require.Equal(t, apiVersion, cached(t, cache, key).APIVersion)
		})
	}
	local.InstallCRDs(t, gadgets)
	local.Create(t, "apiVersion: late.fleetops.dev/v1beta1\nkind: Gadget\nmetadata: {namespace: default, name: a}")
	servedAs("late.fleetops.dev/v1beta1")
	local.InstallCRDs(t, gadgets.Serving("v1beta1", "v1beta2"))
	servedAs("late.fleetops.dev/v1beta2")
	local.RemoveCRDs(t, gadgets)
	cluster.Eventually(t, func(t cluster.T) { require.ErrorIs(t, cache.Err(), served.ErrNotServed) })
}

func TestAFailedLookupIsNotTakenForAnUnservedKind(t *testing.T) {
	api, between := dial(t, served.Config{Log: logr.Discard()})
	between.Intercept(func(proxy.Request) proxy.Fault { return proxy.Fault{Status: http.StatusInternalServerError} })
	for _, kind := range []served.Kind{widgetKind, {Group: "batch", Plural: "jobs"}} {
		_, err := api.Lookup(t.Context(), kind)
		require.Error(t, err)
		require.NotErrorIs(t, err, served.ErrNotServed)
	}

	between.Intercept(nil)
	jobs, err := api.Lookup(t.Context(), served.Kind{Group: "batch", Plural: "jobs"})
	require.NoError(t, err)
	require.Equal(t, "batch/v1 Job", jobs.APIVersion()+" "+jobs.Kind)
	configMaps, err := api.Lookup(t.Context(), served.Kind{Plural: "configmaps"})
	require.NoError(t, err)
	require.Equal(t, "v1 ConfigMap", configMaps.APIVersion()+" "+configMaps.Kind)
	_, err = api.Lookup(t.Context(), served.Kind{Group: "absent.fleetops.dev", Plural: "things"})
	require.ErrorIs(t, err, served.ErrNotServed)
}

func TestOwnWritesAreReadBackWhileTheWatchIsBehind(t *testing.T) {
	api, between := dial(t, served.Config{Log: logr.Discard()})
	namespace := local.Namespace(t)
	cache := watchWidgets(t, api, namespace, "default")
	var sizes []int
	var mu sync.Mutex
	cache.Subscribe(func(change served.Change[*widget]) {
		mu.Lock()
		defer mu.Unlock()
		sizes = append(sizes, change.New.Spec.Size)
	})
	release := between.HoldWatches("widgets")

	created, err := cache.Create(t.Context(), newWidget(namespace, "a"))
	require.NoError(t, err)
	_, err = cache.Patch(t.Context(), cached(t, cache, served.KeyOf(created)), resize(1))
	require.NoError(t, err)

	local.Patch(t, widgets.Stored().Ref(namespace, "a"), "spec: {size: 2, unknown: kept}")
	_, err = cache.Patch(t.Context(), cached(t, cache, served.KeyOf(created)), resize(99))
	require.True(t, apierrors.IsConflict(err), err)
	_, err = cache.Patch(t.Context(), cached(t, cache, served.KeyOf(created)), resize(3))
	require.NoError(t, err, "the conflict should have refreshed the cache")

	release()
	last := local.Patch(t, widgets.Stored().Ref(namespace, "a"), "spec: {size: 4}")
	require.Equal(t, "kept", last.Field(".spec.unknown"))
	cluster.Eventually(t, func(t cluster.T) {
		mu.Lock()
		defer mu.Unlock()
		require.Equal(t, []int{0, 1, 2, 3, 4}, sizes)
	})
}

func TestChangesLostToAnExpiredWatchAreFound(t *testing.T) {
	api, between := dial(t, served.Config{Log: logr.Discard()})
	namespace := local.Namespace(t)
	gone := createWidget(t, namespace, "gone", "{}")
	cache := watchWidgets(t, api, namespace)
	between.HoldWatches("widgets")
	local.Delete(t, widgets.Stored().Ref(namespace, "gone"))
	added := createWidget(t, namespace, "added", "{}")
	between.ExpireWatches("widgets")
	cluster.Eventually(t, func(t cluster.T) {
		require.Nil(t, cached(t, cache, gone))
		require.NotNil(t, cached(t, cache, added))
	})
}

func TestAnObjectThatDoesNotFitFailsAlone(t *testing.T) {
	api, _ := dial(t, served.Config{Log: logr.Discard()})
	namespace := local.Namespace(t)
	bad, good := createWidget(t, namespace, "bad", "{size: large, color: red}"), createWidget(t, namespace, "good", "{size: 1}")
	cache := watchWidgets(t, api, namespace)
	require.Equal(t, 1, cached(t, cache, good).Spec.Size)
	partial, err := cache.Get(bad)
	require.ErrorAs(t, err, new(*served.DecodeError))
	require.ErrorContains(t, err, "size")
	require.Equal(t, "red", partial.Spec.Color)
}

func TestDeleteSparesALaterObjectOfTheSameName(t *testing.T) {
	api, _ := dial(t, served.Config{Log: logr.Discard()})
	client := served.NewClient[*widget](api, widgetKind)
	first, err := client.Create(t.Context(), newWidget(local.Namespace(t), "a"))
	require.NoError(t, err)
	require.NoError(t, client.Delete(t.Context(), first))
	require.NoError(t, client.Delete(t.Context(), first))
	absent, err := client.Live(t.Context(), served.KeyOf(first))
	require.NoError(t, err)
	require.Nil(t, absent)

	createWidget(t, first.Namespace, "a", "{}")
	require.True(t, apierrors.IsConflict(client.Delete(t.Context(), first)))
	require.True(t, local.Exists(t, widgets.Stored().Ref(first.Namespace, "a")))
}

func TestNamedReadsOncePerChange(t *testing.T) {
	api, between := dial(t, served.Config{Log: logr.Discard()})
	key := served.Key{Namespace: local.Namespace(t), Name: "a"}
	named := served.NewNamed(api, widgetKind, served.NamedOptions[*widget]{})
	require.NoError(t, named.WaitSettled(t.Context()))
	absent, err := named.Get(t.Context(), key)
	require.NoError(t, err)
	require.Nil(t, absent)

	createWidget(t, key.Namespace, key.Name, "{size: 7}")
	hasArrived := func(t cluster.T) {
		object, err := named.Get(t.Context(), key)
		require.NoError(t, err)
		require.NotNil(t, object)
		require.Equal(t, 7, object.Spec.Size)
	}
	cluster.Eventually(t, hasArrived)
	between.Reset()
	hasArrived(t)
	require.Empty(t, between.Calls())
}

func TestARefusedWatchFailsTheStartUnlessOptional(t *testing.T) {
	for _, verb := range []string{"list", "watch"} {
		api, between := dial(t, served.Config{Log: logr.Discard()})
		between.Intercept(func(request proxy.Request) (fault proxy.Fault) {
			if request.Resource == "widgets" && request.Verb == verb {
				fault.Status = http.StatusForbidden
			}
			return fault
		})
		optional := served.NewCache(api, widgetKind, served.CacheOptions[*widget]{Optional: true})
		require.NoError(t, api.WaitSettled(t.Context()))
		require.True(t, apierrors.IsForbidden(optional.Err()))
		served.NewCache(api, widgetKind, served.CacheOptions[*widget]{})
		require.ErrorContains(t, api.WaitSettled(t.Context()), "missing permission to watch Widget.test.fleetops.dev")

		between.Intercept(nil)
		cluster.Eventually(t, func(t cluster.T) { require.NoError(t, optional.Err()) })
	}
}

func TestADryRunLogsWritesAndReadsThemBack(t *testing.T) {
	var log strings.Builder
	var mu sync.Mutex
	api, between := dial(t, served.Config{DryRun: true, Log: funcr.New(func(_, line string) {
		mu.Lock()
		defer mu.Unlock()
		log.WriteString(line + "\n")
	}, funcr.Options{})})
	namespace := local.Namespace(t)
	existing := createWidget(t, namespace, "existing", "{size: 1}")
	cache := served.NewCache(api, widgetKind, served.CacheOptions[*widget]{Selection: served.Selection{Namespaces: []string{namespace}, Labels: labels.Everything()}})
	require.NoError(t, cache.WaitSettled(t.Context()))

	_, err := cache.Patch(t.Context(), cached(t, cache, existing), resize(2))
	require.NoError(t, err)
	local.Patch(t, widgets.Stored().Ref(namespace, "existing"), "spec: {color: blue}")
	cluster.Eventually(t, func(t cluster.T) { require.Equal(t, "blue", cached(t, cache, existing).Spec.Color) })
	require.Equal(t, 2, cached(t, cache, existing).Spec.Size)

	created, err := cache.Create(t.Context(), newWidget(namespace, "made-up"))
	require.NoError(t, err)
	_, err = cache.Patch(t.Context(), created, resize(5))
	require.NoError(t, err)
	require.Equal(t, 5, cached(t, cache, served.KeyOf(created)).Spec.Size)
	require.NoError(t, cache.Delete(t.Context(), created))
	require.Nil(t, cached(t, cache, served.KeyOf(created)))

	require.Empty(t, between.Writes())
	mu.Lock()
	defer mu.Unlock()
	require.Equal(t, 4, strings.Count(log.String(), "Dry run: would"), log.String())
	require.Regexp(t, `-\s+\\"size\\": 1\\n\+\s+\\"size\\": 2`, log.String())
}
