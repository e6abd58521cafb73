package kube

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"regexp"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-logr/logr"
	authorizationv1 "k8s.io/api/authorization/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/diff"
	"k8s.io/utils/lru"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"
)

// rememberedWrites covers the due writes of the largest shard, in about 10 MiB.
const rememberedWrites = 50_000

// timestamps are left out when writes are compared: one that stays due has the current time in it.
var timestamps = regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z`)

// DryRun returns a client that logs each create, patch and delete once, as a
// diff, and sends none. Unlike client.NewDryRunClient, it needs no right to write.
func DryRun(live client.WithWatch, log logr.Logger) client.WithWatch {
	d := dryRun{live: live, log: log, logged: lru.New(rememberedWrites)}
	return interceptor.NewClient(live, interceptor.Funcs{
		Create: func(ctx context.Context, _ client.WithWatch, object client.Object, options ...client.CreateOption) error {
			if kind, _ := live.GroupVersionKindFor(object); kind.Group == authorizationv1.GroupName {
				return live.Create(ctx, object, options...) // A review stores nothing.
			}
			return d.logOnce(ctx, "create", object, client.Merge)
		},
		Patch: func(ctx context.Context, _ client.WithWatch, object client.Object, patch client.Patch, _ ...client.PatchOption) error {
			return d.logOnce(ctx, "patch", object, patch)
		},
		SubResourcePatch: func(ctx context.Context, _ client.Client, _ string, object client.Object, patch client.Patch, _ ...client.SubResourcePatchOption) error {
			return d.logOnce(ctx, "patch", object, patch)
		},
		Delete: func(ctx context.Context, _ client.WithWatch, object client.Object, _ ...client.DeleteOption) error {
			return d.logOnce(ctx, "delete", object, client.RawPatch(client.Merge.Type(), []byte("null")))
		},
	})
}

type dryRun struct {
	live   client.Client
	log    logr.Logger
	logged *lru.Cache
}

func (d dryRun) logOnce(ctx context.Context, verb string, object client.Object, change client.Patch) error {
	kind, err := d.live.GroupVersionKindFor(object)
	if err != nil {
		return err
	}
	mapping, err := d.live.RESTMapper().RESTMapping(kind.GroupKind(), kind.Version)
	if err != nil {
		return err
	}
	patch, err := change.Data(object)
	if err != nil {
		return err
	}
	key := client.ObjectKeyFromObject(object)
	write := sha256.Sum256(fmt.Append(timestamps.ReplaceAll(patch, nil), verb, kind, key, object.GetUID()))
	if _, logged := d.logged.Get(write); logged {
		return nil
	}

	// The caller's object is trimmed. One that only this dry run has created is not found.
	before := new(unstructured.Unstructured)
	before.SetGroupVersionKind(kind)
	if verb != "create" {
		if err := d.live.Get(ctx, key, before); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	before.SetManagedFields(nil)
	after, err := applyMergePatch(before, patch)
	if err != nil {
		return err
	}
	d.logged.Add(write, nil)
	d.log.Info("Dry run: would "+verb, "resource", mapping.Resource.GroupResource().String(),
		"namespace", key.Namespace, "name", key.Name, "diff", diff.Diff(before.Object, after))
	return nil
}

func applyMergePatch(object *unstructured.Unstructured, patch []byte) (patched map[string]any, err error) {
	data, err := object.MarshalJSON()
	if err == nil {
		data, err = jsonpatch.MergePatch(data, patch)
	}
	if err == nil {
		err = json.Unmarshal(data, &patched)
	}
	return patched, err
}
