package contention_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/oacp-deployment/internal/contention"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
)

var (
	key   = types.NamespacedName{Namespace: "lab", Name: "rack"}
	start = time.Unix(1_800_000_000, 0)
)

func patch(text string) []rules.Write {
	return []rules.Write{{Verb: rules.Patch, Object: &metav1.ObjectMeta{UID: "install"}, Patch: []byte(text)}}
}

func TestWaitsGrowAndTheMessageStandsUntilPeace(t *testing.T) {
	var tracker contention.Tracker
	restore, now := patch(`{"spec":{"a":1}}`), start
	for range 3 {
		require.Nil(t, tracker.Blocking(key, restore, now))
		tracker.Wrote(key, restore[0], now)
	}
	require.Nil(t, tracker.Blocking(key, patch(`{"spec":{"a":2}}`), now), "a new value is not disputed")
	require.Nil(t, tracker.Blocking(types.NamespacedName{Name: "other"}, restore, now))

	for round, minutes := range []time.Duration{1, 2, 4, 8, 16, 16} {
		dispute := tracker.Blocking(key, restore, now)
		require.Equal(t, minutes*time.Minute, dispute.Wait)
		require.Equal(t, round > 0, dispute.Described)
		if round == 0 {
			tracker.Describe(key, dispute, "rival")
		}
		now = now.Add(dispute.Wait)
		require.Nil(t, tracker.Blocking(key, restore, now))
		tracker.Wrote(key, restore[0], now)
	}

	message, again := tracker.Review(key, now)
	require.Equal(t, "rival", message)
	message, again = tracker.Review(key, now.Add(again))
	require.Empty(t, message)
	require.Zero(t, again)
}

func TestOrdinaryChangesAreNoDispute(t *testing.T) {
	for name, test := range map[string]struct {
		patches []string
		gap     time.Duration
	}{
		"scaling up and down":    {[]string{`{"spec":{"a":1}}`, `{"spec":{"a":2}}`}, time.Second},
		"a group set and unset":  {[]string{`{"spec":{"proxy":{"a":1}}}`, `{"spec":{"proxy":null}}`}, time.Second},
		"a repair now and again": {[]string{`{"spec":{"a":1}}`}, time.Hour},
	} {
		t.Run(name, func(t *testing.T) {
			var tracker contention.Tracker
			for i := range 12 {
				writes, now := patch(test.patches[i%len(test.patches)]), start.Add(time.Duration(i)*test.gap)
				require.Nil(t, tracker.Blocking(key, writes, now))
				tracker.Wrote(key, writes[0], now)
			}
		})
	}
}

func TestTheRivalOwnsTheFieldOrWroteLast(t *testing.T) {
	entry := func(manager, subresource string, second int, fields string) metav1.ManagedFieldsEntry {
		at := metav1.NewTime(start.Add(time.Duration(second) * time.Second))
		return metav1.ManagedFieldsEntry{Manager: manager, Subresource: subresource, Time: &at, FieldsV1: metav1.NewFieldsV1(fields)}
	}
	managers := []metav1.ManagedFieldsEntry{
		entry("upstream", "", 1, `{"f:spec":{".":{},"f:a":{}}}`),
		entry("kubectl", "", 2, `{"f:spec":{"f:b":{}}}`),
		entry("assisted", "status", 3, `{"f:status":{}}`),
		entry("self", "", 4, `{"f:spec":{"f:c":{}}}`),
	}
	require.Equal(t, "upstream", contention.Rival(managers, "self", rules.Field{Path: []string{"spec", "a"}}))
	require.Equal(t, "kubectl", contention.Rival(managers, "self", rules.Field{Path: []string{"spec", "removed"}}))
	require.Empty(t, contention.Rival(managers[2:], "self", rules.Field{Path: []string{"spec", "c"}}))
}
