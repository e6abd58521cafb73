package cluster

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
)

// freshNamespaces are those of a new cluster. The last is kind's.
var freshNamespaces = []string{metav1.NamespaceDefault, corev1.NamespaceNodeLease, metav1.NamespacePublic, metav1.NamespaceSystem, "local-path-storage"}

// ConnectThrowaway returns the cluster that $KUBECONFIG names, and fails if that
// cluster is in use. A relative path starts at the repository's root. The
// methods that restart the control plane do not work on the result.
func ConnectThrowaway(t T) *Cluster {
	t.Helper()
	silenceLibraries()
	path := os.Getenv("KUBECONFIG")
	if len(filepath.SplitList(path)) != 1 {
		t.Errorf("KUBECONFIG is %q. Set it to the one kubeconfig file of a throwaway cluster.", path)
		t.FailNow()
	}
	if !filepath.IsAbs(path) {
		path = Path(path)
	}
	kubeconfig, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: path}).Load()
	require.NoError(t, err, "KUBECONFIG")

	// Helm and kubectl get a copy, so that switching contexts during the run cannot send them elsewhere.
	c := &Cluster{dir: TempDir(t)}
	c.Kubeconfig = filepath.Join(c.dir, "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(*kubeconfig, c.Kubeconfig))
	c.Config, err = clientcmd.NewDefaultClientConfig(*kubeconfig, nil).ClientConfig()
	require.NoError(t, err, "KUBECONFIG")
	c.Config.QPS, c.Config.WarningHandler = -1, rest.NoWarnings{}
	c.Clientset = kubernetes.NewForConfigOrDie(c.Config)
	c.Dynamic = dynamic.NewForConfigOrDie(c.Config)

	namespaces, err := c.Clientset.CoreV1().Namespaces().List(t.Context(), metav1.ListOptions{})
	require.NoError(t, err, "listing the namespaces of %s", c.Config.Host)
	if err := checkFresh(namespaces.Items); err != nil {
		t.Errorf("Refusing the cluster at %s: %v. Nothing was written. Set KUBECONFIG to a new, throwaway cluster.", c.Config.Host, err)
		t.FailNow()
	}
	return c
}

func checkFresh(namespaces []corev1.Namespace) error {
	var others []string
	for _, namespace := range namespaces {
		if !slices.Contains(freshNamespaces, namespace.Name) {
			others = append(others, namespace.Name)
		}
	}
	const named = 5
	if len(others) > named {
		others = append(others[:named], fmt.Sprintf("and %d more", len(others)-named))
	}
	if len(others) > 0 {
		return fmt.Errorf("it has namespaces that a fresh install does not (%s)", strings.Join(others, ", "))
	}
	return nil
}
