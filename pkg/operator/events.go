package operator

import (
	"fmt"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"

	"fleetops.dev/pkg/report"
)

// maxNoteBytes is the API server's limit.
const maxNoteBytes = 1024

// Events records Events, logs the Warnings, and reports a standing problem only once.
type Events struct {
	// recorder is nil in a dry run.
	recorder events.EventRecorder
	scheme   *runtime.Scheme
	log      logr.Logger

	// standing holds the reported problems by objectID.
	standing sync.Map
}

type objectID struct {
	kind string
	key  client.ObjectKey
}

type reported struct {
	uid      types.UID
	problems []report.Problem
}

// Normal records something that happened as it should.
func (e *Events) Normal(object client.Object, reason, message string) {
	e.record(e.log.V(1), object, corev1.EventTypeNormal, reason, message)
}

// Warning records something that went wrong just now.
func (e *Events) Warning(object client.Object, reason, message string) {
	e.record(e.log, object, corev1.EventTypeWarning, reason, message)
}

// Standing takes all that is wrong with an object now, and warns of what is new.
func (e *Events) Standing(object client.Object, problems ...report.Problem) {
	id := objectID{e.kindOf(object), client.ObjectKeyFromObject(object)}
	if len(problems) == 0 {
		e.standing.Delete(id)
		return
	}
	stored, _ := e.standing.Swap(id, reported{object.GetUID(), slices.Clone(problems)})
	before, _ := stored.(reported)
	for _, problem := range problems {
		if before.uid != object.GetUID() || !slices.Contains(before.problems, problem) {
			e.Warning(object, problem.Reason, problem.Message)
		}
	}
}

// Forget drops the standing problems of an object that is gone.
func (e *Events) Forget(kind string, key client.ObjectKey) { e.standing.Delete(objectID{kind, key}) }

func (e *Events) record(log logr.Logger, object client.Object, eventType, reason, message string) {
	headline := eventType + " Event"
	if e.recorder == nil {
		log, headline = e.log, "Dry run: would send a "+headline
	} else {
		// The recorder takes Events with one reason and action for repeats, and would drop the second message.
		action := fmt.Sprintf("Reconcile-%08x", crc32.ChecksumIEEE([]byte(message)))
		e.recorder.Eventf(object, nil, eventType, reason, action, "%s", report.Truncate(report.Printable(message), maxNoteBytes))
	}
	log.Info(headline, "kind", e.kindOf(object), "namespace", object.GetNamespace(), "name", object.GetName(), "reason", reason, "message", message)
}

func (e *Events) kindOf(object client.Object) string {
	kind, _ := apiutil.GVKForObject(object, e.scheme) // The recorder logs a type that is not in the scheme.
	return kind.Kind
}
