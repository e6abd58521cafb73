package doctor

import (
	"testing"

	"github.com/stretchr/testify/assert"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

func TestWhoMayWriteAtOnce(t *testing.T) {
	release := func(leaseNamespace, lease string, shard Scope) Release {
		return Release{Settings: Settings{Shard: shard, Lease: client.ObjectKey{Namespace: leaseNamespace, Name: lease}}}
	}
	east, west := Scope{Labels: labels.Set{"shard": "east"}.AsSelector()}, Scope{Labels: labels.Set{"shard": "west"}.AsSelector()}
	object := &metav1.ObjectMeta{Namespace: "lab", Labels: labels.Set{"shard": "east"}}
	for name, test := range map[string]struct {
		releases []Release
		writers  int
	}{
		"selectors that exclude each other": {[]Release{release("a", "east", east), release("a", "west", west)}, 1},
		"another label":                     {[]Release{release("a", "west", west)}, 0},
		"another namespace":                 {[]Release{release("a", "x", Scope{Namespaces: []string{"edge"}, Labels: east.Labels})}, 0},
		"a shard beside a whole release":    {[]Release{release("a", "east", east), release("a", "all", Scope{})}, 2},
		"one Lease":                         {[]Release{release("a", "east", east), release("a", "east", east)}, 1},
		"Leases in two namespaces":          {[]Release{release("a", "east", east), release("b", "east", east)}, 2},
		"no leader election":                {[]Release{release("a", "", east), release("a", "", east)}, 2},
	} {
		assert.Len(t, writersOf(object, test.releases), test.writers, name)
	}
}

func TestRulesAreDescribedByNamespace(t *testing.T) {
	rights := Expand(map[string][]rbacv1.PolicyRule{
		"":    {{APIGroups: []string{"batch"}, Resources: []string{"jobs", "jobs/status"}, Verbs: []string{"get", "patch"}}},
		"lab": {{APIGroups: []string{""}, Resources: []string{"secrets"}, ResourceNames: []string{"tls"}, Verbs: []string{"get"}}},
	})
	assert.Len(t, rights, 5)
	assert.Equal(t, []string{
		"get, patch jobs.batch; get, patch jobs.batch/status across the cluster", `get secrets named "tls" in namespace lab`,
	}, Describe(rights))
}

func TestOnlyTheFirstNamesAreShown(t *testing.T) {
	assert.Equal(t, "a, b, c, d, e", Names{"a", "b", "c", "d", "e"}.String())
	assert.Equal(t, "a, b, c, d, e and 2 more", Names{"a", "b", "c", "d", "e", "f", "g"}.String())
}
