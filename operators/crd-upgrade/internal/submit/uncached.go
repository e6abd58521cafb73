package submit

import (
	"context"
	"sync"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	pageSize        = 250
	rememberedLists = 10_000
)

// lastList is the result of comparing the cache with the API server, for one kind in one namespace.
type lastList struct {
	sync.Mutex
	began time.Time
	// uncached is what the cache lacked then, which is normally nothing.
	uncached map[client.ObjectKey]Summary
}

// uncached returns the resources that existed at since and that the cache may lack.
// It lists only metadata, and one list serves every owner that needs none newer.
func (k *kind) uncached(ctx context.Context, apiReader client.Reader, namespace string, since time.Time) (map[client.ObjectKey]Summary, error) {
	stored, found := k.lists.Get(namespace)
	if !found {
		stored = new(lastList)
		k.lists.Add(namespace, stored)
	}
	last := stored.(*lastList)
	last.Lock()
	defer last.Unlock()
	if last.began.After(since) {
		return last.uncached, nil
	}

	began, uncached := time.Now(), map[client.ObjectKey]Summary{}
	for next, more := "", true; more; more = next != "" {
		var page metav1.PartialObjectMetadataList
		page.SetGroupVersionKind(k.WithVersion(k.Versions[0]))
		if err := apiReader.List(ctx, &page, client.InNamespace(namespace), client.Limit(pageSize), client.Continue(next)); err != nil {
			return nil, err
		}
		for _, object := range page.Items {
			key, summary := client.ObjectKeyFromObject(&object), summarizeMetadata(&object)
			if !summary.relevant() {
				continue
			}
			if cached := k.cached(ctx, key); cached == nil || cached.GetUID() != object.UID {
				uncached[key] = summary
			}
		}
		next = page.Continue
	}
	last.began, last.uncached = began, uncached
	return uncached, nil
}
