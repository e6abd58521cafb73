package rules

import (
	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/pkg/annotation"
)

// Resolution is what the registries said about a tag. It is empty until they have answered.
type Resolution struct {
	Image string
	// Digest is like sha256:0123…, unless there is a Failure.
	Digest, Failure string
}

type comparison int

const (
	sameRelease comparison = iota
	otherRelease
	// unknownRelease is a digest that nobody has checked against the wanted tag.
	unknownRelease
)

// standsFor reports whether the ClusterImageSet holds a digest that was recorded for that image.
func standsFor(imageSet *api.ClusterImageSet, image string) bool {
	return digestOf(imageSet.Spec.ReleaseImage) != "" && digestOf(image) == "" && annotation.ComputedImage.Get(imageSet) == image
}

// compare says whether the ClusterImageSet holds the wanted release. It may ask for a digest to find out.
func (p *planner) compare(imageSet *api.ClusterImageSet, wanted string) comparison {
	held := digestOf(imageSet.Spec.ReleaseImage)
	switch {
	case imageSet.Spec.ReleaseImage == wanted, held != "" && held == digestOf(wanted), standsFor(imageSet, wanted):
		return sameRelease
	case held == "" || digestOf(wanted) != "" || annotation.ComputedImage.Get(imageSet) != "":
		return otherRelease
	case !p.options.ResolveDigests && p.overrulesDigest(wanted) && !p.registered():
		return otherRelease
	}
	resolved, known := p.pin(wanted)
	switch {
	case !known || digestOf(resolved) == "":
		return unknownRelease
	case digestOf(resolved) == held:
		return sameRelease
	}
	return otherRelease
}

// overrulesDigest reports whether the control plane's annotation says exactly what is to be written.
func (p *planner) overrulesDigest(wanted string) bool {
	return annotation.ReleaseImage.Get(p.ControlPlane) != "" && (digestOf(wanted) != "" || !p.options.ResolveDigests)
}

// pin returns the image as it is to be written. That is not known while its digest is awaited.
func (p *planner) pin(image string) (pinned string, known bool) {
	if !p.options.ResolveDigests || digestOf(image) != "" {
		return image, true
	}
	p.Resolve = image
	switch {
	case p.Resolution.Image != image:
		p.Why = "the registry has not yet given the digest of " + image
	case p.Resolution.Failure != "":
		p.report(Failed, "cannot find the digest of %s: %s", image, p.Resolution.Failure)
	default:
		return withDigest(image, p.Resolution.Digest), true
	}
	return "", false
}
