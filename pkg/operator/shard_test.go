package operator

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func leaseOf(t *testing.T, namespaces, selector string) string {
	shard, err := newShard(strings.Fields(namespaces), selector)
	require.NoError(t, err)
	return shard.leaseName("op")
}

func TestTheLeaseFollowsTheShardNotItsSpelling(t *testing.T) {
	require.Equal(t, "op.fleetops.dev", leaseOf(t, "", " "))
	require.Equal(t, leaseOf(t, "a b", "x=1,y!=2"), leaseOf(t, "b a b", "y notin (2), x == 1"))

	leases := map[string]bool{}
	for _, shard := range [][2]string{{"", ""}, {"a", ""}, {"b", ""}, {"a b", ""}, {"", "a"}, {"", "!a"}, {"", "a=b"}, {"", "a!=b"}, {"a", "a=b"}} {
		lease := leaseOf(t, shard[0], shard[1])
		require.False(t, leases[lease], "%q shares a Lease", shard)
		leases[lease] = true
	}
}

// A new name would let two versions lead at once during an upgrade.
func TestLeaseNamesAreStable(t *testing.T) {
	require.Equal(t, "op.fleetops.dev-de884dfee2", leaseOf(t, "a b", "shard=red"))
}

func TestBadOptionsNameTheirFlag(t *testing.T) {
	for arg, message := range map[string]string{
		"--workers=0":                    "--workers must be at least 1",
		"--watch-namespace=Team_A":       `--watch-namespace "Team_A" is not a namespace name`,
		"--watch-namespace=a,,b":         `--watch-namespace ""`,
		"--watch-label-selector=a in (b": "--watch-label-selector",
		"--pprof-bind-address=here":      "--pprof-bind-address",
	} {
		command := newCommand(Program{Name: "op", Controller: true})
		command.SetArgs([]string{arg})
		require.ErrorContains(t, command.Execute(), message)
	}
}
