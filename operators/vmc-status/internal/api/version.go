package api

import (
	"regexp"
	"slices"

	"k8s.io/apimachinery/pkg/util/version"
)

// versionPattern allows the spellings that providers use: v1.33.6, 1.33.5-gke.100, v1.30.4+rke2r1 and v1.29.
var versionPattern = regexp.MustCompile(`^v?(\d{1,4})\.\d{1,4}(\.\d{1,6})?([-+][-+.\w]{1,100})?$`)

// FirstKubernetesVersion returns the first candidate that is a version of Kubernetes, or "".
func FirstKubernetesVersion(candidates ...string) string { return firstVersion(candidates, true) }

// firstVersion tells Kubernetes' versions from a distribution's by their major version, which is 1.
func firstVersion(candidates []string, ofKubernetes bool) string {
	for _, candidate := range candidates {
		if match := versionPattern.FindStringSubmatch(candidate); match != nil && (match[1] == "1") == ofKubernetes {
			return candidate
		}
	}
	return ""
}

// IsOlder compares the numbers that both versions have, so v1.29.3 is neither older nor newer
// than v1.29. It is false if either is no version.
func IsOlder(text, than string) bool {
	if text == than || text == "" || than == "" {
		return false
	}
	a, errA := version.ParseGeneric(text)
	b, errB := version.ParseGeneric(than)
	if errA != nil || errB != nil {
		return false
	}
	shared := min(len(a.Components()), len(b.Components()))
	return slices.Compare(a.Components()[:shared], b.Components()[:shared]) < 0
}
