package rules

import (
	"cmp"
	"slices"
	"strings"

	hivev1 "github.com/openshift/hive/apis/hive/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/version"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
)

const (
	ocpRepository = "quay.io/openshift-release-dev/ocp-release"
	okdRepository = "quay.io/okd/scos-release"
)

var releaseArchitectures = map[string]string{"amd64": "x86_64", "arm64": "aarch64"}

// QualifiedName names the ClusterImageSet of a ClusterDeployment whose own name is taken.
func QualifiedName(deployment types.NamespacedName) string {
	return deployment.Namespace + "." + deployment.Name
}

// Unqualify undoes QualifiedName. A namespace has no dot.
func Unqualify(name string) (deployment types.NamespacedName, qualified bool) {
	deployment.Namespace, deployment.Name, qualified = strings.Cut(name, ".")
	return deployment, qualified
}

// Collectable reports whether the operator made the ClusterImageSet for that ClusterDeployment, and so deletes it afterwards.
func Collectable(set *api.ClusterImageSet, deployment types.NamespacedName) bool {
	if set == nil || api.Deleting(set) || annotation.Adopted.Has(set) {
		return false
	}
	owner, valid := set.Owner()
	return valid && owner == deployment
}

// planImageSet returns the name of the ClusterImageSet that the AgentClusterInstall is to use.
func (p *planner) planImageSet() string {
	candidate, found := p.candidate()
	image := p.releaseImage()
	if image == "" && !p.frozen() {
		p.invalid("spec.distributionVersion", "it is empty: set it to the release to install")
	}
	if !found || image == "" {
		return candidate.Name
	}

	switch set := candidate.ImageSet; {
	case set == nil:
		p.create(api.ClusterImageSets, &api.ClusterImageSet{ClusterImageSet: hivev1.ClusterImageSet{
			TypeMeta:   api.ClusterImageSets.TypeMeta(),
			ObjectMeta: metav1.ObjectMeta{Name: candidate.Name, Annotations: p.marks(image)},
			Spec:       hivev1.ClusterImageSetSpec{ReleaseImage: image},
		}})
	case !candidate.Shared && (p.hasMarked(set) || p.mayAdopt(set)):
		p.updateImageSet(set, image)
	case !p.frozen() && set.Spec.ReleaseImage != image && !p.keepsDigest(set, annotation.ComputedImage.Get(set), image):
		p.report(InstallRisk, "ClusterImageSet %q has image %q, not %q, and is left alone because it is shared or somebody else's: "+
			"edit it, or delete AgentClusterInstall %q to get a set for this cluster alone", set.Name, set.Spec.ReleaseImage, image, p.AgentClusterInstall.Name)
	}
	return candidate.Name
}

func (p *planner) candidate() (candidate Candidate, found bool) {
	if p.AgentClusterInstall != nil {
		if len(p.Candidates) > 0 {
			return p.Candidates[0], true
		}
		if !p.frozen() {
			p.report(InstallRisk, "AgentClusterInstall %q has no usable spec.imageSetRef, and that cannot change: delete it to have it made anew", p.AgentClusterInstall.Name)
		}
		return Candidate{}, false
	}

	// A ClusterImageSet from an interrupted attempt comes first, even if the shorter name has become free since.
	ours := slices.IndexFunc(p.Candidates, func(candidate Candidate) bool {
		return !candidate.Shared && candidate.ImageSet != nil && p.hasMarked(candidate.ImageSet)
	})
	free := slices.IndexFunc(p.Candidates, func(candidate Candidate) bool { return !candidate.Shared && candidate.ImageSet == nil })
	switch {
	case ours >= 0:
		return p.Candidates[ours], true
	case free >= 0:
		return p.Candidates[free], true
	}
	p.report(Conflict, "the ClusterImageSet names %q and %q are both taken, by other sets or other AgentClusterInstalls: free one of them",
		p.ClusterDeployment.Name, QualifiedName(api.KeyOf(p.ClusterDeployment)))
	return Candidate{}, false
}

func (p *planner) updateImageSet(set *api.ClusterImageSet, image string) {
	adopting := !p.hasMarked(set)
	if p.frozen() && !adopting {
		return
	}
	before := editable[hivev1.ClusterImageSetSpec]{Metadata: editableMeta{Annotations: set.Annotations}, Spec: set.Spec}
	after := editable[hivev1.ClusterImageSetSpec]{Metadata: editableMeta{Annotations: p.marks(image)}, Spec: set.Spec}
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
	patch(p, api.ClusterImageSets, set, before, after)
}

// keepsDigest spares a digest that stands for the computed tag: a disconnected cluster can pull only that.
func (p *planner) keepsDigest(set *api.ClusterImageSet, record, image string) bool {
	return annotation.ReleaseImage.Get(p.ControlPlane) == "" && strings.Contains(set.Spec.ReleaseImage, "@sha256:") && record == image
}

func (p *planner) marks(image string) map[string]string {
	return map[string]string{string(annotation.Owner): api.KeyOf(p.ClusterDeployment).String(), string(annotation.ComputedImage): image}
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
