package rollout

import (
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/types"
)

// maxPlacesBytes is the share of the status that its places may take.
const maxPlacesBytes = 31 << 10

// keepPlaces frees each place whose run is over, or can no longer begin.
//
// A start is a write that fails unless the target still has the resourceVersion
// in its place. So a target with another version and no unfinished run is safe
// to let go, even if a request of a process that has died is still on its way.
func (s *scheduler) keepPlaces() {
	before := s.Rollout.Status.Places
	s.Status.Places = make(map[string]string, len(before))
	for name, version := range before {
		target := s.Fleet.Get(keyOf(name))
		switch {
		case target == nil && !slices.Contains(s.orphans, name):
		case target == nil || target.isRunning():
			s.Status.Places[name] = version
		case target.Version == version:
			s.Status.Places[name] = version
			s.reserved = append(s.reserved, target)
		}
	}
}

// takePlaces gives a place to each run, also to one that began before the status was lost.
func (s *scheduler) takePlaces() {
	for _, target := range s.reserved {
		if !slices.Contains(s.Starts, target) {
			s.Withdrawals = append(s.Withdrawals, target)
		}
	}
	if len(s.Withdrawals) > 0 {
		s.Starts = nil
	}

	room := maxPlacesBytes
	for name, version := range s.Status.Places {
		room -= placeBytes(name, version)
	}
	take := func(target *Target) bool {
		if _, has := s.Status.Places[target.Name()]; has {
			return true
		}
		if room -= placeBytes(target.Name(), target.Version); room < 0 {
			return false
		}
		s.Status.Places[target.Name()] = target.Version
		return true
	}
	for _, target := range s.Fleet.running {
		take(target)
	}
	s.Starts = slices.DeleteFunc(s.Starts, func(target *Target) bool { return !take(target) })
}

func placeBytes(name, version string) int { return len(name) + len(version) + len(`"":"",`) }

// keyOf is the inverse of Target.Name.
func keyOf(name string) types.NamespacedName {
	if namespace, rest, namespaced := strings.Cut(name, "/"); namespaced {
		return types.NamespacedName{Namespace: namespace, Name: rest}
	}
	return types.NamespacedName{Name: name}
}
