package operator

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/cache"
)

// Shard is the part of the fleet that one release acts on.
type Shard struct {
	// Namespaces are sorted, and all if empty.
	Namespaces []string
	// Labels select objects of the main kind. It is nil for all.
	Labels labels.Selector
}

// HasNamespace reports whether the shard reaches into namespace.
func (s Shard) HasNamespace(namespace string) bool {
	return len(s.Namespaces) == 0 || slices.Contains(s.Namespaces, namespace)
}

// InNamespaces limits a cache to namespaces. With none the result is empty, which means all.
func InNamespaces(namespaces ...string) map[string]cache.Config {
	configs := map[string]cache.Config{}
	for _, namespace := range namespaces {
		configs[namespace] = cache.Config{}
	}
	return configs
}

func newShard(namespaces []string, selector string) (Shard, error) {
	for _, namespace := range namespaces {
		if len(validation.IsDNS1123Label(namespace)) > 0 {
			return Shard{}, fmt.Errorf("--watch-namespace %q is not a namespace name", namespace)
		}
	}
	shard := Shard{Namespaces: slices.Compact(slices.Sorted(slices.Values(namespaces)))}
	parsed, err := labels.Parse(selector)
	if err != nil {
		return Shard{}, fmt.Errorf("--watch-label-selector %q: %w", selector, err)
	}
	if !parsed.Empty() {
		shard.Labels = parsed
	}
	return shard, nil
}

// leaseName is the same for every spelling of a shard, so that two releases
// with the same objects take turns.
func (s Shard) leaseName(operator string) string {
	name := operator + ".fleetops.dev"
	if len(s.Namespaces) == 0 && s.Labels == nil {
		return name
	}
	var terms []string
	if s.Labels != nil {
		requirements, _ := s.Labels.Requirements()
		for _, requirement := range requirements {
			terms = append(terms, fmt.Sprint(requirement.Key(), canonicalOperator(requirement), requirement.Values().List()))
		}
		slices.Sort(terms)
	}
	sum := sha256.Sum256([]byte(strings.Join(s.Namespaces, ",") + "|" + strings.Join(slices.Compact(terms), ",")))
	return fmt.Sprintf("%s-%x", name, sum[:5])
}

func canonicalOperator(requirement labels.Requirement) string {
	switch operator := string(requirement.Operator()); operator {
	case "=", "==":
		return " in "
	case "!=":
		return " notin "
	default:
		return " " + operator + " "
	}
}
