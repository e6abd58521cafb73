package ship_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"fleetops.dev/e2e/cluster"
	"fleetops.dev/e2e/operators"
)

const umbrella = "fleetops"

func enabling(names []string) string {
	var values strings.Builder
	for _, name := range names {
		values.WriteString(name + ": {enabled: true}\n")
	}
	return values.String()
}

// deployed returns the operator of each Deployment.
func (m manifests) deployed() (names []string) {
	for _, deployment := range m.ofKind("Deployment") {
		names = append(names, deployment.GetLabels()["app.kubernetes.io/name"])
	}
	return names
}

func TestTheUmbrellaRendersWhatTheEnabledOperatorsChartDoes(t *testing.T) {
	forEach(t, operators.All, func(t *testing.T, operator string) {
		values := "enabled: true\nreplicaCount: 3" + everyObject
		nested := operator + ":\n  " + strings.ReplaceAll(values, "\n", "\n  ")
		require.Equal(t, render(t, operator, values), render(t, umbrella, nested))
	})
}

func TestTheUmbrellaInstallsNothingByDefault(t *testing.T) {
	t.Parallel()
	require.Empty(t, strings.TrimSpace(template(t, umbrella, "").Must(t)))
}

func TestTheGlobalRegistryNamesEveryImage(t *testing.T) {
	t.Parallel()
	var all []string
	for _, operator := range operators.All {
		all = append(all, operator.Operator)
	}
	objects := render(t, umbrella, enabling(all)+"global: {imageRegistry: 'registry.example.com:5000/team/'}")
	require.Len(t, objects.deployed(), len(operators.All))
	for _, deployment := range objects.ofKind("Deployment") {
		operator := manifests{deployment}.deployed()[0]
		assert.Equal(t, "registry.example.com:5000/team/"+operator+":"+versionOf(t, operator), manifests{deployment}.container(t).Image)
	}
}

func TestTheUmbrellaRefusesBadValuesByName(t *testing.T) {
	t.Parallel()
	for values, message := range map[string]string{
		"vmc-staus: {enabled: true}":                              "'vmc-staus' not allowed",
		"vmc-status: {enable: true}":                              "/vmc-status/enable'",
		"vmc-status: {enabled: 'false'}":                          "enabled",
		"vmc-status: {enabled: true, discovr: true}":              "'discovr' not allowed",
		"global: {imageRegistry: 'https://registry.example.com'}": "/global/imageRegistry",
	} {
		result := template(t, umbrella, values)
		assert.NotZero(t, result.ExitCode, values)
		assert.Contains(t, result.Stderr, message, values)
	}
}

func TestUpgradesOfTheUmbrellaAddAndRemoveOperatorsAndKeepTheirCRDs(t *testing.T) {
	t.Parallel()
	c := cluster.Start(t)
	chart := packageChart(t, c, cluster.Path("charts", umbrella))
	enable := func(names ...string) {
		c.Helm(t, enabling(names), "upgrade", "--install", umbrella, chart, "--namespace", home, "--create-namespace", "--reset-values", "--values", "-").Must(t)
		require.ElementsMatch(t, names, manifests(c.List(t, cluster.Kind{APIVersion: "apps/v1", Kind: "Deployment"}, home)).deployed())
	}

	enable("hcp-healthcheck")
	require.Empty(t, c.List(t, cluster.Definitions, ""))
	enable("hcp-healthcheck", "vmc-status", "crd-upgrade")
	require.NotEmpty(t, c.List(t, cluster.Definitions, ""), "the CRDs of an operator that an upgrade enables")
	stored := usersObjects(t, c)
	enable("vmc-status", "crd-upgrade")
	enable()
	require.Equal(t, stored, usersObjects(t, c))
	require.Empty(t, released(t, c))
}
