package crds

import (
	"context"
	"maps"
	"reflect"
	"slices"
	"strings"
	"time"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	toolscache "k8s.io/client-go/tools/cache"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/log"

	"fleetops.dev/pkg/kube"
)

// Kind is that of CRDs themselves.
var Kind = apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")

// Watch forgets all answers, and returns once it knows the names of the CRDs.
// Until ctx ends, it then calls changed with the group of any later answer that no longer holds.
func (c *Catalog) Watch(ctx context.Context, informers cache.Informers, changed func(group string)) error {
	queue := workqueue.NewTypedRateLimitingQueue(workqueue.NewTypedItemExponentialFailureRateLimiter[string](100*time.Millisecond, 10*time.Second))
	context.AfterFunc(ctx, queue.ShutDown)
	c.mu.Lock()
	c.recheck = queue.Add
	clear(c.answers)
	for group := range c.groups {
		c.groups[group] = nil
	}
	c.mu.Unlock()

	informer, err := informers.GetInformer(ctx, kube.Metadata(Kind))
	if err != nil {
		return err
	}
	registration, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
		AddFunc:    func(crd any) { c.observe(crd, true) },
		UpdateFunc: func(_, crd any) { c.observe(crd, true) },
		DeleteFunc: func(crd any) { c.observe(crd, false) },
	})
	if err != nil {
		return err
	}
	toolscache.WaitFor(ctx, "", registration.HasSyncedChecker())

	go func() {
		for group, stopped := queue.Get(); !stopped && ctx.Err() == nil; group, stopped = queue.Get() {
			switch outdated, err := c.isOutdated(ctx, group); {
			case err != nil && ctx.Err() == nil:
				log.FromContext(ctx).Error(err, "Cannot read a CRD that has changed; retrying", "group", group)
				queue.AddRateLimited(group)
			case outdated:
				changed(group)
			}
			queue.Done(group)
		}
	}()
	return ctx.Err()
}

func (c *Catalog) observe(crd any, exists bool) {
	name, _ := toolscache.DeletionHandlingMetaNamespaceKeyFunc(crd) // An informer's objects all have a key.
	_, group, _ := strings.Cut(name, ".")
	c.mu.Lock()
	defer c.mu.Unlock()
	c.groups[group] = slices.DeleteFunc(c.groups[group], func(other string) bool { return other == name })
	if exists {
		c.groups[group] = append(c.groups[group], name)
	}
	c.events++
	c.recheck(group)
}

func (c *Catalog) isOutdated(ctx context.Context, group string) (bool, error) {
	c.mu.Lock()
	answers := maps.Clone(c.answers)
	c.mu.Unlock()
	for q, before := range answers {
		if q.group != group {
			continue
		}
		if now, err := c.ask(ctx, q); err != nil || !reflect.DeepEqual(before, now) {
			return err == nil, err
		}
	}
	return false, nil
}
