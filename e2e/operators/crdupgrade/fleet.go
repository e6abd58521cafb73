package crdupgrade

import (
	"fmt"
	"math/rand/v2"
	"strings"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/suite"
)

// fleet is groups that have had a run, and have a new version due. Each is owed
// three writes: the record Pending, the resource, and the record Running.
func fleet(_ cluster.T, c *cluster.Cluster) suite.Fleet {
	return suite.Fleet{
		Main:   Groups,
		Output: Groups,
		Create: func(t cluster.T, unit suite.Unit) cluster.Ref {
			group := randomGroup(unit.Rand, unit.Name)
			group.State, group.Withheld = "Locked", true
			object := cluster.Parse(t, group.YAML(unit.Namespace))[0]
			object.SetLabels(unit.Labels)
			created := c.CreateObject(t, object)
			record := fmt.Sprintf(`{"ownerUID":%q,"revision":"%s-older:6","run":1,"attempt":1,"phase":"Succeeded","reason":"attempt 1 succeeded"}`, created.GetUID(), unit.Name)
			Owner{created.Ref(), c}.HandOver(t, record)
			return created.Ref()
		},
		Converged: func(group cluster.Object) bool { return RecordOf(group).Phase == "Running" },
		Change: func(t cluster.T, main cluster.Ref) func(cluster.Object) bool {
			Owner{main, c}.Launch(t, 2)
			revision := main.Name + "-lt:2"
			// Under forbid the answer is the reason to wait, and else the next run.
			return func(group cluster.Object) bool {
				record := RecordOf(group)
				return record.Phase == "Running" && (record.Revision == revision || strings.Contains(record.Reason, revision))
			}
		},
	}
}

// randomGroup leaves out the policy replace, which needs a garbage collector.
func randomGroup(random *rand.Rand, name string) Group {
	return Group{
		Name:       name,
		Strategy:   []Strategy{ByRollingUpgrade, ByRollingUpgrade, ByWorkflow}[random.IntN(3)].With(fmt.Sprintf("# change %d", random.Int())),
		Policy:     []string{"forbid", "Forbid", "forbid", "allow", "Allow"}[random.IntN(5)],
		MaxRetries: fmt.Sprint(random.IntN(5) - 1),
	}
}

func manifests(random *rand.Rand, documents int) string {
	const workflow = "apiVersion: argoproj.io/v1alpha1\nkind: Workflow\nspec: {entrypoint: {{ .Source.metadata.name }}, image: {{ .Revision | quote }} }\n"
	var text strings.Builder
	for i := 0; i < documents; i++ {
		name, namespace := fmt.Sprintf("pool-%d", i), fmt.Sprintf("team-%d", random.IntN(20))
		if random.IntN(4) > 0 {
			text.WriteString(randomGroup(random, name).YAML(namespace))
			continue
		}
		text.WriteString(Trigger{Name: name, Template: workflow}.YAML(namespace) + ConfigMap(namespace, name, fmt.Sprintf("ami-%x", random.Uint64())))
		i++
	}
	return text.String()
}
