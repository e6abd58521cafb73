package capabilities_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"fleetops.dev/pkg/capabilities"
)

func names(spec *capabilities.Spec) (names []string) {
	for _, name := range spec.AdditionalEnabledCapabilities {
		names = append(names, string(name))
	}
	return names
}

func bareMetal(release string, additional ...string) capabilities.Request {
	return capabilities.Request{Release: release, BareMetal: true, BareMetalDefaults: capabilities.DefaultBareMetal, Additional: additional}
}

func TestWhenCapabilitiesAreComputedAndFromWhichBaseline(t *testing.T) {
	for name, test := range map[string]struct {
		request capabilities.Request
		want    string
	}{
		"nothing asked": {capabilities.Request{BareMetalDefaults: []string{"Console"}}, ``},
		"only a list":   {capabilities.Request{Additional: []string{"Build"}}, `{"capabilities":{"baselineCapabilitySet":"vCurrent","additionalEnabledCapabilities":["Build"]}}`},
		"only baseline": {capabilities.Request{Baseline: "v4.14"}, `{"capabilities":{"baselineCapabilitySet":"v4.14"}}`},
		"bare metal":    {capabilities.Request{BareMetal: true}, `{"capabilities":{"baselineCapabilitySet":"None"}}`},
		"bare metal with a baseline keeps the defaults": {
			capabilities.Request{BareMetal: true, Baseline: "vCurrent", BareMetalDefaults: []string{"Console"}},
			`{"capabilities":{"baselineCapabilitySet":"vCurrent","additionalEnabledCapabilities":["Console"]}}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			spec, err := capabilities.Resolve(test.request)
			require.NoError(t, err)
			require.Equal(t, test.want, capabilities.Overrides{}.With(spec).String())
		})
	}
}

func TestBaselineMustMatchExactly(t *testing.T) {
	for _, baseline := range []string{"xv4.1y", "v4.1y", "xv4.1", "v4.", "v4x1", "4.18", "v5.0", "none", "vcurrent", "None\n", " None", "v4.18.1", "v4.19", "v4.10"} {
		_, err := capabilities.Resolve(capabilities.Request{Baseline: baseline})
		require.ErrorContains(t, err, "is not a baseline", "%q", baseline)
	}
}

func TestABaselineMayNotBeNewerThanTheRelease(t *testing.T) {
	_, err := capabilities.Resolve(capabilities.Request{Release: "4.16.9", Baseline: "v4.17"})
	require.ErrorContains(t, err, "newer than release 4.16.9")
	_, err = capabilities.Resolve(capabilities.Request{Release: "4.17.0-rc.1", Baseline: "v4.17"})
	require.NoError(t, err)
}

func TestBareMetalNeedsItsCapability(t *testing.T) {
	request := capabilities.Request{Release: "4.19.2", BareMetal: true, Additional: []string{"Ingress"}}
	spec, err := capabilities.Resolve(request)
	require.NoError(t, err)
	require.Equal(t, []string{"VIPs need baremetal"}, request.Unmet(spec))
}

func TestTheList(t *testing.T) {
	const defaults = "baremetal Console Insights OperatorLifecycleManager Ingress"
	for name, test := range map[string]struct {
		request capabilities.Request
		want    string
	}{
		"4.16 knows every default":   {bareMetal("4.16.0-rc.1"), defaults},
		"4.15 has no Ingress":        {bareMetal("4.15.30"), "baremetal Console Insights OperatorLifecycleManager"},
		"4.14 has no OLM":            {bareMetal("4.14.2"), "baremetal Console Insights"},
		"4.9 is before, not after":   {bareMetal("4.9.0"), ""},
		"newer than openshift/api":   {bareMetal("5.1.0"), defaults},
		"OKD":                        {bareMetal("4.15.0-okd-scos.3"), "baremetal Console Insights OperatorLifecycleManager"},
		"unreadable release":         {bareMetal("nightly"), defaults},
		"the user's follow in order": {bareMetal("4.19.2", "storage", "CONSOLE", "Build", "Storage"), defaults + " Storage Build"},
		"the user's are not dropped": {bareMetal("4.14.2", "Ingress"), "baremetal Console Insights Ingress"},
		"unknown names pass":         {bareMetal("4.19.2", "Future", "FUTURE", ""), defaults + " Future"},
		"MachineAPI is dropped":      {bareMetal("4.19.2", "machineapi"), defaults},
		"MachineAPI stays elsewhere": {capabilities.Request{Additional: []string{"machineapi"}, BareMetalDefaults: []string{"Console"}}, "MachineAPI"},
		"other defaults":             {capabilities.Request{Release: "4.14.0", BareMetal: true, BareMetalDefaults: []string{" build", "MachineAPI", "Future", "ingress"}}, "Build Future"},
	} {
		t.Run(name, func(t *testing.T) {
			spec, err := capabilities.Resolve(test.request)
			require.NoError(t, err)
			require.Equal(t, test.want, strings.Join(names(spec), " "))
		})
	}
}

func TestUnmetNeeds(t *testing.T) {
	const ingress, olm = "baseline None needs Ingress", "marketplace needs OperatorLifecycleManager"
	for _, test := range []struct {
		release, baseline, additional string
		want                          []string
	}{
		{"4.16.0", "None", "", []string{ingress}},
		{"4.15.0", "None", "", nil},
		{"4.16.0", "None", "ingress", nil},
		{"4.16.0", "None", "Marketplace", []string{ingress, olm}},
		{"4.15.0", "None", "marketplace", []string{olm}},
		{"4.14.0", "None", "marketplace", nil},
		{"4.16.0", "None", "marketplace OperatorLifecycleManager Ingress", nil},
		{"4.16.0", "vCurrent", "marketplace", nil},
		{"4.18.0", "v4.15", "", []string{"baseline v4.15 needs Ingress"}},
		{"4.18.0", "v4.15", "Ingress", nil},
		{"4.15.0", "v4.14", "", []string{olm}},
		{"4.18.0", "vCurrent", "Consol", []string{`the release has no capability "Consol"`}},
	} {
		request := capabilities.Request{Release: test.release, Baseline: test.baseline, Additional: strings.Fields(test.additional)}
		spec, err := capabilities.Resolve(request)
		require.NoError(t, err)
		require.Equal(t, test.want, request.Unmet(spec), "%+v", test)
	}
}

func TestResolveIsIdempotentKeepsOrderAndRepeatsNothing(t *testing.T) {
	lists := rapid.SliceOf(rapid.SampledFrom([]string{"Console", "console", "BUILD", "Ingress", "MachineAPI", "marketplace", "Future", "future", "Other"}))
	rapid.Check(t, func(t *rapid.T) {
		request := capabilities.Request{
			Release: "4.19.0", Baseline: "None", BareMetal: rapid.Bool().Draw(t, "bare metal"),
			BareMetalDefaults: lists.Draw(t, "defaults"), Additional: lists.Draw(t, "additional"),
		}
		spec, err := capabilities.Resolve(request)
		require.NoError(t, err)

		asked := request.Additional
		if request.BareMetal {
			asked = slices.Concat(request.BareMetalDefaults, asked)
		}
		var firstMentions []string
		for name := range strings.FieldsSeq(strings.ToLower(strings.Join(asked, " "))) {
			if !slices.Contains(firstMentions, name) && (name != "machineapi" || !request.BareMetal) {
				firstMentions = append(firstMentions, name)
			}
		}
		require.Equal(t, strings.Join(firstMentions, " "), strings.ToLower(strings.Join(names(spec), " ")))

		request.Additional = names(spec)
		again, err := capabilities.Resolve(request)
		require.NoError(t, err)
		require.Equal(t, spec, again)
	})
}
