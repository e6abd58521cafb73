package api

import "k8s.io/apimachinery/pkg/types"

// KubeconfigKey is the key of the kubeconfig in a Cluster's Secret.
const KubeconfigKey = "value"

// KubeconfigSuffix ends the name of that Secret.
const KubeconfigSuffix = "-kubeconfig"

// KubeconfigOf returns the key of a Cluster's kubeconfig Secret.
func KubeconfigOf(cluster types.NamespacedName) types.NamespacedName {
	return types.NamespacedName{Namespace: cluster.Namespace, Name: cluster.Name + KubeconfigSuffix}
}

// AccessProviderName is that of the cluster-inventory-api plugin which reads such a Secret.
const AccessProviderName = "kubeconfig-secretreader"
