package mirror_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/oacp-deployment/internal/mirror"
)

const plain = `
[[registry]]
location = "z.example/release"
[[registry.mirror]]
location = "m2.example:5000/release"
insecure = true
[[registry.mirror]]
location = "tags.example/release"
pull-from-mirror = "tag-only"
[[registry.mirror]]
location = "[fd00::1]:5000/release"
pull-from-mirror = "all"

[[registry]]
prefix = "*.blocked.example"

[[registry]]
location = "a.example"
insecure = true
[[registry.mirror]]
location = "m2.example:5000/release"
pull-from-mirror = "digest-only"
insecure = true
`

func manifests(t *testing.T, registries, bundle string) map[string]string {
	t.Helper()
	files, err := mirror.Manifests(registries, bundle)
	require.NoError(t, err)
	return files
}

func TestEveryManifest(t *testing.T) {
	files := manifests(t, plain, "PEM")
	require.ElementsMatch(t, mirror.Keys, slices.Collect(maps.Keys(files)))
	require.JSONEq(t, `{"apiVersion": "config.openshift.io/v1", "kind": "ImageDigestMirrorSet", "metadata": {"name": "additional-registry"},
		"spec": {"imageDigestMirrors": [
			{"source": "z.example/release", "mirrors": ["m2.example:5000/release", "[fd00::1]:5000/release"]},
			{"source": "a.example", "mirrors": ["m2.example:5000/release"]}]}}`, files["image-digest-mirror-set.json"])
	require.JSONEq(t, `{"apiVersion": "config.openshift.io/v1", "kind": "ImageTagMirrorSet", "metadata": {"name": "additional-registry"},
		"spec": {"imageTagMirrors": [{"source": "z.example/release", "mirrors": ["tags.example/release"]}]}}`, files["image-tag-mirror-set.json"])
	require.JSONEq(t, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "openshift-config", "name": "additional-registry-certificate"},
		"data": {"ca-bundle.crt": "PEM", "m2.example..5000": "PEM", "tags.example": "PEM"}}`, files["additional-registry-certificate.json"])
	require.JSONEq(t, `{"apiVersion": "config.openshift.io/v1", "kind": "Image", "metadata": {"name": "cluster"},
		"spec": {"additionalTrustedCA": {"name": "additional-registry-certificate"},
			"registrySources": {"insecureRegistries": ["m2.example:5000/release"]}}}`, files["image-config.json"])
}

func TestEachManifestOnlyWhenNeeded(t *testing.T) {
	for _, test := range []struct{ mirror, bundle, want, absent string }{
		{``, "", "image-digest-mirror-set.json", "Tag"},
		{``, " \n", "image-digest-mirror-set.json", "Tag"},
		{`, pull-from-mirror = "tag-only"`, "", "image-tag-mirror-set.json", "Digest"},
		{`, insecure = true`, "", "image-config.json image-digest-mirror-set.json", "additionalTrustedCA"},
		{``, "PEM", "additional-registry-certificate.json image-config.json image-digest-mirror-set.json", "registrySources"},
	} {
		files := manifests(t, `registry = [{location = "s", mirror = [{location = "m"`+test.mirror+`}]}]`, test.bundle)
		require.Equal(t, test.want, strings.Join(slices.Sorted(maps.Keys(files)), " "))
		for _, text := range files {
			require.NotContains(t, text, test.absent)
		}
	}
}

func TestTOMLAsPeopleWriteIt(t *testing.T) {
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(plain, "\n", "\r\n"),
		"byte order mark": "\ufeff" + plain,
		"comments":        "# [[registry]]\n" + strings.ReplaceAll(plain, "\n", " # location = 'no'\n"),
		"unused keys": "unqualified-search-registries = ['a']\nshort-name-mode = ''\n" +
			strings.ReplaceAll(plain, "[[registry]]", "[[registry]]\n  blocked = false\n  mirror-by-digest-only = true") + "[aliases]\nx = 'y'",
		"inline tables": `registry = [
			{location = 'z.example/release', mirror = [
				{location = 'm2.example:5000/release', insecure = true},
				{location = 'tags.example/release', "pull-from-mirror" = 'tag-only'},
				{location = '[fd00::1]:5000/release'}]},
			{location = 'a.example', mirror = [{location = 'm2.example:5000/release', insecure = true}]}]`,
	} {
		t.Run(name, func(t *testing.T) { require.Equal(t, manifests(t, plain, "PEM"), manifests(t, text, "PEM")) })
	}
}

func TestUnusableInputNamesItsCause(t *testing.T) {
	for text, want := range map[string]string{
		"":                             "registries.conf: it is missing or names no mirror",
		"[[registry]]\nlocation = 'a'": "names no mirror",
		"\n[[registry]\n":              "registries.conf: line 2",
		"[[registry]]\nlocation = 7":   "line 2",
		"[[registry]]\n[[registry.mirror]]\nlocation = 'm'": "[[registry]] number 1 has mirrors but no location",
		"[[registry]]\nlocation = 'a'\n[[registry.mirror]]": `number 1 of "a" has no location`,
	} {
		_, err := mirror.Manifests(text, "")
		require.ErrorContains(t, err, want)
	}
	for _, bundle := range []string{strings.Repeat("x", 400_000), strings.Repeat("x\n", 150_000)} {
		_, err := mirror.Manifests(plain, bundle)
		require.ErrorContains(t, err, "1 MiB")
	}
}
