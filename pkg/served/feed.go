package served

import (
	"context"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metainternalversion "k8s.io/apimachinery/pkg/apis/meta/internalversion"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
)

// feed runs client-go's reflector from one collection into a watcher's sink.
type feed struct {
	watcher *watcher
	from    collection
	// first is the watch that List opened, for the reflector to pick up.
	first     watch.Interface
	lastFault string
}

func (f *feed) run(ctx context.Context) {
	reflector := cache.NewReflectorWithOptions(
		cache.ToListWatcherWithWatchListSemantics(&cache.ListWatch{ListWithContextFunc: f.list, WatchFuncWithContext: f.watch}, f),
		&item{}, f, cache.ReflectorOptions{Name: f.from.resource.String(), Backoff: new(retryBackoff())})

	backoff := retryBackoff()
	for ctx.Err() == nil {
		began := time.Now()
		err := reflector.ListAndWatchWithContext(ctx)
		if f.first != nil {
			f.first.Stop()
			f.first = nil
		}
		if err != nil && ctx.Err() == nil {
			f.report(err)
		}
		if time.Since(began) > time.Minute {
			backoff = retryBackoff()
		}
		select {
		case <-ctx.Done():
		case <-time.After(backoff.Step()):
		}
	}
}

func (f *feed) report(err error) {
	if f.watcher.Err() != nil {
		f.watcher.listed(f.from.namespace, err)
	} else if fault := err.Error(); fault != f.lastFault && !apierrors.IsResourceExpired(err) {
		f.lastFault = fault
		f.watcher.api.log.Error(err, "A watch broke; retrying", "resource", f.from.resource.String())
	}
}

// list ignores the reflector's options: they allow an old answer, and after a
// restart that could undo what the last process saw. It opens the watch too,
// so that a missing right to watch shows before the cache counts as filled.
func (f *feed) list(ctx context.Context, _ metav1.ListOptions) (runtime.Object, error) {
	items, resourceVersion, err := f.watcher.sink.list(ctx, f.from)
	if err != nil {
		return nil, err
	}
	first, err := f.from.watch(ctx, metav1.ListOptions{ResourceVersion: resourceVersion, AllowWatchBookmarks: true})
	if err != nil {
		return nil, err
	}
	context.AfterFunc(ctx, first.Stop)
	f.first = first
	list := &metainternalversion.List{ListMeta: metav1.ListMeta{ResourceVersion: resourceVersion}, Items: make([]runtime.Object, len(items))}
	for i, item := range items {
		list.Items[i] = item
	}
	return list, nil
}

func (f *feed) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	if first := f.first; first != nil {
		f.first = nil
		return first, nil
	}
	return f.from.watch(ctx, options)
}

// IsWatchListSemanticsUnSupported keeps the reflector to list, which streams too.
func (*feed) IsWatchListSemanticsUnSupported() bool { return true }

func (f *feed) Add(object any) error { return f.Update(object) }
func (*feed) Resync() error          { return nil }

func (f *feed) Update(object any) error {
	f.watcher.sink.observe(f.from.namespace, object.(*item), false)
	return nil
}

func (f *feed) Delete(object any) error {
	f.watcher.sink.observe(f.from.namespace, object.(*item), true)
	return nil
}

func (f *feed) Replace(objects []any, resourceVersion string) error {
	f.watcher.sink.replace(f.from.namespace, itemsOf(objects), resourceVersion)
	f.watcher.listed(f.from.namespace, nil)
	f.lastFault = ""
	return nil
}

func itemsOf(objects []any) []*item {
	items := make([]*item, len(objects))
	for i, object := range objects {
		items[i] = object.(*item)
	}
	return items
}
