package served

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/tools/cache"
)

// Whatever the order in which answers and watch events arrive, an object never
// goes back to an older version, and the store ends as the server did.
func TestStoreNeverGoesBackAndEndsTrue(t *testing.T) {
	type event struct {
		item    *item
		deleted bool
	}
	for seed := range uint64(500) {
		random := rand.New(rand.NewPCG(seed, 0))
		s := newStore(cache.Indexers{})
		s.replace("", nil, "1")
		newest := map[Key]int{}
		s.subscribe(func(c change) {
			if c.new != nil {
				version, _ := strconv.Atoi(c.new.object.GetResourceVersion())
				require.Greater(t, version, newest[KeyOf(c.new.object)], "seed %d", seed)
				newest[KeyOf(c.new.object)] = version
			}
		})

		server, version := map[Key]*item{}, 1
		var events []event
		var answers []*item
		deliver := func() {
			s.observe("", events[0].item, events[0].deleted)
			events = events[1:]
		}
		for range 60 {
			switch roll := random.IntN(10); {
			case roll < 4:
				version++
				written := &item{object: &Meta{metav1.ObjectMeta{Namespace: "n", Name: strconv.Itoa(random.IntN(3)), ResourceVersion: strconv.Itoa(version)}}}
				key := KeyOf(written.object)
				deleted := server[key] != nil && roll == 0
				events = append(events, event{written, deleted})
				if server[key] = written; deleted {
					delete(server, key)
				} else {
					answers = append(answers, written)
				}
			case roll < 7 && len(events) > 0:
				deliver()
			case roll < 9 && len(answers) > 0:
				s.offer(answers[random.IntN(len(answers))])
			case roll == 9:
				var listed []*item
				for _, stored := range server {
					listed = append(listed, stored)
				}
				s.replace("", listed, strconv.Itoa(version))
				events = nil
			}
		}
		for len(events) > 0 {
			deliver()
		}

		require.Len(t, s.items.List(), len(server), "seed %d", seed)
		for key, stored := range server {
			require.Same(t, stored, s.get(key), "seed %d", seed)
		}
		require.Empty(t, s.early, "seed %d", seed)
	}
}
