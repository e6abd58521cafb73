package rules_test

import (
	"strings"
	"testing"

	"fleetops.dev/operators/oacp-deployment/internal/rules"
)

var (
	sumOfOld = "sha256:" + strings.Repeat("a", 64)
	sumOfNew = "sha256:" + strings.Repeat("b", 64)
	pinned   = func(sum string) string { return strings.TrimSuffix(ocp, ":") + "@" + sum }
)

func TestTheImageIsFixedOnceItIsRegistered(t *testing.T) {
	kept := func(status string) rule {
		return rule{
			history: after(edits{}, edits{install: status, controlPlane: newRelease}),
			outcome: rules.InstallRisk, problem: "deletes or unbinds its Agents", writes: nothing,
		}
	}
	check(t, map[string]rule{
		"by its state":     kept(registered),
		"by its condition": kept(`status: {conditions: [{type: SpecSynced, status: "True"}]}`),
		"the rest follows": {history: after(edits{}, edits{install: registered, controlPlane: `spec: {replicas: 5}`}), writes: []string{"patch " + install}},
		"asking for the former again ends the risk": {
			history: after(edits{}, edits{install: registered, controlPlane: newRelease}, edits{controlPlane: `spec: {distributionVersion: 4.19.2}`}), writes: nothing,
		},
		"a new AgentClusterInstall gets the new image": {
			history: after(edits{}, edits{install: registered, controlPlane: newRelease}, edits{install: remove}),
			writes:  []string{"patch " + imageSet, "create " + install},
		},
		"a refused image can still be corrected": {
			history: after(edits{}, edits{install: refused, controlPlane: newRelease}),
			outcome: rules.InstallRisk, problem: "no such image", want: fields{{imageSet, image}: ocp + "4.20.1-x86_64"},
		},
	})
}

func TestResolvingDigests(t *testing.T) {
	releases := map[string]rules.Resolution{computed: {Digest: sumOfOld}, ocp + "4.20.1-x86_64": {Digest: sumOfNew}}
	failing := map[string]rules.Resolution{computed: {Failure: "the registry answered 401"}}
	fromProvider := edits{install: upstreamInstall, imageSet: setMadeAt("2026-02-01", pinned(sumOfOld))}
	outdated := edits{install: upstreamInstall, imageSet: fromProvider[imageSet], controlPlane: newRelease}
	check(t, map[string]rule{
		"a new cluster":          {registry: releases, history: after(edits{}), want: fields{{imageSet, image}: pinned(sumOfOld), {imageSet, record}: computed}},
		"a new release":          {registry: releases, history: after(edits{}, edits{controlPlane: newRelease}), want: fields{{imageSet, image}: pinned(sumOfNew)}},
		"no answer yet":          {registry: map[string]rules.Resolution{}, history: after(edits{}), outcome: rules.Waiting, writes: nothing},
		"a failure":              {registry: failing, history: after(edits{}), outcome: rules.Failed, problem: "answered 401", writes: nothing},
		"the provider's, right":  {registry: releases, history: after(fromProvider), want: fields{{imageSet, image}: pinned(sumOfOld), {imageSet, record}: computed}},
		"the provider's, wrong":  {registry: releases, history: after(outdated), want: fields{{imageSet, image}: pinned(sumOfNew)}},
		"the provider's, unread": {registry: failing, history: after(fromProvider), outcome: rules.Failed, problem: "401", want: fields{{imageSet, record}: ""}},
		"the provider's, wrong and registered": {
			registry: releases,
			history:  after(edits{install: `{` + upstreamInstall + `, ` + registered + `}`, imageSet: fromProvider[imageSet], controlPlane: newRelease}),
			outcome:  rules.InstallRisk, problem: "4.20.1", want: fields{{imageSet, image}: pinned(sumOfOld), {imageSet, record}: ""},
		},
		"a pinned digest needs no registry": {
			registry: failing, history: after(edits{controlPlane: `metadata: {annotations: {fleetops.dev/release-image: "` + digest + `"}}`}),
			want: fields{{imageSet, image}: digest},
		},
		"nor does a recorded one": {
			registry: failing,
			history:  after(edits{imageSet: `{metadata: {annotations: {fleetops.dev/owner: lab/rack, fleetops.dev/computed-image: "` + computed + `"}}, spec: {releaseImage: "` + digest + `"}}`}),
			writes:   []string{"create " + install},
		},
	})
}
