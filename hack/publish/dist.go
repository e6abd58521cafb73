package main

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
)

// dist writes an archive of each command for each OS/ARCH, and then the checksums.
func (j job) dist(names, platforms []string) error {
	ops, err := j.prepare(names)
	if err != nil {
		return err
	}
	var targets []v1.Platform
	for _, platform := range platforms {
		system, architecture, _ := strings.Cut(platform, "/")
		if system == "" || architecture == "" {
			return fmt.Errorf("platform %q is not OS/ARCH, such as darwin/arm64", platform)
		}
		targets = append(targets, v1.Platform{OS: system, Architecture: architecture})
	}
	if len(targets) == 0 {
		return errors.New("name at least one platform")
	}
	for _, target := range targets {
		for _, op := range ops {
			if err := j.writeArchive(op, target); err != nil {
				return fmt.Errorf("%s: %w", op.name, err)
			}
		}
	}
	return j.writeChecksums()
}

func (j job) writeArchive(op operator, platform v1.Platform) error {
	binary, license, err := j.compile(op, platform)
	if err != nil {
		return err
	}
	// With dashes, gunzip would give it the name of the image's archive.
	path := filepath.Join(j.out, fmt.Sprintf("%s_%s_%s_%s.tar.gz", op.name, op.version, platform.OS, platform.Architecture))
	return writeTarGz(path, file{op.name, 0o755, binary}, file{"LICENSE", 0o644, license})
}

// writeChecksums covers every archive in the folder, images and charts too, in the format of sha256sum.
func (j job) writeChecksums() error {
	entries, err := os.ReadDir(j.out)
	if err != nil {
		return err
	}
	var sums []byte
	for _, entry := range entries {
		if !slices.Contains([]string{".gz", ".tar", ".tgz"}, filepath.Ext(entry.Name())) {
			continue
		}
		content, err := os.ReadFile(filepath.Join(j.out, entry.Name()))
		if err != nil {
			return err
		}
		sums = fmt.Appendf(sums, "%x  %s\n", sha256.Sum256(content), entry.Name())
	}
	return os.WriteFile(filepath.Join(j.out, "SHA256SUMS"), sums, 0o644)
}
