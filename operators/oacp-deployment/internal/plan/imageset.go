package plan

import (
	"cmp"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/version"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
	"fleetops.dev/pkg/served"
)

const (
	ocpRepository = "quay.io/openshift-release-dev/ocp-release"
	okdRepository = "quay.io/okd/scos-release"
)

var releaseArchitectures = map[string]string{"amd64": "x86_64", "arm64": "aarch64"}

// QualifiedName names the set of a ClusterDeployment whose own name is taken.
func QualifiedName(deployment served.Key) string { return deployment.Namespace + "." + deployment.Name }

// Unqualify undoes QualifiedName. A namespace has no dot.
func Unqualify(name string) (deployment served.Key, qualified bool) {
	deployment.Namespace, deployment.Name, qualified = strings.Cut(name, ".")
	return deployment, qualified
}

// Collectable reports whether the operator made the set for that ClusterDeployment, and so deletes it afterwards.
func Collectable(set *api.ImageSet, deployment served.Key) bool {
	if set == nil || api.Deleting(set) || annotation.Adopted.Has(set) {
		return false
	}
	owner, valid := annotation.ImageSetOwner(set)
	return valid && owner == deployment
}

// planImageSet returns the name of the set that the install is to use.
func (p *planner) planImageSet() string {
	slot, found := p.slot()
	image := p.releaseImage()
	if image == "" && !p.frozen() {
		p.invalid("spec.distributionVersion", "it is empty: set it to the release to install")
	}
	if !found || image == "" {
		return slot.Name
	}

	switch set := slot.Set; {
	case set == nil:
		p.create(api.ImageSets, &api.ImageSet{
			TypeMeta:   api.TypeOf(api.ImageSets),
			ObjectMeta: metav1.ObjectMeta{Name: slot.Name, Annotations: p.marks(image)},
			Spec:       api.ImageSetSpec{ReleaseImage: image},
		})
	case !slot.Shared && (p.hasMarked(set) || p.mayAdopt(set)):
		p.updateImageSet(set, image)
	case !p.frozen() && set.Spec.ReleaseImage != image && !p.keepsDigest(set, annotation.ComputedImage.Get(set), image):
		p.report(InstallRisk, "ClusterImageSet %q has image %q, not %q, and is left alone because it is shared or somebody else's: "+
			"edit it, or delete AgentClusterInstall %q to get a set for this cluster alone", set.Name, set.Spec.ReleaseImage, image, p.Install.Name)
	}
	return slot.Name
}

func (p *planner) slot() (slot Slot, found bool) {
	if p.Install != nil {
		if len(p.Slots) > 0 {
			return p.Slots[0], true
		}
		if !p.frozen() {
			p.report(InstallRisk, "AgentClusterInstall %q has no usable spec.imageSetRef, and that cannot change: delete it to have it made anew", p.Install.Name)
		}
		return Slot{}, false
	}

	// A set from an interrupted attempt comes first, even if the shorter name has become free since.
	ours := slices.IndexFunc(p.Slots, func(slot Slot) bool { return !slot.Shared && slot.Set != nil && p.hasMarked(slot.Set) })
	free := slices.IndexFunc(p.Slots, func(slot Slot) bool { return !slot.Shared && slot.Set == nil })
	switch {
	case ours >= 0:
		return p.Slots[ours], true
	case free >= 0:
		return p.Slots[free], true
	}
	p.report(Conflict, "the ClusterImageSet names %q and %q are both taken, by other sets or other AgentClusterInstalls: free one of them",
		p.Deployment.Name, QualifiedName(served.KeyOf(p.Deployment)))
	return Slot{}, false
}

func (p *planner) updateImageSet(set *api.ImageSet, image string) {
	adopting := !p.hasMarked(set)
	if p.frozen() && !adopting {
		return
	}
	before := editable[api.ImageSetSpec]{Metadata: editableMeta{Annotations: set.Annotations}, Spec: set.Spec}
	after := editable[api.ImageSetSpec]{Metadata: editableMeta{Annotations: p.marks(image)}, Spec: set.Spec}
	if adopting || annotation.Adopted.Has(set) {
		after.Metadata.Annotations[string(annotation.Adopted)] = "true"
	}
	// With no record, a digest is taken to be what today's tag was resolved to.
	record := annotation.ComputedImage.Get(set)
	if adopting || record == "" {
		record = image
	}
	if !p.frozen() && !p.keepsDigest(set, record, image) {
		after.Spec.ReleaseImage = image
	}
	patch(p, api.ImageSets, set, before, after)
}

// keepsDigest spares a digest that stands for the computed tag: a disconnected cluster can pull only that.
func (p *planner) keepsDigest(set *api.ImageSet, record, image string) bool {
	return annotation.ReleaseImage.Get(p.ControlPlane) == "" && strings.Contains(set.Spec.ReleaseImage, "@sha256:") && record == image
}

func (p *planner) marks(image string) map[string]string {
	return map[string]string{string(annotation.Owner): served.KeyOf(p.Deployment).String(), string(annotation.ComputedImage): image}
}

// releaseImage is "" if the control plane names no release.
func (in *Inputs) releaseImage() string {
	pinned, repository := annotation.ReleaseImage.Get(in.ControlPlane), annotation.ReleaseRepository.Get(in.ControlPlane)
	switch release := in.ControlPlane.Spec.DistributionVersion; {
	case pinned != "" || release == "":
		return pinned
	case repository == "" && isOKD(release):
		return okdRepository + ":" + release
	default:
		return cmp.Or(repository, ocpRepository) + ":" + release + "-" + in.architecture()
	}
}

func isOKD(release string) bool {
	parsed, err := version.ParseSemantic(release)
	return err == nil && strings.Contains("."+parsed.PreRelease(), ".okd-scos")
}

func (in *Inputs) architecture() string {
	var shared string
	for _, config := range in.BootstrapConfigs {
		own := cmp.Or(releaseArchitectures[config.Spec.CPUArchitecture], config.Spec.CPUArchitecture)
		if own == "" || shared != "" && own != shared {
			return "multi"
		}
		shared = own
	}
	return cmp.Or(shared, "multi")
}
