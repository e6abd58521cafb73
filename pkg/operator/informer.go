package operator

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
)

const pageSize = 250

// informer is client-go's, with other options for its lists. By default it accepts
// an old answer, which after a restart could undo the last process's writes, and
// holds all objects at their full size before it trims any.
type informer struct {
	toolscache.SharedIndexInformer
	source    toolscache.ListerWatcherWithContext
	transform toolscache.TransformFunc
	// failed hears of each list or watch that could not be started.
	failed func(error)
}

func newInformers(failed func(error)) func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer {
	return func(source toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		i := &informer{source: toolscache.ToListerWatcherWithContext(source), failed: failed}
		paged := toolscache.ToListWatcherWithWatchListSemantics(&toolscache.ListWatch{ListWithContextFunc: i.list, WatchFuncWithContext: i.watch}, i)
		i.SharedIndexInformer = toolscache.NewSharedIndexInformer(paged, example, resync, indexers)
		return i
	}
}

// IsWatchListSemanticsUnSupported keeps to paged lists, which every API server offers.
func (*informer) IsWatchListSemanticsUnSupported() bool { return true }

func (i *informer) SetTransform(transform toolscache.TransformFunc) error {
	i.transform = transform
	return i.SharedIndexInformer.SetTransform(transform)
}

func (i *informer) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	page, err := i.source.ListWithContext(ctx, metav1.ListOptions{Limit: pageSize, Continue: options.Continue})
	if err != nil {
		i.failed(err)
		return nil, err
	}
	return page, meta.EachListItem(page, func(item runtime.Object) error {
		_, err := i.transform(item)
		return err
	})
}

func (i *informer) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	opened, err := i.source.WatchWithContext(ctx, options)
	if err != nil {
		i.failed(err)
	}
	return opened, err
}
