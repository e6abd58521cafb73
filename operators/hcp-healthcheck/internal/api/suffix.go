package api

import (
	"fmt"
	"strings"

	"github.com/spf13/pflag"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation"
)

// Suffix follows a control plane's name in the name of its verdict.
type Suffix string

// SharedSuffix names the ConfigMap that route-monitor-operator keeps its count in.
const SharedSuffix Suffix = "kube-apiserver-rmo-healthcheck"

// AddFlag adds --configmap-suffix.
func (s *Suffix) AddFlag(flags *pflag.FlagSet) {
	flags.StringVar((*string)(s), "configmap-suffix", string(SharedSuffix), "the verdict of control plane NAME is the ConfigMap NAME-SUFFIX")
}

// Validate checks the flag.
func (s Suffix) Validate() error {
	if len(validation.IsDNS1123Subdomain("a-"+string(s))) > 0 {
		return fmt.Errorf("--configmap-suffix %q cannot end a ConfigMap's name: use lower-case letters, digits and dashes", s)
	}
	return nil
}

// VerdictOf returns where a control plane's verdict is.
func (s Suffix) VerdictOf(plane types.NamespacedName) types.NamespacedName {
	plane.Name += "-" + string(s)
	return plane
}

// ControlPlaneOf returns the control plane, if any, whose verdict would be that ConfigMap.
func (s Suffix) ControlPlaneOf(configMap types.NamespacedName) (plane types.NamespacedName, found bool) {
	plane.Namespace = configMap.Namespace
	plane.Name, found = strings.CutSuffix(configMap.Name, "-"+string(s))
	return plane, found
}
