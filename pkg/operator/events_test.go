package operator

import (
	"strings"
	"testing"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/kubernetes/scheme"
	"k8s.io/client-go/tools/events"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"fleetops.dev/pkg/report"
)

func recordedNotes(record func(*Events)) (notes []string) {
	recorder := events.NewFakeRecorder(10)
	record(&Events{recorder: recorder, scheme: scheme.Scheme, log: logr.Discard()})
	close(recorder.Events)
	for event := range recorder.Events {
		notes = append(notes, strings.TrimPrefix(event, "Warning Risk "))
	}
	return notes
}

func configMap(name string, uid types.UID) client.Object {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Name: name, UID: uid}}
}

func TestAStandingProblemIsSentOnceForEachCause(t *testing.T) {
	one, other, successor := configMap("one", "1"), configMap("other", "2"), configMap("one", "3")
	a, b := report.Problem{Reason: "Risk", Message: "a"}, report.Problem{Reason: "Risk", Message: "b"}
	for name, test := range map[string]struct {
		then func(*Events)
		want []string
	}{
		"the same again":       {func(e *Events) { e.Standing(one, a) }, []string{"a"}},
		"one more":             {func(e *Events) { e.Standing(one, b, a) }, []string{"a", "b"}},
		"on another object":    {func(e *Events) { e.Standing(other, a) }, []string{"a", "a"}},
		"on a successor":       {func(e *Events) { e.Standing(successor, a) }, []string{"a", "a"}},
		"after it was mended":  {func(e *Events) { e.Standing(one); e.Standing(one, a) }, []string{"a", "a"}},
		"after it's forgotten": {func(e *Events) { e.Forget("ConfigMap", client.ObjectKey{Name: "one"}); e.Standing(one, a) }, []string{"a", "a"}},
	} {
		require.Equal(t, test.want, recordedNotes(func(e *Events) { e.Standing(one, a); test.then(e) }), name)
	}
}

func TestANoteStaysTextAndFitsTheLimit(t *testing.T) {
	notes := recordedNotes(func(e *Events) {
		e.Warning(configMap("one", "1"), "Risk", "100%d\x1b\n")
		e.Warning(configMap("one", "1"), "Risk", "a"+strings.Repeat("é", maxNoteBytes))
	})
	require.Equal(t, []string{"100%d\uFFFD ", "a" + strings.Repeat("é", maxNoteBytes/2-1)}, notes)
}
