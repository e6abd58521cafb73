package rules_test

import (
	"strings"
	"testing"

	"fleetops.dev/operators/oacp-deployment/internal/rules"
)

const (
	listed       = ".spec.manifestsConfigMapRefs[*].name"
	digestMirror = `.data.image-digest-mirror-set\.json`
)

func TestTheRegistryConfigMapMustBeUsable(t *testing.T) {
	check(t, map[string]rule{
		"missing": invalid(`ConfigMap "mirrors": it does not exist`, edits{controlPlane: withMirror, registry: remove}),
		"no name": invalid("imageRegistryRef", edits{controlPlane: `spec: {config: {imageRegistryRef: {}}}`}),
		"no key":  invalid("registries.conf", edits{controlPlane: withMirror, registry: `data: null`}),
		"not PEM": invalid("no PEM certificate", edits{controlPlane: withMirror, registry: `data: {ca-bundle.crt: later}`}),
		"no mirror for the release": {
			history: after(edits{controlPlane: withMirror, registry: strings.Replace(mirrorTo("first.example"), "quay.io", "other.example", 1)}),
			outcome: rules.InstallRisk, problem: "serves the release image",
		},
		"bad TOML": invalid("line 1", edits{controlPlane: withMirror, registry: `data: {registries.conf: "[["}`}),
	})
}

func TestTheManifestsConfigMap(t *testing.T) {
	const listsLegacy = `spec: {clusterDeploymentRef: {name: rack}, imageSetRef: {name: rack}, manifestsConfigMapRefs: [{name: additional-registry-config}]}`
	const neighbour, neighbourListsLegacy = "AgentClusterInstall/lab/neighbour", `spec: {manifestsConfigMapRefs: [{name: additional-registry-config}]}`
	const wanted = `{"kind":"ImageDigestMirrorSet","apiVersion":"config.openshift.io/v1","metadata":{"name":"additional-registry"},` +
		`"spec":{"imageDigestMirrors":[{"source":"quay.io","mirrors":["first.example"]}]}}`
	mirrored := edits{controlPlane: withMirror}
	fromUpstream := edits{controlPlane: withMirror, install: listsLegacy, legacy: `data: {image-digest-mirror-set.json: old, image-config.json: old, theirs.yaml: kept}`}
	check(t, map[string]rule{
		"owned, and listed last without repeats": {
			history: after(edits{controlPlane: `spec: {config: {imageRegistryRef: {name: mirrors}, manifestsConfigMapRefs: [{name: z}, {name: a}, {name: z}]}}`}),
			want: fields{
				{install, listed}: "z a rack-registry-manifests", {manifests, digestMirror}: wanted,
				{manifests, ".metadata.ownerReferences"}: `[{"apiVersion":"hive.openshift.io/v1","kind":"ClusterDeployment","name":"rack","uid":"cd-uid"}]`,
			},
		},
		"somebody else's": {history: after(edits{controlPlane: withMirror, manifests: `{}`}), outcome: rules.Conflict, problem: "rack-registry-manifests"},
		"ours, restored with no owner": {
			history: after(mirrored, edits{manifests: `metadata: {ownerReferences: null}`}), want: fields{{manifests, ".metadata.ownerReferences[*].uid"}: "cd-uid"},
		},
		"drift is undone, and others' labels stay": {
			history: after(mirrored, edits{manifests: `{metadata: {labels: {theirs: kept}}, data: {image-digest-mirror-set.json: "{}", stray.json: "{}"}}`}),
			want:    fields{{manifests, digestMirror}: wanted, {manifests, `.data.stray\.json`}: "", {manifests, ".metadata.labels.theirs"}: "kept"},
		},
		"another spelling stays":   {history: after(mirrored, edits{manifests: `data: {image-digest-mirror-set.json: '  ` + wanted + `'}`}), writes: nothing},
		"unlisted, then deleted":   {history: after(mirrored, edits{controlPlane: noMirror}), writes: []string{"patch " + install, "delete " + manifests}, want: fields{{install, listed}: ""}},
		"not deleted unless owned": {history: after(mirrored, edits{controlPlane: noMirror, manifests: `metadata: {ownerReferences: null}`}), writes: []string{"patch " + install}},
		"not deleted while listed": {
			history: after(mirrored, edits{controlPlane: `spec: {config: {imageRegistryRef: null, manifestsConfigMapRefs: [{name: rack-registry-manifests}]}}`}),
			writes:  nothing,
		},
		"the old name is kept current": {history: after(fromUpstream), want: fields{
			{install, listed}: "additional-registry-config", {legacy, digestMirror}: wanted,
			{legacy, `.data.image-config\.json`}: "", {legacy, `.data.theirs\.yaml`}: "kept", {legacy, ".metadata.ownerReferences"}: "",
		}},
		"also beside another namespace's user": {history: after(fromUpstream, edits{otherInstall + "2": neighbourListsLegacy}), writes: nothing},
		"a shared old name is left": {
			history: after(fromUpstream, edits{neighbour: neighbourListsLegacy, registry: mirrorTo("second.example")}),
			writes:  []string{"create " + manifests, "patch " + install}, want: fields{{install, listed}: "rack-registry-manifests"},
		},
		"upstream's ConfigMap is never deleted": {history: after(fromUpstream, edits{controlPlane: noMirror}), writes: []string{"patch " + install}},
		"one that we recreated is": {
			history: after(fromUpstream, edits{legacy: remove}, edits{controlPlane: noMirror}),
			writes:  []string{"patch " + install, "delete " + legacy},
		},
		"unless a neighbour lists it": {
			history: after(fromUpstream, edits{legacy: remove}, edits{controlPlane: noMirror, neighbour: neighbourListsLegacy}),
			writes:  []string{"patch " + install},
		},
		"a new install does not take the old name from the control plane's list": {
			history: after(edits{controlPlane: `spec: {config: {imageRegistryRef: {name: mirrors}, manifestsConfigMapRefs: [{name: additional-registry-config}]}}`}),
			want:    fields{{install, listed}: "additional-registry-config rack-registry-manifests"},
		},
	})
}
