// Package served reads and writes kinds that a cluster may or may not serve.
//
// A Kind is resolved to the version that is served now, and again whenever a
// CRD of its group changes. Objects are decoded straight into the caller's own
// small struct: a pointer type that embeds metav1.ObjectMeta as "metadata" and
// names only the fields that are read. One struct can so cover several API
// versions, nothing else is held in memory, and since every edit is a merge
// patch, fields that the struct does not know survive.
//
// There are three ways to read. A Client always asks the API server. A Cache
// watches, and also takes in the answers to its own requests, so a reconcile
// never sees a state older than the last write. Named watches only names, and
// reads the few objects that are asked for.
//
// Objects that a Cache or Named returns are shared. Never change one.
package served

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/runtime/serializer"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
)

var (
	// ErrNotServed means that the cluster does not serve the kind in a usable version.
	// A failed request is never reported as this.
	ErrNotServed = errors.New("not served by this cluster")
	// ErrSyncing means that the first list of a kind is still under way.
	ErrSyncing = errors.New("still being listed")
)

// Key identifies an object within its kind.
type Key = types.NamespacedName

// KeyOf returns the object's key.
func KeyOf(object metav1.Object) Key {
	return Key{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// Meta is an object of which only the metadata is read.
type Meta struct {
	metav1.ObjectMeta `json:"metadata"`
}

// Config says how an API is used.
type Config struct {
	Log logr.Logger
	// FieldManager is the name that writes are recorded under.
	FieldManager string
	// DryRun logs each write as a diff instead of sending it. Later reads see
	// the result, so that the caller moves on as it would have.
	DryRun bool
}

// API is a connection to one API server.
type API struct {
	ctx     context.Context
	log     logr.Logger
	server  *server
	objects objectStore
	dryRun  bool
	catalog *catalog

	mu      sync.Mutex
	watches map[*watcher]struct{}
}

// Dial prepares a connection without sending a request. Watches end with ctx.
func Dial(ctx context.Context, restConfig *rest.Config, config Config) (*API, error) {
	statusScheme := runtime.NewScheme()
	metav1.AddToGroupVersion(statusScheme, schema.GroupVersion{Version: "v1"})
	restConfig = rest.CopyConfig(restConfig)
	restConfig.GroupVersion = &schema.GroupVersion{}
	restConfig.ContentType = runtime.ContentTypeJSON
	restConfig.NegotiatedSerializer = serializer.NewCodecFactory(statusScheme).WithoutConversion()

	httpClient, err := rest.HTTPClientFor(restConfig)
	if err != nil {
		return nil, fmt.Errorf("configuring the API client: %w", err)
	}
	restClient, err := rest.UnversionedRESTClientForConfigAndClient(restConfig, httpClient)
	if err != nil {
		return nil, fmt.Errorf("configuring the API client: %w", err)
	}
	mapper, err := apiutil.NewDynamicRESTMapper(restConfig, httpClient)
	if err != nil {
		return nil, fmt.Errorf("configuring discovery: %w", err)
	}

	api := &API{
		ctx:     ctx,
		log:     config.Log,
		server:  &server{rest: restClient, fieldManager: config.FieldManager},
		dryRun:  config.DryRun,
		watches: map[*watcher]struct{}{},
	}
	api.objects = api.server
	if config.DryRun {
		api.objects = newShadow(api.server, config.Log)
	}
	api.catalog = newCatalog(api, mapper)
	return api, nil
}

// WaitSettled returns once every watch started so far is filled, or its kind is
// known not to be served. It fails if a watch that is not Optional is refused.
func (a *API) WaitSettled(ctx context.Context) error {
	for _, w := range a.watchers() {
		if err := w.WaitSettled(ctx); err != nil {
			return err
		}
	}
	return nil
}

func (a *API) watchers() []*watcher {
	a.mu.Lock()
	defer a.mu.Unlock()
	all := make([]*watcher, 0, len(a.watches))
	for w := range a.watches {
		all = append(all, w)
	}
	return all
}
