package mirror_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"fleetops.dev/operators/oacp-deployment/internal/mirror"
)

const authority = `-----BEGIN CERTIFICATE-----
MIIBjTCCATOgAwIBAgIUVufBrKW+RN3d7dMhmUCsIraFHoIwCgYIKoZIzj0EAwIw
HDEaMBgGA1UEAwwRZXhhbXBsZSBtaXJyb3IgQ0EwHhcNMjcwMTAyMTM0MTUzWhcN
NDYxMjI4MTM0MTUzWjAcMRowGAYDVQQDDBFleGFtcGxlIG1pcnJvciBDQTBZMBMG
ByqGSM49AgEGCCqGSM49AwEHA0IABIofFjPDDOXuHWKyz2cFV4AjqePkydRveMan
l8YEsJTVWxUwD7Pv2tgZ8r+a5hi51postazQO0hz1i7NczsLf+6jUzBRMB0GA1Ud
DgQWBBQTsZ8wTCPwyhQ0cPpTlC5vZPoalDAfBgNVHSMEGDAWgBQTsZ8wTCPwyhQ0
cPpTlC5vZPoalDAPBgNVHRMBAf8EBTADAQH/MAoGCCqGSM49BAMCA0gAMEUCIQDb
2BuMBeHHRuOVneSc/fKw4pz6FlPI39O5kd4YC23MMgIgIIUxsZEWx6cz0X9ChA0a
/Ijo0Zqv0Z9sd0wpb3RX+ZE=
-----END CERTIFICATE-----
`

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
location = "all.example/release"
pull-from-mirror = "all"

[[registry]]
prefix = "*.blocked.example"
blocked = true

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
	config, err := mirror.Parse(registries)
	require.NoError(t, err)
	files, err := config.Manifests(bundle)
	require.NoError(t, err)
	return files
}

func TestEveryManifest(t *testing.T) {
	files := manifests(t, plain, authority)
	require.ElementsMatch(t, mirror.Keys, slices.Collect(maps.Keys(files)))
	require.JSONEq(t, `{"apiVersion": "config.openshift.io/v1", "kind": "ImageDigestMirrorSet", "metadata": {"name": "additional-registry"},
		"spec": {"imageDigestMirrors": [
			{"source": "z.example/release", "mirrors": ["m2.example:5000/release", "all.example/release"]},
			{"source": "a.example", "mirrors": ["m2.example:5000/release"]}]}}`, files["image-digest-mirror-set.json"])
	require.JSONEq(t, `{"apiVersion": "config.openshift.io/v1", "kind": "ImageTagMirrorSet", "metadata": {"name": "additional-registry"},
		"spec": {"imageTagMirrors": [{"source": "z.example/release", "mirrors": ["m2.example:5000/release", "tags.example/release", "all.example/release"]}]}}`, files["image-tag-mirror-set.json"])
	require.JSONEq(t, `{"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"namespace": "openshift-config", "name": "additional-registry-certificate"},
		"data": {"ca-bundle.crt": "PEM", "m2.example..5000": "PEM", "tags.example": "PEM", "all.example": "PEM"}}`,
		strings.ReplaceAll(files["additional-registry-certificate.json"], strings.ReplaceAll(authority, "\n", `\n`), "PEM"))
	require.JSONEq(t, `{"apiVersion": "config.openshift.io/v1", "kind": "Image", "metadata": {"name": "cluster"},
		"spec": {"additionalTrustedCA": {"name": "additional-registry-certificate"},
			"registrySources": {"insecureRegistries": ["m2.example:5000/release", "a.example"], "blockedRegistries": ["*.blocked.example"]}}}`, files["image-config.json"])
}

func TestEachManifestOnlyWhenNeeded(t *testing.T) {
	const digestOnly = `, pull-from-mirror = "digest-only"`
	for _, test := range []struct{ mirror, bundle, want, absent string }{
		{``, "", "image-digest-mirror-set.json image-tag-mirror-set.json", "NeverContact"},
		{digestOnly, " \n", "image-digest-mirror-set.json", "Tag"},
		{`, pull-from-mirror = "tag-only"`, "", "image-tag-mirror-set.json", "Digest"},
		{digestOnly + `, insecure = true`, "", "image-config.json image-digest-mirror-set.json", "additionalTrustedCA"},
		{digestOnly, authority, "additional-registry-certificate.json image-config.json image-digest-mirror-set.json", "registrySources"},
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
			plain + "[aliases]\nx = 'y'",
		"inline tables": `registry = [
			{location = 'z.example/release', mirror = [
				{location = 'm2.example:5000/release', insecure = true},
				{location = 'tags.example/release', "pull-from-mirror" = 'tag-only'},
				{location = 'all.example/release'}]},
			{prefix = '*.blocked.example', blocked = true},
			{location = 'a.example', insecure = true, mirror = [{location = 'm2.example:5000/release', insecure = true, pull-from-mirror = 'digest-only'}]}]`,
		"trailing slashes": strings.ReplaceAll(plain, `/release"`, `/release/"`),
	} {
		t.Run(name, func(t *testing.T) { require.Equal(t, manifests(t, plain, authority), manifests(t, text, authority)) })
	}
}

func TestUnusableInputNamesItsCause(t *testing.T) {
	withMirror := func(keys string) string { return "registry = [{location = 'a', mirror = [{" + keys + "}]}]" }
	for _, test := range []struct{ text, want string }{
		{"", "it is missing or names no mirror"},
		{"[[registry]]\nlocation = 'a'", "names no mirror"},
		{"\n[[registry]\n", "line 2"},
		{"[[registry]]\nlocation = 7", "line 2"},
		{"registry = [{prefix = 'a', mirror = [{location = 'm'}]}]", "[[registry]] number 1: it has no location"},
		{"registry = [{location = 'a', pull-from-mirror = 'all'}]", "belongs in a [[registry.mirror]]"},
		{"registry = [{prefix = 'a/b:tag', location = 'm/b:tag'}]", `refuse "a/b:tag"`},
		{"registry = [{prefix = '*.a/b', location = 'm'}]", `refuse "*.a/b"`},
		{"registry = [{location = 'a', mirror-by-digest-only = true, mirror = [{location = 'm', pull-from-mirror = 'all'}]}]", "cannot be combined"},
		{withMirror(""), "[[registry.mirror]] number 1: it has no location"},
		{withMirror("location = 'https://m'"), `refuse "https://m"`},
		{withMirror("location = 'm/Upper'"), `refuse "m/Upper"`},
		{withMirror("location = '[fd00::1]:5000'"), "IPv6"},
		{withMirror("location = 'm', pull-from-mirror = 'digest'"), "use all, digest-only or tag-only"},
	} {
		_, err := mirror.Parse(test.text)
		require.ErrorContains(t, err, test.want, test.text)
	}
	config, err := mirror.Parse(plain)
	require.NoError(t, err)
	for bundle, want := range map[string]string{
		authority + strings.Repeat("x", 400_000):                       "1 MiB",
		authority + strings.Repeat("x\n", 120_000):                     "1 MiB",
		"Put the CA here":                                              "no PEM certificate",
		"-----BEGIN CERTIFICATE-----\nAAAA\n-----END CERTIFICATE-----": "no PEM certificate",
	} {
		_, err := config.Manifests(bundle)
		require.ErrorContains(t, err, want)
	}
}

func TestARegistryBecomesTheMirrorSetEntryThatActsLikeIt(t *testing.T) {
	const never = `,"mirrorSourcePolicy":"NeverContactSource"}`
	for keys, want := range map[string]string{
		`prefix = 'hub', location = 'cache/hub'`:                                  `{"source":"hub","mirrors":["cache/hub"]` + never,
		`prefix = 'hub', location = 'backend', mirror = [{location = 'cache'}]`:   `{"source":"hub","mirrors":["cache","backend"]` + never,
		`location = 'hub', blocked = true, mirror = [{location = 'cache'}]`:       `{"source":"hub","mirrors":["cache"]` + never,
		`prefix = '', location = 'hub', mirror = [{location = 'cache'}]`:          `{"source":"hub","mirrors":["cache"]}`,
		`prefix = '*.hub', mirror = [{location = 'cache'}]`:                       `{"source":"*.hub","mirrors":["cache"]}`,
		`location = 'hub', mirror = [{location = 'cache'}, {location = 'cache'}]`: `{"source":"hub","mirrors":["cache"]}`,
	} {
		files := manifests(t, "registry = [{"+keys+"}]", "")
		require.Contains(t, files["image-digest-mirror-set.json"], "["+want+"]", keys)
		require.Contains(t, files["image-tag-mirror-set.json"], "["+want+"]", keys)
	}
	require.Len(t, manifests(t, `registry = [{location = 'hub', mirror-by-digest-only = true, mirror = [{location = 'cache'}]}]`, ""), 1)
}

func TestEveryKeyThatIsNotCarriedOverIsNamed(t *testing.T) {
	config, err := mirror.Parse(`unqualified-search-registries = ['a']
		registry = [{location = 'hub', mirrors = [], mirror = [{location = 'cache', unsecure = true}]}, {location = 'hub', blocked = true}]
		[aliases]
		x = 'y'`)
	require.NoError(t, err)
	require.Equal(t, []string{
		"aliases", "registry.mirror.unsecure", "registry.mirrors", "unqualified-search-registries",
		`[[registry]] number 2, because an earlier one has the prefix "hub"`,
	}, config.Ignored)
}

func TestWhereAnImageIsLookedFor(t *testing.T) {
	config, err := mirror.Parse(`registry = [
		{location = 'hub.example', mirror = [{location = 'cache.example/all'}]},
		{location = 'hub.example/ocp', mirror = [{location = 'cache.example/ocp', pull-from-mirror = 'digest-only'}]},
		{prefix = '*.wild.example', blocked = true, mirror = [{location = 'cache.example/wild'}]},
		{location = 'bad.example', blocked = true}]`)
	require.NoError(t, err)
	for _, test := range []struct {
		image, sources string
		covered        bool
	}{
		{"hub.example/ocp@sha256:1", "cache.example/ocp@sha256:1 hub.example/ocp@sha256:1", true},
		{"hub.example/ocp:1", "hub.example/ocp:1", false},
		{"hub.example/ocp2:1", "cache.example/all/ocp2:1 hub.example/ocp2:1", true},
		{"a.wild.example/ocp:1", "cache.example/wild/ocp:1", true},
		{"cache.example/other:1", "cache.example/other:1", true},
		{"other.example/a.wild.example:1", "other.example/a.wild.example:1", false},
		{"bad.example/ocp:1", "", false},
	} {
		var sources []string
		for _, source := range config.Sources(test.image) {
			sources = append(sources, source.Image)
		}
		require.Equal(t, test.sources, strings.Join(sources, " "))
		require.Equal(t, test.covered, config.Covers(test.image), test.image)
	}
}
