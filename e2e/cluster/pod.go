package cluster

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/stretchr/testify/require"
	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// pod does a kubelet's work for one container, changing only addresses and paths.
type pod struct {
	cluster         *Cluster
	namespace, name string
	spec            corev1.PodSpec
	dir             string
}

func (p pod) container() corev1.Container { return p.spec.Containers[0] }

func (p pod) env(t T) (env []string) {
	t.Helper()
	for _, variable := range p.container().Env {
		value, from := variable.Value, variable.ValueFrom
		switch {
		case from == nil:
		case from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.namespace":
			value = p.namespace
		case from.FieldRef != nil && from.FieldRef.FieldPath == "metadata.name":
			value = p.name
		case from.ResourceFieldRef != nil && from.ResourceFieldRef.Resource == "limits.memory":
			value = strconv.FormatInt(new(p.container().Resources.Limits[corev1.ResourceMemory]).Value(), 10)
		default:
			require.FailNow(t, "the harness cannot fill in "+variable.Name)
		}
		env = append(env, variable.Name+"="+value)
	}
	return env
}

// args returns the container's arguments, and the new address of each listener
// by the first word of its flag: health, metrics, webhook or pprof.
func (p pod) args(t T, env, extra []string) (args []string, addresses map[string]string) {
	t.Helper()
	replacements := []string{"$$", "$"}
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		replacements = append(replacements, "$("+name+")", value)
	}
	for _, mount := range p.container().VolumeMounts {
		replacements = append(replacements, "="+mount.MountPath, "="+filepath.Join(p.dir, mount.Name))
	}
	expand := strings.NewReplacer(replacements...)

	addresses = map[string]string{}
	for _, arg := range append(p.container().Args, extra...) {
		if flag, value, _ := strings.Cut(arg, "="); strings.HasSuffix(flag, "-bind-address") && value != "0" {
			listener, _, _ := strings.Cut(strings.TrimPrefix(flag, "--"), "-")
			addresses[listener] = FreeAddress(t)
			arg = flag + "=" + addresses[listener]
		}
		args = append(args, expand.Replace(arg))
	}
	return args, addresses
}

// kubeconfig writes one with the ServiceAccount's token, in place of the in-cluster files.
func (p pod) kubeconfig(t T, server string, ca []byte) string {
	t.Helper()
	path := filepath.Join(p.dir, "kubeconfig")
	require.NoError(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"local": {Server: server, CertificateAuthorityData: ca}},
		AuthInfos:      map[string]*clientcmdapi.AuthInfo{"pod": {Token: p.cluster.Token(t, p.namespace, p.spec.ServiceAccountName)}},
		Contexts:       map[string]*clientcmdapi.Context{"pod": {Cluster: "local", AuthInfo: "pod", Namespace: p.namespace}},
		CurrentContext: "pod",
	}, path))
	return path
}

// Token returns a token of a ServiceAccount.
func (c *Cluster) Token(t T, namespace, serviceAccount string) string {
	t.Helper()
	request := &authenticationv1.TokenRequest{Spec: authenticationv1.TokenRequestSpec{ExpirationSeconds: new(int64(30 * 24 * time.Hour / time.Second))}}
	token, err := c.Clientset.CoreV1().ServiceAccounts(namespace).CreateToken(t.Context(), serviceAccount, request, metav1.CreateOptions{})
	require.NoError(t, err)
	return token.Status.Token
}

// Config returns a client configuration with the rights of the release's ServiceAccount.
func (r *Release) Config(t T) *rest.Config {
	t.Helper()
	config := rest.AnonymousClientConfig(r.cluster.Config)
	config.BearerToken = r.cluster.Token(t, r.Namespace, r.Deployment(t).Spec.Template.Spec.ServiceAccountName)
	return config
}

// project writes the pod's Secret and ConfigMap volumes as files, where they differ.
func (p pod) project(ctx context.Context) error {
	for _, volume := range p.spec.Volumes {
		files, err := p.filesOf(ctx, volume)
		if err != nil {
			return fmt.Errorf("volume %s: %w", volume.Name, err)
		}
		dir := filepath.Join(p.dir, volume.Name)
		if err := os.MkdirAll(dir, 0o700); err != nil {
			return err
		}
		for name, content := range files {
			path := filepath.Join(dir, name)
			if current, err := os.ReadFile(path); err == nil && string(current) == string(content) {
				continue
			}
			if err := os.WriteFile(path+".new", content, 0o600); err != nil {
				return err
			}
			if err := os.Rename(path+".new", path); err != nil {
				return err
			}
		}
	}
	return nil
}

func (p pod) filesOf(ctx context.Context, volume corev1.Volume) (map[string][]byte, error) {
	core := p.cluster.Clientset.CoreV1()
	switch {
	case volume.Secret != nil:
		secret, err := core.Secrets(p.namespace).Get(ctx, volume.Secret.SecretName, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		return secret.Data, nil
	case volume.ConfigMap != nil:
		configMap, err := core.ConfigMaps(p.namespace).Get(ctx, volume.ConfigMap.Name, metav1.GetOptions{})
		if err != nil {
			return nil, err
		}
		files := map[string][]byte{}
		for name, text := range configMap.Data {
			files[name] = []byte(text)
		}
		return files, nil
	default:
		return nil, nil
	}
}
