package rollout

import (
	"context"
	"encoding/json"
	"fmt"
	"strconv"
	"testing"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/yaml"

	"fleetops.dev/operators/crd-upgrade/internal/api"
)

// noon is on a Monday.
var noon = time.Date(2026, 3, 2, 12, 0, 0, 0, time.UTC)

const baseSpec = `
serviceAccountName: upgrader
targets: {apiVersion: example.com/v1, kind: Site}
revision: v2
patch: "spec: {version: {{ .Revision }} }"
doneWhen: target.status.version == revision
`

// fixture is a cluster in which every request succeeds, and every object is judged as the operator would.
type fixture struct {
	Inputs
	t       *testing.T
	version int
	// starts are the names of the targets that the last call of drive has started.
	starts []string
}

// merged lays YAML merge patches over a JSON document.
func merged(t *testing.T, document string, patches ...string) string {
	for _, patch := range patches {
		data, err := yaml.YAMLToJSON([]byte(patch))
		require.NoError(t, err)
		if string(data) != "null" {
			data, err = jsonpatch.MergePatch([]byte(document), data)
			require.NoError(t, err)
			document = string(data)
		}
	}
	return document
}

func newRollout(t *testing.T, spec string) *api.UpgradeRollout {
	var rollout api.UpgradeRollout
	require.NoError(t, json.Unmarshal(fmt.Appendf(nil, `{"metadata":{"namespace":"fleet","name":"sites"},"spec":%s}`, merged(t, "{}", baseSpec, spec)), &rollout))
	return &rollout
}

func newFixture(t *testing.T, spec string) *fixture {
	f := &fixture{t: t, Inputs: Inputs{Now: noon, Rollout: newRollout(t, spec)}}
	var err error
	f.Plan, err = Compile(f.Rollout, 2*time.Minute)
	require.NoError(t, err)
	f.Fleet = NewFleet(f.Plan)
	return f
}

func (f *fixture) observe(text string) *Target {
	return f.Plan.Observe(text, func(string) bool { return true }, f.Rollout.Spec.Revision)
}

func (f *fixture) editSpec(patch string) {
	spec, err := json.Marshal(f.Rollout.Spec)
	require.NoError(f.t, err)
	f.Rollout.Spec = api.RolloutSpec{}
	require.NoError(f.t, json.Unmarshal([]byte(merged(f.t, string(spec), patch)), &f.Rollout.Spec))
	f.Plan, err = Compile(f.Rollout, 2*time.Minute)
	require.NoError(f.t, err)
	f.Fleet = f.Fleet.Replan(f.Plan, func(target *Target) *Target { return f.observe(target.JSON) })
}

func key(name string) types.NamespacedName {
	return types.NamespacedName{Namespace: "fleet", Name: name}
}

func (f *fixture) patched(name string, patches ...string) *Target {
	text := fmt.Sprintf(`{"apiVersion":%q,"kind":%q,"metadata":{"namespace":"fleet","name":%q,"uid":%[3]q},"spec":{"version":"v1"},"status":{"version":"v1","up":true}}`,
		f.Plan.Kind.GroupVersion(), f.Plan.Kind.Kind, name)
	if known := f.Fleet.Get(key(name)); known != nil {
		text = known.JSON
	}
	f.version++
	return f.observe(merged(f.t, text, append(patches, "metadata: {resourceVersion: '"+strconv.Itoa(f.version)+"'}")...))
}

// set creates or patches a target. A new one is up, at v1.
func (f *fixture) set(name string, patches ...string) { f.Fleet.Set(f.patched(name, patches...)) }

func (f *fixture) add(names ...string) {
	for _, name := range names {
		f.set(name)
	}
}

// drive asserts which targets start, and the reason in the status.
func (f *fixture) drive(reason string, starts ...string) api.RolloutStatus {
	f.t.Helper()
	f.starts = nil
	_, err := Drive(f.t.Context(), f, f.Inputs)
	require.NoError(f.t, err)
	require.Equal(f.t, starts, f.starts, f.Rollout.Status.Message)
	require.Equal(f.t, reason, f.Rollout.Status.Reason, f.Rollout.Status.Message)
	return f.Rollout.Status
}

func (f *fixture) wait(period time.Duration) { f.Now = f.Now.Add(period) }

func (f *fixture) Read(_ context.Context, key types.NamespacedName) (*Target, error) {
	return f.Fleet.Get(key), nil
}

func (*fixture) HasResource(context.Context, types.NamespacedName) (bool, error) { return false, nil }

func (f *fixture) Prepare(_ context.Context, target *Target) (Change, error) {
	return f.Plan.ChangeFor(target)
}

func (f *fixture) Write(_ context.Context, target *Target, record Record, patch map[string]any) (*Target, error) {
	if record.Phase == api.Running {
		f.starts = append(f.starts, target.Key.Name)
	}
	change, err := json.Marshal(patch)
	return f.patched(target.Key.Name, string(change), fmt.Sprintf("metadata: {annotations: {%s: %q}}", RecordKey(f.Plan.Key), record)), err
}

func (f *fixture) WriteStatus(_ context.Context, status api.RolloutStatus) error {
	f.Rollout.Status = status
	return nil
}

func (*fixture) Each(count int, do func(int)) {
	for i := range count {
		do(i)
	}
}
