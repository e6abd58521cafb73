package rules

import (
	"slices"
	"strings"

	hivev1 "github.com/openshift/hive/apis/hive/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
)

// recreateAdvice is the only way to change what assisted-service has already read.
const recreateAdvice = "delete AgentClusterInstall %q to have it made anew, which also deletes or unbinds its Agents, so that the hosts must boot again"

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
func Collectable(imageSet *api.ClusterImageSet, deployment types.NamespacedName) bool {
	if imageSet == nil || api.Deleting(imageSet) || annotation.Adopted.Has(imageSet) {
		return false
	}
	owner, valid := imageSet.Owner()
	return valid && owner == deployment
}

// planImageSet returns the name of the ClusterImageSet that the AgentClusterInstall is to use.
func (p *planner) planImageSet() string {
	candidate, found := p.chooseCandidate()
	existing := candidate.ImageSet
	if existing != nil {
		p.image = existing.Spec.ReleaseImage
	}
	wanted := p.wantedImage(existing)
	field, fault := p.imageFault(wanted)
	if fault != "" && !p.frozen() {
		p.invalid(field, "%s", fault)
	}

	switch {
	case !found || fault != "":
	case existing == nil:
		p.createImageSet(candidate.Name, wanted)
	case !candidate.Shared && (p.hasMarked(existing) || p.mayAdopt(existing)):
		p.updateImageSet(existing, wanted)
	case !p.frozen() && p.compare(existing, wanted) != sameRelease:
		p.report(InstallRisk, "ClusterImageSet %q has image %q, not %q, and is left alone because it is shared or somebody else's: edit it before "+
			"assisted-service reads it, or "+recreateAdvice, existing.Name, existing.Spec.ReleaseImage, wanted, p.AgentClusterInstall.Name)
	}
	return candidate.Name
}

func (p *planner) chooseCandidate() (candidate Candidate, found bool) {
	if p.AgentClusterInstall != nil {
		if len(p.Candidates) > 0 {
			return p.Candidates[0], true
		}
		if !p.frozen() {
			p.report(InstallRisk, "spec.imageSetRef of the AgentClusterInstall is unusable, and cannot change: "+recreateAdvice, p.AgentClusterInstall.Name)
		}
		return Candidate{}, false
	}

	// One from an interrupted attempt comes first, even if the shorter name has become free since.
	ours := slices.IndexFunc(p.Candidates, func(c Candidate) bool { return !c.Shared && c.ImageSet != nil && p.hasMarked(c.ImageSet) })
	free := slices.IndexFunc(p.Candidates, func(c Candidate) bool { return !c.Shared && c.ImageSet == nil })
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

// wantedImage is the control plane's, except that a -multi image of the right release
// is kept: it installs on any machine, and assisted-service may be reading it just now.
func (in *Inputs) wantedImage(existing *api.ClusterImageSet) string {
	multi := in.releaseImage(anyArchitecture)
	if existing != nil {
		refused := in.AgentClusterInstall.SyncError() != "" && !in.registered()
		if existing.Spec.ReleaseImage == multi && !refused || standsFor(existing, multi) {
			return multi
		}
	}
	return in.releaseImage(in.architecture())
}

func (p *planner) createImageSet(name, wanted string) {
	image, known := p.pin(wanted)
	if !known {
		p.lacksImage = true
		return
	}
	p.image = image
	p.create(api.ClusterImageSets, &api.ClusterImageSet{ClusterImageSet: hivev1.ClusterImageSet{
		TypeMeta: api.ClusterImageSets.TypeMeta(),
		ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{
			string(annotation.Owner): api.KeyOf(p.ClusterDeployment).String(), string(annotation.ComputedImage): wanted,
		}},
		Spec: hivev1.ClusterImageSetSpec{ReleaseImage: image},
	}})
}

func (p *planner) updateImageSet(existing *api.ClusterImageSet, wanted string) {
	before := editable[hivev1.ClusterImageSetSpec]{Metadata: editableMeta{Annotations: existing.Annotations}, Spec: existing.Spec}
	after := before
	after.Metadata.Annotations = cloneEntries(existing.Annotations)
	if !p.hasMarked(existing) {
		after.Metadata.Annotations[string(annotation.Owner)] = api.KeyOf(p.ClusterDeployment).String()
		after.Metadata.Annotations[string(annotation.Adopted)] = "true"
	}
	if !p.frozen() {
		if image, isWanted := p.nextImage(existing, wanted); isWanted {
			p.image, after.Spec.ReleaseImage, after.Metadata.Annotations[string(annotation.ComputedImage)] = image, image, wanted
		}
	}
	patch(p, api.ClusterImageSets, existing, before, after)
}

// nextImage returns what the ClusterImageSet is to hold, if that is known to be the wanted release.
func (p *planner) nextImage(existing *api.ClusterImageSet, wanted string) (image string, isWanted bool) {
	held, comparison := existing.Spec.ReleaseImage, p.compare(existing, wanted)
	switch {
	case comparison == unknownRelease && !p.options.ResolveDigests:
		p.report(InstallRisk, "ClusterImageSet %q has the digest %q, and nothing shows that this is %q: check it and put it in the control plane's "+
			"annotation %s, or turn on resolveDigests", existing.Name, held, wanted, annotation.ReleaseImage)
		return "", false
	case comparison == unknownRelease:
		return "", false
	case p.registered() && comparison == otherRelease:
		p.report(InstallRisk, "assisted-service has registered the cluster with %q and will install that, not %q: ask for the former and upgrade later, or "+
			recreateAdvice, held, wanted, p.AgentClusterInstall.Name)
		return "", false
	case p.registered(), comparison == sameRelease && digestOf(held) != "" && !p.overrulesDigest(wanted):
		return held, true
	}
	image, isWanted = p.pin(wanted)
	p.lacksImage = !isWanted && p.AgentClusterInstall == nil
	return image, isWanted
}
