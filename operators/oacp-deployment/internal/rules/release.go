package rules

import (
	"cmp"
	_ "crypto/sha256" // References with a digest parse only if this is linked.
	"strconv"
	"strings"

	"github.com/google/go-containerregistry/pkg/name"
	"k8s.io/apimachinery/pkg/util/version"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
)

const (
	ocpRepository = "quay.io/openshift-release-dev/ocp-release"
	okdRepository = "quay.io/okd/scos-release"

	// anyArchitecture is the suffix of the release that installs on all of them.
	anyArchitecture = "multi"
)

var releaseArchitectures = map[string]string{"": "x86_64", "amd64": "x86_64", "arm64": "aarch64"}

// releaseImage is the image that the control plane asks for, or "" if it names no release.
func (in *Inputs) releaseImage(architecture string) string {
	pinned, repository := annotation.ReleaseImage.Get(in.ControlPlane), annotation.ReleaseRepository.Get(in.ControlPlane)
	release := in.ControlPlane.Spec.DistributionVersion
	switch {
	case pinned != "" || release == "":
		return pinned
	case repository == "" && isOKD(release):
		return okdRepository + ":" + release
	default:
		return cmp.Or(repository, ocpRepository) + ":" + release + "-" + architecture
	}
}

func isOKD(release string) bool {
	parsed, err := version.ParseSemantic(release)
	return err == nil && strings.Contains("."+parsed.PreRelease(), ".okd-scos")
}

// architecture is the one that the control plane and all workers share. It comes
// from their templates, because those exist before assisted-service reads the image.
func (in *Inputs) architecture() string {
	shared := architectureOf(in.ControlPlane.Spec.Bootstrap)
	for _, pool := range in.MachineDeployments {
		if pool.TemplateName() == "" || api.Deleting(pool) {
			continue
		}
		template, hasMachines := in.Templates[pool.TemplateName()], pool.Spec.Replicas == nil || *pool.Spec.Replicas > 0
		if template == nil && hasMachines || template != nil && architectureOf(template.Spec.Template.Spec) != shared {
			return anyArchitecture
		}
	}
	return shared
}

func architectureOf(spec api.BootstrapSpec) string {
	return cmp.Or(releaseArchitectures[spec.CPUArchitecture], spec.CPUArchitecture)
}

// imageFault returns the control plane's field that makes image unusable, and why.
func (in *Inputs) imageFault(image string) (field, fault string) {
	field = "spec.distributionVersion"
	_, badVersion := version.ParseGeneric(in.ControlPlane.Spec.DistributionVersion)
	_, badReference := name.ParseReference(image)
	repository := annotation.ReleaseRepository.Get(in.ControlPlane)
	switch {
	case image == "":
		return field, "it is empty: set it to the release to install"
	case annotation.ReleaseImage.Get(in.ControlPlane) != "":
		field = "annotation " + string(annotation.ReleaseImage)
	case repository != "":
		field += " and annotation " + string(annotation.ReleaseRepository)
	case badVersion != nil:
		return field, strconv.Quote(in.ControlPlane.Spec.DistributionVersion) + " is not a release: write it like 4.19.2"
	}
	if badReference != nil {
		return field, strconv.Quote(image) + " is not an image: it must be REPOSITORY:TAG or REPOSITORY@sha256:DIGEST"
	}
	return "", ""
}

// digestOf returns "" for a tag.
func digestOf(image string) string {
	_, digest, _ := strings.Cut(image, "@")
	return digest
}

// withDigest keeps the repository as it was written, so that the cluster's mirrors still match it.
func withDigest(image, digest string) string {
	if colon := strings.LastIndex(image, ":"); colon > strings.LastIndex(image, "/") {
		image = image[:colon]
	}
	return image + "@" + digest
}
