package operator

import (
	"cmp"
	"context"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	eventsv1 "k8s.io/api/events/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	eventsclient "k8s.io/client-go/kubernetes/typed/events/v1"
	recordutil "k8s.io/client-go/tools/record/util"
	"k8s.io/client-go/util/retry"
)

const (
	eventBacklog      = 50_000
	eventTimeout      = 10 * time.Second
	eventFlushTimeout = 2 * time.Second
	// The API server's limits.
	maxNoteBytes     = 1024
	maxInstanceBytes = 128
)

// Problem is something that stays wrong with an object until somebody fixes it.
type Problem struct{ Reason, Message string }

// Events sends Kubernetes Events in the background. client-go's recorder would
// merge two with one reason and lose the second message, and drops any past a
// backlog of 1,000.
type Events struct {
	client   eventsclient.EventsV1Interface
	log      logr.Logger
	operator string
	instance string
	dryRun   bool
	queue    chan *notice
	unsent   atomic.Int64

	mu       sync.Mutex
	standing map[types.UID][]Problem
}

type notice struct {
	about     corev1.ObjectReference
	eventType string
	Problem
	at time.Time
}

func newEvents(ctx context.Context, client eventsclient.EventsV1Interface, log logr.Logger, operator string, options options) *Events {
	host, _ := os.Hostname()
	e := &Events{
		client: client, log: log, operator: operator, instance: cut(cmp.Or(host, operator), maxInstanceBytes), dryRun: options.dryRun,
		queue: make(chan *notice, eventBacklog), standing: map[types.UID][]Problem{},
	}
	// With fewer senders than workers, Events would fall behind in a wave.
	for range options.workers {
		go e.sendAll(ctx)
	}
	return e
}

// Normal records something that happened as it should.
func (e *Events) Normal(about corev1.ObjectReference, reason, message string) {
	e.enqueue(about, corev1.EventTypeNormal, Problem{reason, message})
}

// Warning records something that went wrong just now.
func (e *Events) Warning(about corev1.ObjectReference, reason, message string) {
	e.enqueue(about, corev1.EventTypeWarning, Problem{reason, message})
}

// Standing takes all that is wrong with an object now, and warns of what is new.
func (e *Events) Standing(about corev1.ObjectReference, problems ...Problem) {
	e.mu.Lock()
	reported := e.standing[about.UID]
	if len(problems) == 0 {
		delete(e.standing, about.UID)
	} else {
		e.standing[about.UID] = slices.Clone(problems)
	}
	e.mu.Unlock()
	for _, problem := range problems {
		if !slices.Contains(reported, problem) {
			e.enqueue(about, corev1.EventTypeWarning, problem)
		}
	}
}

// Forget drops the standing problems of an object that is gone.
func (e *Events) Forget(uid types.UID) { e.Standing(corev1.ObjectReference{UID: uid}) }

func (e *Events) enqueue(about corev1.ObjectReference, eventType string, what Problem) {
	describe := func(log logr.Logger, headline string) {
		log.Info(headline, "kind", about.Kind, "namespace", about.Namespace, "name", about.Name, "reason", what.Reason, "message", what.Message)
	}
	switch {
	case e.dryRun:
		describe(e.log, "Dry run: would send a "+eventType+" Event")
		return
	case eventType == corev1.EventTypeWarning:
		describe(e.log, "Warning")
	default:
		describe(e.log.V(1), "Event")
	}
	e.unsent.Add(1)
	select {
	case e.queue <- &notice{about, eventType, what, time.Now()}:
	default:
		e.unsent.Add(-1)
		describe(e.log, "Dropped an Event, because too many are waiting")
	}
}

func (e *Events) sendAll(ctx context.Context) {
	for {
		select {
		case <-ctx.Done():
			return
		case next := <-e.queue:
			if err := e.send(ctx, next); err != nil && ctx.Err() == nil {
				e.log.Error(err, "Cannot send an Event", "namespace", next.about.Namespace, "name", next.about.Name, "reason", next.Reason)
			}
			e.unsent.Add(-1)
		}
	}
}

func (e *Events) send(ctx context.Context, next *notice) error {
	event := &eventsv1.Event{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: cmp.Or(next.about.Namespace, metav1.NamespaceDefault),
			Name:      recordutil.GenerateEventName(next.about.Name, next.at.UnixNano()),
		},
		EventTime:           metav1.NewMicroTime(next.at),
		ReportingController: "fleetops.dev/" + e.operator,
		ReportingInstance:   e.instance,
		Action:              "Reconcile",
		Regarding:           next.about,
		Type:                next.eventType,
		Reason:              next.Reason,
		Note:                cut(next.Message, maxNoteBytes),
	}
	mayPass := func(err error) bool {
		return ctx.Err() == nil && !apierrors.IsForbidden(err) && !apierrors.IsInvalid(err)
	}
	return retry.OnError(wait.Backoff{Duration: 200 * time.Millisecond, Factor: 3, Jitter: 0.5, Steps: 6}, mayPass, func() error {
		ctx, cancel := context.WithTimeout(ctx, eventTimeout)
		defer cancel()
		_, err := e.client.Events(event.Namespace).Create(ctx, event, metav1.CreateOptions{})
		namespaceGone := apierrors.IsNotFound(err) || apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause)
		if namespaceGone || apierrors.IsAlreadyExists(err) {
			return nil
		}
		return err
	})
}

// flush gives waiting Events a moment before the process exits.
func (e *Events) flush() {
	_ = wait.PollUntilContextTimeout(context.Background(), 10*time.Millisecond, eventFlushTimeout, true,
		func(context.Context) (bool, error) { return e.unsent.Load() == 0, nil })
}

func cut(text string, maxBytes int) string {
	return strings.ToValidUTF8(text[:min(len(text), maxBytes)], "")
}
