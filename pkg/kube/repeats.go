package kube

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

const (
	freeRepeats = 8
	longestWait = 5 * time.Minute
	// repeatWindow is how soon a patch that was stored must come again, after any wait, to count as a repeat.
	// One that was dropped always counts: when a policy hits a whole fleet, each object's turn comes far less often.
	repeatWindow = 10 * time.Second
	// rememberedPatches bounds the memory. It must exceed the largest shard, whose objects may all loop in turn.
	rememberedPatches = 12_000
)

var optimisticLock = regexp.MustCompile(`"resourceVersion":"\d+"`)

// RepeatedWriteError is returned in place of sending a patch that keeps being undone.
type RepeatedWriteError struct{ Wait time.Duration }

func (e RepeatedWriteError) Error() string {
	return fmt.Sprintf("this write keeps being undone, so the next try is in %s", e.Wait.Round(time.Second))
}

// BackOffRepeats returns a client that slows down when one object needs the same patch
// again and again, as when a webhook drops a field. It then calls report, once.
func BackOffRepeats(writer client.WithWatch, report func(client.Object)) client.WithWatch {
	r := repeats{last: lru.New(rememberedPatches), report: report}
	return interceptor.NewClient(writer, interceptor.Funcs{
		Patch: func(ctx context.Context, _ client.WithWatch, object client.Object, patch client.Patch, options ...client.PatchOption) error {
			return r.send(object, "", patch, func(encoded client.Patch) error { return writer.Patch(ctx, object, encoded, options...) })
		},
		SubResourcePatch: func(ctx context.Context, _ client.Client, name string, object client.Object, patch client.Patch, options ...client.SubResourcePatchOption) error {
			return r.send(object, name, patch, func(encoded client.Patch) error {
				return writer.SubResource(name).Patch(ctx, object, encoded, options...)
			})
		},
	})
}

type repeats struct {
	// last holds a sentPatch for each patchTarget.
	last   *lru.Cache
	report func(client.Object)
}

type patchTarget struct {
	key         client.ObjectKey
	uid         types.UID
	subresource string
}

type sentPatch struct {
	digest [sha256.Size]byte
	count  int
	// next is when it may be sent again.
	next time.Time
}

func (r repeats) send(object client.Object, subresource string, patch client.Patch, request func(client.Patch) error) error {
	data, err := patch.Data(object)
	if err != nil {
		return err
	}
	content := timestamps.ReplaceAll(optimisticLock.ReplaceAll(data, nil), nil)
	target, digest := patchTarget{client.ObjectKeyFromObject(object), object.GetUID(), subresource}, sha256.Sum256(content)
	stored, _ := r.last.Get(target)
	sent, _ := stored.(sentPatch)
	wait := time.Until(sent.next)
	switch {
	case sent.digest != digest:
		sent = sentPatch{digest: digest}
	case wait > 0:
		return RepeatedWriteError{wait}
	}
	if err := request(client.RawPatch(patch.Type(), data)); err != nil {
		return err
	}
	if sent.count > 0 && wait < -repeatWindow && !lacks(object, data) {
		sent.count = 0
	}

	sent.count, sent.next = sent.count+1, time.Now()
	if excess := sent.count - freeRepeats; excess >= 0 {
		sent.next = sent.next.Add(min(time.Second<<min(excess, 10), longestWait))
	}
	if sent.count == freeRepeats {
		r.report(object)
	}
	r.last.Add(target, sent)
	return nil
}

// lacks reports whether the API server's answer to a merge patch is known to miss some of that patch.
func lacks(answer client.Object, patch []byte) bool {
	if _, partial := answer.(*metav1.PartialObjectMetadata); partial {
		return false
	}
	stored, err := json.Marshal(answer)
	if err != nil {
		return false
	}
	patch = optimisticLock.ReplaceAll(patch, fmt.Appendf(nil, `"resourceVersion":%q`, answer.GetResourceVersion()))
	wanted, err := jsonpatch.MergePatch(stored, patch)
	return err == nil && !jsonpatch.Equal(stored, wanted)
}
