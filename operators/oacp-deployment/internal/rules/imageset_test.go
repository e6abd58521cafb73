package rules_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/types"

	"fleetops.dev/operators/oacp-deployment/internal/api"
	"fleetops.dev/operators/oacp-deployment/internal/rules"
)

const (
	image    = ".spec.releaseImage"
	mark     = `.metadata.annotations.fleetops\.dev/owner`
	record   = `.metadata.annotations.fleetops\.dev/computed-image`
	adopted  = `.metadata.annotations.fleetops\.dev/adopted`
	setRef   = ".spec.imageSetRef.name"
	digest   = "r.example/release@sha256:0123012301230123012301230123012301230123012301230123012301230123"
	computed = ocp + "4.19.2-x86_64"

	upstreamInstall = `spec: {clusterDeploymentRef: {name: rack}, imageSetRef: {name: rack}}`
	otherInstall    = "AgentClusterInstall/elsewhere/rack"
)

func setMadeAt(day, image string) string {
	return fmt.Sprintf(`{metadata: {creationTimestamp: "%sT00:00:00Z"}, spec: {releaseImage: %q}}`, day, image)
}

func TestTheReleaseImage(t *testing.T) {
	const pin, repository = "fleetops.dev/release-image: ", "cluster.x-k8s.io/release-image-repository-override: "
	asks := func(release, annotations string) edits {
		return edits{controlPlane: fmt.Sprintf(`{metadata: {annotations: {%s}}, spec: {distributionVersion: %q}}`, annotations, release)}
	}
	gives := func(change edits, want string) rule {
		return rule{history: after(change), want: fields{{imageSet, image}: want, {imageSet, record}: want}}
	}
	resolved := edits{imageSet: `spec: {releaseImage: ` + digest + `}`}
	check(t, map[string]rule{
		"pinned wins":                 gives(asks("4.19.2", pin+"p.example/xx:1, "+repository+"r.example/yy"), "p.example/xx:1"),
		"pinned needs no version":     gives(asks("", pin+"p.example/xx:1"), "p.example/xx:1"),
		"repository":                  gives(asks("4.19.2", repository+"r.example/yy"), "r.example/yy:4.19.2-x86_64"),
		"repository for OKD":          gives(asks("4.19.0-okd-scos.3", repository+"r.example/yy"), "r.example/yy:4.19.0-okd-scos.3-x86_64"),
		"empty annotations":           gives(asks("4.19.2", pin+`"", `+repository+`""`), computed),
		"OKD":                         gives(asks("4.19.0-okd-scos.ec.3", ""), "quay.io/okd/scos-release:4.19.0-okd-scos.ec.3"),
		"OKD in a later part":         gives(asks("4.19.0-0.okd-scos-2025", ""), "quay.io/okd/scos-release:4.19.0-0.okd-scos-2025"),
		"not at the start of a part":  gives(asks("4.19.0-x-okd-scos", ""), ocp+"4.19.0-x-okd-scos-x86_64"),
		"build metadata is no tag":    invalid("is not an image", asks("4.19.0+okd-scos", "")),
		"not a version":               invalid(`"latest!" is not a release`, asks("latest!", "")),
		"not a tag":                   invalid("is not an image", asks("latest!", repository+"r.example/yy")),
		"not a digest":                invalid("annotation fleetops.dev/release-image", asks("", pin+"r.example/yy@sha256:0123")),
		"the version is not tidied":   gives(asks("v4.19", ""), ocp+"v4.19-x86_64"),
		"no version":                  {history: after(asks("", "")), outcome: rules.InvalidSpec, problem: "spec.distributionVersion"},
		"a digest is kept":            {history: after(edits{}, resolved), writes: nothing},
		"until the release changes":   {history: after(edits{}, resolved, edits{controlPlane: newRelease}), want: fields{{imageSet, image}: ocp + "4.20.1-x86_64"}},
		"a pin replaces a digest":     {history: after(asks("4.19.2", pin+"p.example/xx:1"), resolved), want: fields{{imageSet, image}: "p.example/xx:1"}},
		"a pinned digest is unpinned": {history: after(asks("4.19.2", pin+digest), asks("4.19.2", pin+"null")), want: fields{{imageSet, image}: computed}},
		"another tag is put back":     {history: after(edits{}, edits{imageSet: `spec: {releaseImage: "xx:1"}`}), want: fields{{imageSet, image}: computed}},
	})
}

func TestTheArchitecture(t *testing.T) {
	const template = "OpenshiftAssistedConfigTemplate/lab/worker"
	pool := func(replicas int) string {
		return fmt.Sprintf(`spec: {clusterName: capi, replicas: %d, template: {spec: {bootstrap: {configRef: {kind: OpenshiftAssistedConfigTemplate, name: worker}}}}}`, replicas)
	}
	machines := func(controlPlanes, workers string) edits {
		return edits{
			controlPlane: fmt.Sprintf(`spec: {openshiftAssistedConfigSpec: {cpuArchitecture: %q}}`, controlPlanes), "MachineDeployment/lab/a": pool(2),
			template: fmt.Sprintf(`spec: {template: {spec: {cpuArchitecture: %q}}}`, workers),
		}
	}
	gives := func(want string, history ...edits) rule {
		return rule{history: history, want: fields{{imageSet, image}: ocp + "4.19.2-" + want}}
	}
	noTemplate := edits{"MachineDeployment/lab/a": pool(2)}
	check(t, map[string]rule{
		"the default":                    gives("x86_64", machines("", "amd64")),
		"arm64":                          gives("aarch64", machines("aarch64", "arm64")),
		"another":                        gives("ppc64le", machines("ppc64le", "ppc64le")),
		"mixed":                          gives("multi", machines("", "arm64")),
		"a missing template":             gives("multi", noTemplate),
		"that no machine needs":          gives("x86_64", edits{"MachineDeployment/lab/a": pool(0)}),
		"multi is not rewritten":         gives("multi", noTemplate, machines("", "")),
		"nor a risk once it is read":     gives("multi", noTemplate, edits{install: registered}, machines("", "")),
		"unless it could not be pulled":  gives("x86_64", noTemplate, machines("", ""), edits{install: refused}, edits{install: `status: null`}),
		"other workers, once it is read": {history: after(edits{}, edits{install: registered}, machines("", "arm64")), outcome: rules.InstallRisk, problem: "4.19.2-multi"},
	})
}

func TestANewInstallGetsASetOfItsOwn(t *testing.T) {
	const theirs = `metadata: {annotations: {fleetops.dev/owner: elsewhere/rack}}`
	qualifies := func(change edits) rule {
		return rule{
			history: after(change), writes: []string{"create " + qualifiedSet, "create " + install},
			want: fields{{install, setRef}: "lab.rack", {qualifiedSet, mark}: "lab/rack"},
		}
	}
	check(t, map[string]rule{
		"the name is free":          {history: after(edits{}), want: fields{{install, setRef}: "rack", {imageSet, mark}: "lab/rack", {imageSet, adopted}: ""}},
		"an unmarked set":           qualifies(edits{imageSet: setMadeAt("2026-02-01", computed)}),
		"a namesake's set":          qualifies(edits{imageSet: theirs}),
		"another install names it":  qualifies(edits{otherInstall: upstreamInstall}),
		"ours, but another uses it": qualifies(edits{imageSet: `metadata: {annotations: {fleetops.dev/owner: lab/rack}}`, otherInstall: upstreamInstall}),
		"both taken":                {history: after(edits{imageSet: theirs, qualifiedSet: `{}`}), outcome: rules.Conflict, problem: `"lab.rack"`},
		"an earlier attempt's set is used": {
			history: after(edits{imageSet: theirs}, edits{imageSet: remove, install: remove}),
			writes:  []string{"create " + install}, want: fields{{install, setRef}: "lab.rack"},
		},
	})
}

func TestAnExistingInstallKeepsItsSet(t *testing.T) {
	const shared = "ClusterImageSet//img4.19"
	const usesShared = `spec: {clusterDeploymentRef: {name: rack}, imageSetRef: {name: img4.19}}`
	leftAlone := func(id string, change edits) rule {
		return rule{history: after(change), outcome: rules.InstallRisk, problem: "left alone", writes: []string{"patch " + install}, want: fields{{id, image}: "xx:1"}}
	}
	check(t, map[string]rule{
		"adoption keeps a digest, but does not vouch for it": {
			history: after(edits{install: upstreamInstall, imageSet: setMadeAt("2026-01-01", digest)}), outcome: rules.InstallRisk, problem: "nothing shows",
			want: fields{{imageSet, image}: digest, {imageSet, mark}: "lab/rack", {imageSet, record}: "", {imageSet, adopted}: "true"},
		},
		"pinning that digest does": {
			history: after(edits{install: `{` + upstreamInstall + `, ` + registered + `}`, imageSet: setMadeAt("2026-01-01", digest)},
				edits{controlPlane: `metadata: {annotations: {fleetops.dev/release-image: "` + digest + `"}}`}),
			want: fields{{imageSet, image}: digest},
		},
		"an adopted set follows, and stays adopted": {
			history: after(edits{install: upstreamInstall, imageSet: setMadeAt("2026-02-01", computed)}, edits{controlPlane: newRelease}),
			want:    fields{{imageSet, image}: ocp + "4.20.1-x86_64", {imageSet, adopted}: "true"},
		},
		"adoption after the start only marks": {
			history: after(edits{install: upstreamInstall, imageSet: setMadeAt("2026-02-01", "xx:1"), deployment: `spec: {installed: true}`}),
			outcome: rules.InstallStarted, want: fields{{imageSet, image}: "xx:1", {imageSet, mark}: "lab/rack", {imageSet, record}: ""},
		},
		"older than the deployment": leftAlone(imageSet, edits{install: upstreamInstall, imageSet: setMadeAt("2025-12-31", "xx:1")}),
		"used elsewhere":            leftAlone(imageSet, edits{install: upstreamInstall, otherInstall: upstreamInstall, imageSet: setMadeAt("2026-02-01", "xx:1")}),
		"of another name":           leftAlone(shared, edits{install: usesShared, shared: setMadeAt("2026-02-01", "xx:1")}),
		"marked by another": leftAlone(imageSet, edits{install: upstreamInstall, imageSet: `{spec: {releaseImage: "xx:1"},
			metadata: {creationTimestamp: "2026-02-01T00:00:00Z", annotations: {fleetops.dev/owner: elsewhere/rack}}}`}),
		"ours, but shared since": {
			history: after(edits{}, edits{otherInstall: upstreamInstall, controlPlane: newRelease}),
			outcome: rules.InstallRisk, problem: "4.20.1", writes: nothing,
		},
		"a foreign set with the right image": {history: after(edits{install: usesShared, shared: setMadeAt("2025-01-01", computed)}), writes: []string{"patch " + install}},
		"a missing set":                      {history: after(edits{install: usesShared}), want: fields{{install, setRef}: "img4.19", {shared, mark}: "lab/rack"}},
		"no ref": {
			history: after(edits{install: `spec: {clusterDeploymentRef: {name: rack}}`}),
			outcome: rules.InstallRisk, problem: "spec.imageSetRef", writes: []string{"patch " + install}, want: fields{{install, ".spec.imageSetRef"}: ""},
		},
	})
}

func TestOnlySetsThatWeCreatedAreCollected(t *testing.T) {
	collectable := func(annotations map[string]string) bool {
		imageSet := new(api.ClusterImageSet)
		imageSet.Annotations = annotations
		return rules.Collectable(imageSet, types.NamespacedName{Namespace: "lab", Name: "rack"})
	}
	require.True(t, collectable(map[string]string{"fleetops.dev/owner": "lab/rack"}))
	require.False(t, collectable(map[string]string{"fleetops.dev/owner": "lab/rack", "fleetops.dev/adopted": "true"}))
	require.False(t, collectable(map[string]string{"fleetops.dev/owner": "elsewhere/rack"}))
	require.False(t, collectable(map[string]string{"fleetops.dev/owner": "rack"}))
	require.False(t, collectable(nil))
}
