package vmcstatus

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"sync"

	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
)

const inventoryModule = "sigs.k8s.io/cluster-inventory-api"

var (
	clusterAPI = []cluster.CRD{cluster.Clusters, cluster.ClusterClasses, cluster.KubeadmControlPlanes}

	// OurCRD is the VMC CRD that the operator would install.
	OurCRD = func() cluster.CRD {
		crd := cluster.ManagedClusters
		crd.File = func(cluster.T) string { return cluster.Path("operators", operator, "internal", "api", "crd.yaml") }
		return crd
	}()

	// ClusterProfiles is SIG Multicluster's CRD as its module has it, which stores the older version.
	ClusterProfiles = cluster.CRD{
		Group: "multicluster.x-k8s.io", Kind: "ClusterProfile", Plural: "clusterprofiles", Versions: []string{"v1alpha2", "v1alpha1"},
		File: func(t cluster.T) string {
			download, err := downloadInventoryModule()
			require.NoError(t, err, "finding %s: %s", inventoryModule, download)
			var module struct{ Dir string }
			require.NoError(t, json.Unmarshal(download, &module))
			return filepath.Join(module.Dir, "config/crd/bases/multicluster.x-k8s.io_clusterprofiles.yaml")
		},
	}
)

var downloadInventoryModule = sync.OnceValues(func() ([]byte, error) {
	command := exec.Command("go", "mod", "download", "-json", inventoryModule)
	command.Dir, command.Env = cluster.Path("e2e"), append(os.Environ(), "GOWORK=off")
	return command.Output()
})
