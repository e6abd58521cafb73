package rules

import (
	"cmp"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
)

// The values of spec.eks.type.
const (
	launchTemplate      = "LaunchTemplate"
	launchConfiguration = "LaunchConfiguration"
)

// setDefaults fills in what instance-manager fills in before it renders, and never saves.
func (g *instanceGroup) setDefaults() {
	crd := &g.Spec.AwsUpgradeStrategy.CRDType
	crd.MaxRetries = cmp.Or(crd.MaxRetries, new(int32(defaultMaxRetries)))
	if !slices.Contains([]string{"allow", "forbid", "replace"}, strings.ToLower(crd.ConcurrencyPolicy)) {
		crd.ConcurrencyPolicy = "forbid"
	}

	eks := g.Spec.EKSSpec
	if eks.Type != launchTemplate && eks.Type != launchConfiguration {
		// The default is a flag of instance-manager's. The status shows what it came to.
		eks.Type = launchTemplate
		if g.Status.ActiveLaunchTemplateName == "" && g.Status.ActiveLaunchConfigurationName != "" {
			eks.Type = launchConfiguration
		}
	}
	configuration := &eks.EKSConfiguration
	if len(configuration.Volumes) == 0 {
		configuration.Volumes = []nodeVolume{{Name: "/dev/xvda", Type: "gp2", Size: 32}}
	}
	for i := range configuration.LifecycleHooks {
		configuration.LifecycleHooks[i].setDefaults()
	}
	if eks.Type == launchConfiguration {
		configuration.MixedInstancesPolicy = nil
	}
	if configuration.MixedInstancesPolicy != nil {
		configuration.MixedInstancesPolicy.setDefaults()
	}
}

func (h *lifecycleHook) setDefaults() {
	h.HeartbeatTimeout = cmp.Or(h.HeartbeatTimeout, 300)
	h.DefaultResult = strings.ToUpper(h.DefaultResult)
	if h.DefaultResult != "CONTINUE" {
		h.DefaultResult = "ABANDON"
	}
	switch strings.ToLower(h.Lifecycle) {
	case "launch":
		h.Lifecycle = "autoscaling:EC2_INSTANCE_LAUNCHING"
	case "terminate":
		h.Lifecycle = "autoscaling:EC2_INSTANCE_TERMINATING"
	}
}

func (m *mixedInstances) setDefaults() {
	strategy := "CapacityOptimized"
	if m.SpotPools != nil {
		strategy = "LowestPrice"
		if *m.SpotPools < 1 || *m.SpotPools > 20 {
			m.SpotPools = nil
		}
	}
	m.Strategy, m.SpotRatio = cmp.Or(m.Strategy, &strategy), cmp.Or(m.SpotRatio, new(intstr.FromInt32(0)))
	for i := range m.InstanceTypes {
		m.InstanceTypes[i].Weight = cmp.Or(m.InstanceTypes[i].Weight, 1)
	}
}
