package engine

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/crd-upgrade/internal/api"
	"fleetops.dev/pkg/report"
)

var (
	errConflict = errors.New("conflict")
	errInjected = errors.New("injected")
)

// state is an owner and its resources at one moment. Its map is replaced, never changed.
type state struct {
	owner     Owner
	version   int
	resources map[string]Resource
}

// fakeCluster is an API server for one owner, with a clock.
type fakeCluster struct {
	state
	now    time.Time
	config Config
	uids   int

	// readVersion is the owner's version as the reconcile under way knows it.
	readVersion int
	// steps names each call that has a request behind it.
	steps []string
	// unrenderable, denied and refused make Prepare, Authorize and Create say no.
	unrenderable, denied, refused bool
	// around runs each request, and may fail it before or after it lands.
	around func(request func() error) error
	// saving and creating see each write just before it lands.
	saving   func(*api.Record)
	creating func(api.Record)
}

func revision(version int) Revision {
	return Revision{Value: fmt.Sprintf("lt:%d", version), ID: fmt.Sprintf("lt-%d", version), Versioned: true}
}

// newFakeCluster has a handed-over group at version 1, which nothing has looked at yet.
func newFakeCluster() *fakeCluster {
	return &fakeCluster{
		state: state{
			owner:     Owner{UID: "owner", Managed: true, Revision: revision(1), Nodes: UpToDate, MaxRetries: 3},
			resources: map[string]Resource{},
		},
		now:      time.Date(2026, 3, 1, 12, 0, 0, 0, time.UTC),
		config:   Config{RetryDelay: 10 * time.Second, HistoryLimit: 3},
		around:   func(request func() error) error { return request() },
		saving:   func(*api.Record) {},
		creating: func(api.Record) {},
	}
}

// reconcile drives the engine from what two caches hold.
func (w *fakeCluster) reconcile(owner, resources state) (Result, error) {
	w.readVersion, w.steps = owner.version, nil
	observation := &Observation{Now: w.now, Owner: owner.owner, Resources: resources.sorted(func(r Resource) bool { return !r.Upstream })}
	return Execute(context.Background(), w, observation, w.config)
}

func (s state) sorted(keep func(Resource) bool) (kept []Resource) {
	for _, resource := range s.resources {
		if keep(resource) {
			kept = append(kept, resource)
		}
	}
	slices.SortFunc(kept, newestFirst)
	return kept
}

func (w *fakeCluster) edit(change func(*Owner)) {
	change(&w.owner)
	w.version++
}

// store writes a resource, which goes if nothing holds back its deletion.
func (w *fakeCluster) store(resource Resource) {
	w.uids++
	resource.ResourceVersion = fmt.Sprint(w.uids)
	w.resources = maps.Clone(w.resources)
	w.resources[resource.Name] = resource
	if resource.Deleting && len(resource.Finalizers) == 0 {
		delete(w.resources, resource.Name)
	}
}

func (w *fakeCluster) change(name string, change func(*Resource)) {
	resource := w.resources[name]
	change(&resource)
	w.store(resource)
}

func (w *fakeCluster) request(name string, do func() error) error {
	w.steps = append(w.steps, name)
	return w.around(do)
}

func (w *fakeCluster) ReadOwner(context.Context) (owner Owner, err error) {
	err = w.request("read owner", func() error { owner, w.readVersion = w.owner, w.version; return nil })
	return owner, err
}

func (w *fakeCluster) ReadResource(_ context.Context, ref api.Ref) (found *Resource, err error) {
	err = w.request("read resource", func() error {
		if resource, exists := w.resources[ref.Name]; exists {
			found = &resource
		}
		return nil
	})
	return found, err
}

func (w *fakeCluster) Prepare(context.Context) (Draft, error) {
	if w.unrenderable {
		return Draft{}, Invalid("bad template")
	}
	return Draft{APIVersion: "example.com/v1", Kind: "Roll", Namespace: "ns", Name: "roll"}, nil
}

func (w *fakeCluster) Authorize(context.Context) error {
	if w.denied {
		return Invalid("denied")
	}
	return nil
}

func (w *fakeCluster) ListRelated(_ context.Context, upstream, own bool) (found []Resource, err error) {
	err = w.around(func() error {
		found = w.sorted(func(r Resource) bool { return upstream && r.Upstream || own && r.OwnerUID == w.owner.UID })
		return nil
	})
	return found, err
}

func (w *fakeCluster) Save(_ context.Context, record *api.Record, _ report.Problem) error {
	name := "remove record"
	if record != nil {
		name = string(record.Phase)
	}
	return w.request(name, func() error {
		if w.readVersion != w.version {
			return errConflict
		}
		w.saving(record)
		w.edit(func(owner *Owner) { owner.Record, owner.Stored = record, record != nil })
		w.readVersion = w.version
		return nil
	})
}

func (w *fakeCluster) Create(_ context.Context, record api.Record) (Resource, error) {
	ref := *record.Resource
	err := w.request("create", func() error {
		if _, exists := w.resources[ref.Name]; exists || w.refused {
			return RefusedError{Why: "no", Cause: errConflict}
		}
		w.creating(record)
		ref.UID = types.UID(fmt.Sprint("uid-", w.uids))
		w.store(Resource{Ref: ref, OwnerUID: record.OwnerUID, Run: record.Run, Attempt: record.Attempt, Finalizers: []string{Finalizer}})
		return nil
	})
	return w.resources[ref.Name], err
}

func (w *fakeCluster) Release(_ context.Context, read Resource) error {
	return w.request("release", func() error {
		switch stored, exists := w.resources[read.Name]; {
		case !exists:
		case stored.ResourceVersion != read.ResourceVersion:
			return errConflict
		default:
			w.change(read.Name, func(r *Resource) { r.Finalizers = without(r.Finalizers, Finalizer) })
		}
		return nil
	})
}

func (w *fakeCluster) Delete(_ context.Context, read Resource) error {
	return w.request("delete", func() error {
		if w.resources[read.Name].UID == read.UID {
			w.change(read.Name, func(r *Resource) { r.Deleting = true })
		}
		return nil
	})
}

func without(finalizers []string, dropped string) []string {
	return slices.DeleteFunc(slices.Clone(finalizers), func(name string) bool { return name == dropped })
}
