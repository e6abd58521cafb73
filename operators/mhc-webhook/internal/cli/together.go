package cli

import (
	"fmt"
	"path/filepath"
	"strings"

	"fleetops.dev/operators/mhc-webhook/internal/api"
	"fleetops.dev/operators/mhc-webhook/internal/rules"
)

// seen holds the first check with each name and each selector, among those that are applied together.
type seen struct {
	names     map[nameKey]place
	selectors map[selectorKey]string
}

type (
	nameKey     struct{ group, namespace, name string }
	selectorKey struct{ group, namespace, cluster, identity string }
	place       struct {
		file string
		line int
	}
)

func newSeen() seen { return seen{map[nameKey]place{}, map[selectorKey]string{}} }

// group is the same for checks that are applied together. A provider keeps its
// flavours side by side, and clusterctl takes one of those templates at a time.
func (s *subject) group() string {
	if strings.HasPrefix(filepath.Base(s.File), "cluster-template") || variable.MatchString(s.identity.Name) {
		return s.File
	}
	return s.Group
}

func (s *subject) checkName() {
	key := nameKey{s.group(), s.identity.Namespace, s.identity.Name}
	first, repeated := s.seen.names[key]
	if !repeated || key.name == "" {
		s.seen.names[key] = place{s.File, s.Line}
		return
	}
	level := s.policy.Levels.Of(rules.NameRepeated)
	if level == rules.Deny && first.file != s.File {
		level = rules.Warn // The two files may be meant for different clusters.
	}
	detail := fmt.Sprintf("is also the name of the MachineHealthCheck at %s:%d, which this one would replace; rename one", first.file, first.line)
	s.add(rules.Finding{Rule: rules.NameRepeated, Level: level, Field: "metadata.name", Detail: detail})
}

// related is a rules.Lookup.
func (s *subject) related(check *api.Check, scope api.Scope) rules.Related {
	if s.selectorUnreadable {
		return rules.Related{}
	}
	key := selectorKey{s.group(), check.Namespace, check.ClusterName, scope.Identity}
	first, repeated := s.seen.selectors[key]
	if !repeated {
		s.seen.selectors[key] = check.Name
	}
	if !repeated || first == check.Name && first != "" {
		return rules.Related{}
	}
	return rules.Related{Overlaps: []rules.Overlap{{Name: first, EqualSelector: true}}, Detailed: true}
}
