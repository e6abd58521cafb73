package served

import (
	"context"
	"encoding/json"
	"errors"
	"sync"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/diff"
	"k8s.io/apimachinery/pkg/util/uuid"
)

var errChangedMeanwhile = errors.New("the object has changed since it was read")

// shadow stands in for the API server's writes in a dry run. It logs each one
// and lays it over every later read, which is why none is made twice.
type shadow struct {
	server *server
	log    logr.Logger

	mu    sync.Mutex
	edits map[shadowKey]edit
}

type shadowKey struct {
	resource schema.GroupResource
	key      Key
}

// edit is all that would have been done to the object with one UID.
type edit struct {
	uid     types.UID
	created []byte
	patch   []byte
	deleted bool
}

func newShadow(server *server, log logr.Logger) *shadow {
	return &shadow{server: server, log: log, edits: map[shadowKey]edit{}}
}

func (s *shadow) get(ctx context.Context, resource Resource, key Key) ([]byte, error) {
	raw, err := s.server.get(ctx, resource, key)
	s.mu.Lock()
	made := s.edits[shadowKey{resource.groupResource(), key}]
	s.mu.Unlock()
	if isObjectGone(err) && made.created != nil {
		raw, err = made.created, nil
	}
	if err != nil {
		return nil, err
	}
	if made.deleted && made.uid == identify(raw).UID {
		return nil, apierrors.NewNotFound(resource.groupResource(), key.Name)
	}
	return s.present(resource, raw), nil
}

func (s *shadow) present(resource Resource, raw []byte) []byte {
	made := s.editOf(resource, identify(raw))
	if made.patch == nil {
		return raw
	}
	patched, err := jsonpatch.MergePatch(raw, made.patch)
	if err != nil {
		return raw
	}
	return patched
}

func (s *shadow) create(ctx context.Context, resource Resource, _ string, body []byte) ([]byte, error) {
	key := KeyOf(identify(body))
	if _, err := s.get(ctx, resource, key); err == nil {
		return nil, apierrors.NewAlreadyExists(resource.groupResource(), key.Name)
	} else if !isObjectGone(err) {
		return nil, err
	}
	stamp := Meta{ObjectMeta: metav1.ObjectMeta{UID: uuid.NewUUID(), ResourceVersion: "1", Generation: 1, CreationTimestamp: metav1.Now()}}
	stampJSON, err := json.Marshal(stamp)
	if err != nil {
		return nil, err
	}
	created, err := jsonpatch.MergePatch(body, stampJSON)
	if err != nil {
		return nil, err
	}
	s.record("create", resource, key, edit{uid: stamp.UID, created: created}, nil, body)
	return created, nil
}

func (s *shadow) patch(ctx context.Context, resource Resource, key Key, body []byte, _ ...string) ([]byte, error) {
	before, err := s.get(ctx, resource, key)
	if err != nil {
		return nil, err
	}
	if identify(body).ResourceVersion != identify(before).ResourceVersion {
		return nil, apierrors.NewConflict(resource.groupResource(), key.Name, errChangedMeanwhile)
	}
	after, err := jsonpatch.MergePatch(before, body)
	if err != nil {
		return nil, err
	}
	// The difference, unlike body, names no resourceVersion.
	difference, err := jsonpatch.CreateMergePatch(before, after)
	if err != nil {
		return nil, err
	}
	made := s.editOf(resource, identify(before))
	if made.patch != nil {
		if difference, err = jsonpatch.MergeMergePatches(made.patch, difference); err != nil {
			return nil, err
		}
	}
	made.patch = difference
	s.record("patch", resource, key, made, before, after)
	return after, nil
}

func (s *shadow) delete(ctx context.Context, resource Resource, key Key, uid types.UID) error {
	before, err := s.get(ctx, resource, key)
	if err != nil {
		return err
	}
	if identify(before).UID != uid {
		return apierrors.NewConflict(resource.groupResource(), key.Name, errChangedMeanwhile)
	}
	s.record("delete", resource, key, edit{uid: uid, deleted: true}, before, nil)
	return nil
}

func (s *shadow) editOf(resource Resource, object *Meta) edit {
	s.mu.Lock()
	defer s.mu.Unlock()
	if made := s.edits[shadowKey{resource.groupResource(), KeyOf(object)}]; made.uid == object.UID {
		return made
	}
	return edit{uid: object.UID}
}

func (s *shadow) record(verb string, resource Resource, key Key, made edit, before, after []byte) {
	s.mu.Lock()
	s.edits[shadowKey{resource.groupResource(), key}] = made
	s.mu.Unlock()
	s.log.Info("Dry run: would "+verb, "resource", resource.String(), "namespace", key.Namespace, "name", key.Name,
		"diff", diff.Diff(forDiff(before), forDiff(after)))
}

// forDiff sorts the keys and leaves out the bookkeeping.
func forDiff(raw []byte) map[string]any {
	object := map[string]any{}
	_ = json.Unmarshal(raw, &object) // No bytes is no object.
	if metadata, ok := object["metadata"].(map[string]any); ok {
		delete(metadata, "managedFields")
	}
	return object
}

func identify(raw []byte) *Meta {
	object, _ := decode[*Meta](raw) // The server and our own encoder write valid metadata.
	return object
}
