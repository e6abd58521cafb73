package operator

import (
	"context"
	"errors"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	utilnet "k8s.io/apimachinery/pkg/util/net"
	"k8s.io/apimachinery/pkg/watch"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"fleetops.dev/pkg/kube"
)

const pageSize = 250

// failureHandler hears of each list or watch that failed. retry makes that request again.
type failureHandler func(err error, retry func(context.Context) error)

// informer is client-go's, with other options for its requests. By default it accepts an
// old list, which after a restart could undo the last process's writes. It holds all
// objects at their full size before it trims any, and it is silent about some failures.
type informer struct {
	toolscache.SharedIndexInformer
	manager   *Manager
	source    toolscache.ListerWatcherWithContext
	transform toolscache.TransformFunc
	failed    failureHandler
	health    watchHealth
}

func (m *Manager) newInformers(scheme *runtime.Scheme, failed failureHandler) func(toolscache.ListerWatcher, runtime.Object, time.Duration, toolscache.Indexers) toolscache.SharedIndexInformer {
	return func(source toolscache.ListerWatcher, example runtime.Object, resync time.Duration, indexers toolscache.Indexers) toolscache.SharedIndexInformer {
		kind, _ := apiutil.GVKForObject(example, scheme) // The cache has just done the same.
		i := &informer{manager: m, source: toolscache.ToListerWatcherWithContext(source), failed: failed}
		i.health.kind = kind.GroupKind().String()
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

func (i *informer) RunWithContext(ctx context.Context) {
	i.manager.watches.Store(&i.health, nil)
	defer i.manager.watches.Delete(&i.health)
	i.SharedIndexInformer.RunWithContext(ctx)
}

func (i *informer) list(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
	ctx, cancel := context.WithTimeout(ctx, requestTimeout)
	defer cancel()
	page, err := i.source.ListWithContext(ctx, metav1.ListOptions{Limit: pageSize, Continue: options.Continue})
	if err != nil {
		i.fail(err, func(ctx context.Context) error {
			_, err := i.source.ListWithContext(ctx, metav1.ListOptions{Limit: 1})
			return err
		})
		return nil, err
	}
	list, lastSeen := page.(metav1.ListInterface), i.LastSyncResourceVersion()
	if kube.IsOlder(list.GetResourceVersion(), lastSeen) {
		i.manager.restartAfterRestore()
	} else if lastSeen != "" && list.GetContinue() == "" {
		i.manager.enqueueAfterRelist()
	}
	return page, meta.EachListItem(page, func(item runtime.Object) error {
		_, err := i.transform(item)
		return err
	})
}

func (i *informer) watch(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
	retry := func(ctx context.Context) error {
		opened, err := i.source.WatchWithContext(ctx, options)
		if err == nil {
			opened.Stop()
		}
		return err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer time.AfterFunc(requestTimeout, cancel).Stop()
	opened, err := i.source.WatchWithContext(ctx, options)
	if err != nil {
		cancel()
		i.fail(err, retry)
		if utilnet.IsConnectionRefused(err) {
			// Hiding the cause makes the informer list again, since etcd may be restored during an outage.
			err = errors.New(err.Error())
		}
		return nil, err
	}
	i.health.opened(time.Now())
	return cancellingWatch{watch.Filter(opened, func(event watch.Event) (watch.Event, bool) {
		if event.Type == watch.Error && ctx.Err() == nil {
			i.fail(apierrors.FromObject(event.Object), retry)
		}
		return event, true
	}), cancel}, nil
}

func (i *informer) fail(err error, retry func(context.Context) error) {
	if apierrors.IsResourceExpired(err) {
		return
	}
	i.health.failed(time.Now())
	if apierrors.IsTooManyRequests(err) {
		i.manager.GetLogger().Error(err, "The API server turns a watch away, so its cache grows stale; retrying", "kind", i.health.kind)
	}
	i.failed(err, retry)
}

type cancellingWatch struct {
	watch.Interface
	cancel context.CancelFunc
}

func (w cancellingWatch) Stop() {
	w.cancel()
	w.Interface.Stop()
}
