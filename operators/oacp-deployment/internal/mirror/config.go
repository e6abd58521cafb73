package mirror

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/pelletier/go-toml/v2"
)

// Config is a registries.conf, read as containers-registries.conf(5) describes it.
type Config struct {
	Registries []Registry
	// Ignored names each key and table of the file that has no effect on the new cluster.
	Ignored []string
}

// Registry says where the images are pulled from whose names begin with Prefix.
type Registry struct {
	// Prefix is never empty, and may be a wildcard such as *.example.com.
	Prefix string
	// Mirrors are in the order in which they are tried. A location other than the prefix is the last.
	Mirrors []Mirror
	// NeverContact forbids pulling from Prefix itself, and Insecure allows that without verified TLS.
	NeverContact, Insecure bool
}

// Mirror is another place that has a registry's images.
type Mirror struct {
	Location        string
	Insecure        bool
	ByDigest, ByTag bool
}

type registryTable struct {
	Prefix         string        `toml:"prefix"`
	Location       string        `toml:"location"`
	Insecure       bool          `toml:"insecure"`
	Blocked        bool          `toml:"blocked"`
	DigestOnly     bool          `toml:"mirror-by-digest-only"`
	PullFromMirror string        `toml:"pull-from-mirror"`
	Mirrors        []mirrorTable `toml:"mirror"`
}

type mirrorTable struct {
	Location       string `toml:"location"`
	Insecure       bool   `toml:"insecure"`
	PullFromMirror string `toml:"pull-from-mirror"`
}

var usedKeys = []string{
	"registry", "registry.prefix", "registry.location", "registry.insecure", "registry.blocked", "registry.mirror-by-digest-only",
	"registry.mirror", "registry.mirror.location", "registry.mirror.insecure", "registry.mirror.pull-from-mirror",
}

// What the schema of OpenShift's mirror sets admits.
const (
	hostLabel = `[a-zA-Z0-9]([a-zA-Z0-9-]*[a-zA-Z0-9])?`
	pathPart  = `[a-z0-9]+(([._]|__|-+)[a-z0-9]+)*`
)

var (
	locationPattern = regexp.MustCompile(`^` + hostLabel + `(\.` + hostLabel + `)*(:[0-9]+)?(/` + pathPart + `)*$`)
	wildcardPattern = regexp.MustCompile(`^\*(\.` + hostLabel + `)+$`)
)

// Parse refuses what a container runtime or OpenShift's mirror sets would refuse.
func Parse(text string) (Config, error) {
	data := []byte(strings.TrimPrefix(text, "\ufeff"))
	var file struct {
		Registries []registryTable `toml:"registry"`
	}
	var everything map[string]any
	if err := cmp.Or(toml.Unmarshal(data, &file), toml.Unmarshal(data, &everything)); err != nil {
		if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
			line, _ := syntax.Position()
			return Config{}, fmt.Errorf("line %d: %w", line, err)
		}
		return Config{}, err
	}

	config := Config{Ignored: slices.Compact(slices.Sorted(slices.Values(unusedKeys("", everything))))}
	seen, hasEffect := map[string]bool{}, false
	for i, table := range file.Registries {
		registry, err := table.interpret()
		if err != nil {
			return Config{}, fmt.Errorf("[[registry]] number %d: %w", i+1, err)
		}
		if seen[registry.Prefix] {
			config.Ignored = append(config.Ignored, fmt.Sprintf("[[registry]] number %d, because an earlier one has the prefix %q", i+1, registry.Prefix))
			continue
		}
		seen[registry.Prefix] = true
		hasEffect = hasEffect || len(registry.Mirrors) > 0 || registry.NeverContact || registry.Insecure
		config.Registries = append(config.Registries, registry)
	}
	if !hasEffect {
		return Config{}, errors.New("it is missing or names no mirror: add a [[registry]] with a [[registry.mirror]]")
	}
	return config, nil
}

func unusedKeys(parent string, value any) (unused []string) {
	switch value := value.(type) {
	case []any:
		for _, item := range value {
			unused = append(unused, unusedKeys(parent, item)...)
		}
	case map[string]any:
		for key := range maps.Keys(value) {
			if slices.Contains(usedKeys, strings.ToLower(parent+key)) && !strings.Contains(key, ".") {
				unused = append(unused, unusedKeys(parent+key+".", value[key])...)
			} else {
				unused = append(unused, parent+key)
			}
		}
	}
	return unused
}

func (t registryTable) interpret() (Registry, error) {
	location := strings.TrimRight(t.Location, "/")
	registry := Registry{Prefix: cmp.Or(strings.TrimRight(t.Prefix, "/"), location), NeverContact: t.Blocked}
	isWildcard := t.Prefix != "" && wildcardPattern.MatchString(registry.Prefix)
	switch {
	case location == "" && !isWildcard:
		return registry, errors.New("it has no location, which only a prefix such as *.example.com may leave out")
	case t.PullFromMirror != "":
		return registry, errors.New("pull-from-mirror belongs in a [[registry.mirror]]")
	case !isWildcard && !locationPattern.MatchString(registry.Prefix):
		return registry, badLocation(registry.Prefix)
	}
	for i, table := range t.Mirrors {
		mirror, err := table.interpret(t.DigestOnly)
		if err != nil {
			return registry, fmt.Errorf("[[registry.mirror]] number %d: %w", i+1, err)
		}
		registry.Mirrors = append(registry.Mirrors, mirror)
	}

	switch {
	case location == "" || location == registry.Prefix:
		registry.Insecure = t.Insecure
	case !locationPattern.MatchString(location):
		return registry, badLocation(location)
	case !t.Blocked:
		// A mirror set cannot rename a registry. A last mirror in place of the source does the same.
		registry.Mirrors = append(registry.Mirrors, Mirror{Location: location, Insecure: t.Insecure, ByDigest: true, ByTag: true})
		registry.NeverContact = true
	}
	return registry, nil
}

func (t mirrorTable) interpret(digestOnly bool) (Mirror, error) {
	mirror := Mirror{
		Location: strings.TrimRight(t.Location, "/"), Insecure: t.Insecure,
		ByDigest: t.PullFromMirror != "tag-only", ByTag: t.PullFromMirror != "digest-only" && !digestOnly,
	}
	switch {
	case mirror.Location == "":
		return mirror, errors.New("it has no location")
	case !locationPattern.MatchString(mirror.Location):
		return mirror, badLocation(mirror.Location)
	case !slices.Contains([]string{"", "all", "digest-only", "tag-only"}, t.PullFromMirror):
		return mirror, fmt.Errorf("pull-from-mirror is %q: use all, digest-only or tag-only", t.PullFromMirror)
	case digestOnly && t.PullFromMirror != "":
		return mirror, errors.New("pull-from-mirror cannot be combined with the registry's mirror-by-digest-only: remove one")
	}
	return mirror, nil
}

func badLocation(location string) error {
	return fmt.Errorf("OpenShift's mirror sets refuse %q: write HOST[:PORT][/PATH], with a lower-case path and no scheme, tag, digest or IPv6 address", location)
}
