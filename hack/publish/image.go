package main

import (
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"path/filepath"

	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
	"golang.org/x/crypto/x509roots/fallback/bundle"
)

const (
	// localRegistry names the archives' images, and is the charts' default.
	localRegistry = "localhost/fleetops"
	imageUser     = "65532:65532"
	// rootsFile is the first place where Go looks on Linux.
	rootsFile = "etc/ssl/certs/ca-certificates.crt"
)

// buildImages writes an archive for each architecture, and returns the index of them all.
func (j job) buildImages(op operator) (v1.ImageIndex, error) {
	tag, err := name.NewTag(localRegistry + "/" + op.name + ":" + op.version)
	if err != nil {
		return nil, err
	}
	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, architecture := range j.architectures {
		platform := v1.Platform{OS: "linux", Architecture: architecture}
		binary, license, err := j.compile(op, platform)
		if err != nil {
			return nil, err
		}
		image, err := newImage(op, platform, binary, license)
		if err != nil {
			return nil, err
		}
		archive := filepath.Join(j.out, fmt.Sprintf("%s-%s-linux-%s.tar", op.name, op.version, architecture))
		if err := tarball.WriteToFile(archive, tag, image); err != nil {
			return nil, err
		}
		fmt.Println("Wrote", archive)
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &platform}})
	}
	return index, nil
}

func newImage(op operator, platform v1.Platform, binary, license []byte) (v1.Image, error) {
	// The first layer is the same for every operator, so a node pulls it once.
	shared, err := newLayer(file{rootsFile, 0o444, caRoots()}, file{"licenses/LICENSE", 0o444, license})
	if err != nil {
		return nil, err
	}
	program, err := newLayer(file{op.name, 0o555, binary})
	if err != nil {
		return nil, err
	}
	image := mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON)
	image, err = mutate.ConfigFile(image, &v1.ConfigFile{
		OS: platform.OS, Architecture: platform.Architecture, Created: v1.Time{Time: epoch}, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{
			Entrypoint: []string{"/" + op.name},
			User:       imageUser,
			WorkingDir: "/",
			Labels: map[string]string{
				"org.opencontainers.image.title":    op.name,
				"org.opencontainers.image.version":  op.version,
				"org.opencontainers.image.licenses": "Apache-2.0",
			},
		},
	})
	if err != nil {
		return nil, err
	}
	return mutate.AppendLayers(image, shared, program)
}

// caRoots is Mozilla's trust store as the Go project keeps it. A root that is
// trusted only up to a date is left out, because PEM cannot say so.
func caRoots() (roots []byte) {
	for root := range bundle.Roots() {
		if root.Constraint == nil {
			roots = append(roots, pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: root.Certificate})...)
		}
	}
	return roots
}

func newLayer(files ...file) (v1.Layer, error) {
	archive, err := newTar(files...)
	if err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive)), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
}
