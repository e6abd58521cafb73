package operator

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/go-logr/logr"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	utilruntime "k8s.io/apimachinery/pkg/util/runtime"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/klog/v2"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/apiutil"
	ctrllog "sigs.k8s.io/controller-runtime/pkg/log"

	"fleetops.dev/pkg/crds"
)

const (
	podNamespaceFile = "/var/run/secrets/kubernetes.io/serviceaccount/namespace"
	// requestTimeout limits every request but a watch.
	requestTimeout = 30 * time.Second
)

func addConnectionFlags(flags *pflag.FlagSet) {
	flags.String("kubeconfig", "", "kubeconfig file (default: in-cluster, then $KUBECONFIG, then ~/.kube/config)")
	flags.String("context", "", "kubeconfig context (default: the current one)")
}

// Connection is a client that asks the API server every time.
type Connection struct {
	client.Client
	Catalog *crds.Catalog
	// Namespace is the one that kubectl would default to.
	Namespace string

	config  *rest.Config
	options client.Options
}

// Connect gives a subcommand its API server.
func Connect(command *cobra.Command, scheme *runtime.Scheme) (*Connection, error) {
	// A subcommand reports through its error; library logs would only repeat it.
	ctrllog.SetLogger(logr.Discard())
	klog.SetLogger(logr.Discard())
	return connect(command, scheme)
}

func connect(command *cobra.Command, scheme *runtime.Scheme) (*Connection, error) {
	config, namespace, err := loadConfig(command)
	if err != nil {
		return nil, err
	}
	if err := checkReachable(command.Context(), config); err != nil {
		return nil, err
	}
	transport, err := rest.TransportFor(config)
	if err != nil {
		return nil, err
	}
	httpClient := &http.Client{Transport: transport, Timeout: requestTimeout}
	discovery, err := apiutil.NewDynamicRESTMapper(config, httpClient)
	if err != nil {
		return nil, err
	}
	crdScheme := runtime.NewScheme()
	utilruntime.Must(apiextensionsv1.AddToScheme(crdScheme))
	crdReader, err := client.New(config, client.Options{HTTPClient: httpClient, Scheme: crdScheme, Mapper: crdMapper()})
	if err != nil {
		return nil, err
	}
	c := &Connection{Catalog: crds.NewCatalog(crdReader, discovery), Namespace: namespace, config: config}
	c.options = client.Options{HTTPClient: httpClient, Scheme: scheme, Mapper: c.Catalog, FieldOwner: command.Root().Name()}
	c.Client, err = client.New(config, c.options)
	return c, err
}

// crdMapper knows only CRDs, which every cluster serves.
func crdMapper() meta.RESTMapper {
	mapper := meta.NewDefaultRESTMapper(nil)
	mapper.Add(crds.Kind, meta.RESTScopeRoot)
	return mapper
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
