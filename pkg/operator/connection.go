package operator

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"fleetops.dev/pkg/served"
)

const podNamespaceFile = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"

func addConnectionFlags(flags *pflag.FlagSet) {
	flags.String("kubeconfig", "", "kubeconfig file (default: in-cluster, then $KUBECONFIG, then ~/.kube/config)")
	flags.String("context", "", "kubeconfig context (default: the current one)")
}

// Connect gives a subcommand its API server, and the namespace that kubectl would default to.
func Connect(command *cobra.Command) (api *served.API, namespace string, err error) {
	// A subcommand reports through its error; library logs would only repeat it.
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	config, namespace, err := loadConfig(command)
	if err != nil {
		return nil, "", err
	}
	if err := checkReachable(command.Context(), config); err != nil {
		return nil, "", err
	}
	api, err = served.Dial(command.Context(), config, served.Config{Log: logr.Discard(), FieldManager: command.Root().Name()})
	return api, namespace, err
}

func loadConfig(command *cobra.Command) (config *rest.Config, namespace string, err error) {
	root := command.Root()
	path, context := root.Flag("kubeconfig").Value.String(), root.Flag("context").Value.String()
	config, err = rest.InClusterConfig()
	if err != nil || path != "" || context != "" {
		config, namespace, err = loadKubeconfig(path, context)
	} else {
		var text []byte
		text, err = os.ReadFile(podNamespaceFile)
		namespace = strings.TrimSpace(string(text))
	}
	if err != nil {
		return nil, "", err
	}
	config.UserAgent = root.Name() + "/" + root.Version
	// The API server's priority and fairness is the limit; --workers bounds our share.
	config.QPS = -1
	config.DisableCompression = true
	config.WarningHandlerWithContext = ctrllog.NewKubeAPIWarningLogger(ctrllog.KubeAPIWarningLoggerOptions{Deduplicate: true})
	return config, namespace, nil
}

func loadKubeconfig(path, context string) (*rest.Config, string, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = path
	loader := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: context})
	config, err := loader.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, "", errors.New("no cluster to talk to: run in a pod, or set --kubeconfig or $KUBECONFIG")
	}
	if err != nil {
		return nil, "", fmt.Errorf("loading the kubeconfig: %w", err)
	}
	namespace, _, err := loader.Namespace()
	return config, namespace, err
}
