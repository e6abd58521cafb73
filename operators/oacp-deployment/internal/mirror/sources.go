package mirror

import (
	"slices"
	"strings"
)

// Source is one place that an image can be pulled from.
type Source struct {
	Image    string
	Insecure bool
}

// Sources returns where the image is looked for, in order. It is empty if the image is blocked.
func (c Config) Sources(image string) (sources []Source) {
	registry, rest := c.registryOf(image)
	for _, mirror := range registry.mirrorsFor(strings.Contains(image, "@")) {
		sources = append(sources, Source{mirror.Location + rest, mirror.Insecure})
	}
	if !registry.NeverContact {
		sources = append(sources, Source{image, registry.Insecure || c.hasMirror(func(m Mirror) bool { return m.Insecure && within(image, m.Location) })})
	}
	return sources
}

// Covers reports whether the image has a mirror or is itself on a mirror's host. With no mirror at all, it only must not be blocked.
func (c Config) Covers(image string) bool {
	sources := c.Sources(image)
	if len(sources) == 0 {
		return false
	}
	return !c.hasMirror(func(Mirror) bool { return true }) || c.hasMirror(func(m Mirror) bool { return within(sources[0].Image, m.host()) })
}

func (c Config) hasMirror(matches func(Mirror) bool) bool {
	return slices.ContainsFunc(c.Registries, func(r Registry) bool { return slices.ContainsFunc(r.Mirrors, matches) })
}

// registryOf returns the registry with the longest prefix that matches, and the rest of the image's name.
func (c Config) registryOf(image string) (best Registry, rest string) {
	host := image[:strings.IndexAny(image+"/", ":/@")]
	for _, registry := range c.Registries {
		prefix := registry.Prefix
		if domain, isWildcard := strings.CutPrefix(prefix, "*"); isWildcard && strings.HasSuffix(host, domain) {
			prefix = host
		}
		if within(image, prefix) && len(registry.Prefix) > len(best.Prefix) {
			best, rest = registry, image[len(prefix):]
		}
	}
	return best, rest
}

func within(image, prefix string) bool {
	rest, found := strings.CutPrefix(image, prefix)
	return found && (rest == "" || strings.ContainsAny(rest[:1], ":/@"))
}

// mirrorsFor returns each location once, as a mirror set demands.
func (r Registry) mirrorsFor(byDigest bool) (mirrors []Mirror) {
	seen := map[string]bool{}
	for _, mirror := range r.Mirrors {
		if (byDigest && mirror.ByDigest || !byDigest && mirror.ByTag) && !seen[mirror.Location] {
			seen[mirror.Location] = true
			mirrors = append(mirrors, mirror)
		}
	}
	return mirrors
}

func (m Mirror) host() string {
	host, _, _ := strings.Cut(m.Location, "/")
	return host
}
