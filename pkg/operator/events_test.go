package operator

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/go-logr/logr"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

func TestAStandingProblemIsSentOncePerCause(t *testing.T) {
	events := &Events{log: logr.Discard(), queue: make(chan *notice, 10), standing: map[types.UID][]Problem{}}
	one, other := corev1.ObjectReference{UID: "1"}, corev1.ObjectReference{UID: "2"}
	a, b := Problem{"Risk", "a"}, Problem{"Risk", "b"}

	events.Standing(one, a)
	events.Standing(one, a)
	events.Standing(one, b, a)
	events.Standing(other, a)
	events.Standing(one)
	events.Standing(one, a)
	events.Forget(one.UID)
	events.Forget(other.UID)

	close(events.queue)
	var sent []string
	for notice := range events.queue {
		sent = append(sent, string(notice.about.UID)+notice.Message)
	}
	require.Equal(t, []string{"1a", "1b", "2a", "1a"}, sent)
	require.Empty(t, events.standing)
}

func TestALongNoteIsCutBetweenCharacters(t *testing.T) {
	note := cut("a"+strings.Repeat("é", maxNoteBytes), maxNoteBytes)
	require.Len(t, note, maxNoteBytes-1)
	require.True(t, utf8.ValidString(note))
}
