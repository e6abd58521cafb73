package fault

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/proxy"
	"fleetops.dev/e2e/suite"
)

// Outcome is how a run ended.
type Outcome struct {
	// State is the compared objects, with what differs from run to run masked.
	State string
	// Counts are the successful creates and deletes, by verb and resource.
	Counts map[string]int
	// Struck says that the fault happened: a run can end before its Nth request.
	Struck bool

	requests []proxy.Request
	steps    []suite.Step
	// startRequests is set in a clean run: how many of the requests came before the first step.
	startRequests int
	// watches is set in a clean run: the counts before the first step, and after each.
	watches []map[string]proxy.WatchCounts
	objects []cluster.Ref
}

// made returns how many of the run's requests count.
func (o Outcome) made(counts func(proxy.Request) bool) (n int) {
	for _, request := range o.requests {
		if counts(request) {
			n++
		}
	}
	return n
}

var masks = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	{regexp.MustCompile(`(?s)-----BEGIN CERTIFICATE-----.*?-----END CERTIFICATE-----`), "CERTIFICATE"},
	{regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}`), "UID"},
	{regexp.MustCompile(`\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)`), "TIME"},
	{regexp.MustCompile(`\.fleetops\.dev-[0-9a-f]{10}\b`), ".LEASE"},
	{regexp.MustCompile(`\b[0-9a-f]{8}([0-9a-f]{8})*\b`), "HASH"},
	{regexp.MustCompile(`(127(\.\d+){3}|localhost)(:\d+)?`), "LOOPBACK"},
	{regexp.MustCompile(`"port":\d{5}`), `"port":"PORT"`},
}

func mask(text, namespace string) string {
	text = strings.ReplaceAll(text, namespace, "NAMESPACE")
	for _, mask := range masks {
		text = mask.pattern.ReplaceAllString(text, mask.replacement)
	}
	return text
}

// list returns the run's own objects of a kind.
func (r *run) list(kind cluster.Kind) []cluster.Object {
	return slices.DeleteFunc(r.Cluster.List(r.t, kind, r.namespace), func(object cluster.Object) bool {
		return object.GetNamespace() == "" && !strings.Contains(object.GetName(), r.namespace)
	})
}

func (r *run) outcome() Outcome {
	var objects []string
	var refs []cluster.Ref
	for _, kind := range r.Scenario.Compared {
		for _, object := range r.list(kind) {
			refs = append(refs, object.Ref())
			// These count writes and name writers; they are not state.
			object.SetManagedFields(nil)
			object.SetResourceVersion("")
			object.SetGeneration(0)
			// Some faults need leader election, which the clean run lacks.
			unstructured.RemoveNestedField(object.Object, "metadata", "annotations", "fleetops.dev/leaseless")
			text, err := object.MarshalJSON()
			require.NoError(r.t, err)
			readable, err := yaml.JSONToYAML([]byte(mask(string(text), r.namespace)))
			require.NoError(r.t, err)
			objects = append(objects, string(readable))
		}
	}
	slices.Sort(objects)
	return Outcome{
		State: strings.Join(objects, "---\n"), Counts: count(slices.Concat(r.earlierWrites, r.proxy.Writes())),
		requests: r.proxy.Requests(), startRequests: r.startRequests, steps: r.steps, watches: r.watches, objects: refs,
	}
}

func count(writes []proxy.Request) map[string]int {
	counts := map[string]int{}
	deleted := map[string]bool{}
	for _, write := range writes {
		if !write.Succeeded() || write.Verb != "create" && write.Verb != "delete" {
			continue
		}
		if write.Verb == "delete" {
			// An object that a finalizer holds can be deleted twice. The body has its UID.
			object := write.URI + string(write.Body)
			if deleted[object] {
				continue
			}
			deleted[object] = true
		}
		counts[write.Verb+" "+write.Resource]++
	}
	return counts
}

// Judge returns how a faulty run differs from the clean one, or nil.
func (f Fault) Judge(clean, faulty Outcome) error {
	var differences []error
	if diff := cmp.Diff(clean.State, faulty.State); diff != "" && !f.hidesStates {
		differences = append(differences, fmt.Errorf("the end state differs (-clean +faulty):\n%s", diff))
	}
	all := maps.Clone(clean.Counts)
	maps.Copy(all, faulty.Counts)
	for _, write := range slices.Sorted(maps.Keys(all)) {
		want, got := clean.Counts[write], faulty.Counts[write]
		if got > want || got < want && !f.hidesStates && !f.Alone {
			differences = append(differences, fmt.Errorf("%s: %d times, but %d in the clean run", write, got, want))
		}
	}
	return errors.Join(differences...)
}
