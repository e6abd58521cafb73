package suite

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

// Population says which units to make.
type Population struct {
	Size int
	Seed uint64
	// Prefix starts each name, and must be unique in the cluster.
	Prefix string
	// Namespaces share the units evenly.
	Namespaces []string
	Labels     map[string]string
}

// Populate makes the units and returns their main objects. No unit's name is a prefix of another's.
func (f Fleet) Populate(t cluster.T, population Population) []cluster.Ref {
	t.Helper()
	mains := make([]cluster.Ref, population.Size)
	cluster.Parallel(t, population.Size, 16, func(t cluster.T, i int) {
		mains[i] = f.Create(t, Unit{
			Name:      fmt.Sprintf("%s-%05d", population.Prefix, i),
			Namespace: population.Namespaces[i%len(population.Namespaces)],
			Labels:    population.Labels,
			Rand:      rand.New(rand.NewPCG(population.Seed, uint64(i))),
		})
	})
	return mains
}

// AwaitRest waits until count units in namespace, or in all for "", are at rest, and returns their Output objects.
func (f Fleet) AwaitRest(t cluster.T, c *cluster.Cluster, namespace string, count int) (outputs []cluster.Object) {
	t.Helper()
	cluster.Eventually(t, func(t cluster.T) {
		outputs = slices.DeleteFunc(c.List(t, f.Output, namespace), func(output cluster.Object) bool { return !f.Rests(output) })
		require.Equal(t, count, len(outputs), "units at rest") //nolint:testifylint // Len would print every object.
	})
	return outputs
}

// Rests says whether an Output object is a unit's, with no request left to make for it.
func (f Fleet) Rests(output cluster.Object) bool {
	if f.AtRest != nil {
		return f.AtRest(output)
	}
	return f.Converged(output)
}

// Exercise changes a converged unit and waits for the operator's answer.
func (f Fleet) Exercise(t cluster.T, c *cluster.Cluster, main cluster.Ref) {
	t.Helper()
	answered := f.Change(t, main)
	cluster.Eventually(t, func(t cluster.T) {
		require.True(t, slices.ContainsFunc(c.List(t, f.Output, main.Namespace), answered), "no answer to the change of %s", main)
	})
}
