package main

import (
	"archive/tar"
	"bytes"
	"encoding/pem"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"time"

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

// epoch is the time of every file, so that equal sources give equal bytes.
var epoch = time.Unix(0, 0).UTC()

// buildImages writes an archive for each architecture, and returns the index of them all.
func (j job) buildImages(op operator) (v1.ImageIndex, error) {
	tag, err := name.NewTag(localRegistry + "/" + op.name + ":" + op.version)
	if err != nil {
		return nil, err
	}
	index := mutate.IndexMediaType(empty.Index, types.OCIImageIndex)
	for _, architecture := range j.architectures {
		fmt.Printf("Building %s %s for linux/%s\n", op.name, op.version, architecture)
		binary, err := j.compile(op, architecture)
		if err != nil {
			return nil, err
		}
		license, err := os.ReadFile(filepath.Join(j.root, "LICENSE"))
		if err != nil {
			return nil, err
		}
		platform := v1.Platform{OS: "linux", Architecture: architecture}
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

// compile builds from the operator's own go.mod, and lets no setting of the user's change the result.
func (j job) compile(op operator, architecture string) ([]byte, error) {
	binary := filepath.Join(j.out, "linux-"+architecture, op.name)
	command := exec.Command("go", "build", "-trimpath", "-buildvcs=false", "-ldflags=-s -w", "-o", binary, ".")
	command.Dir = filepath.Join(j.root, "operators", op.name)
	command.Env = append(os.Environ(),
		"GOWORK=off", "GOFLAGS=-mod=readonly", "CGO_ENABLED=0", "GOOS=linux", "GOARCH="+architecture, "GOAMD64=v1", "GOARM64=v8.0")
	if err := run(command); err != nil {
		return nil, err
	}
	return os.ReadFile(binary)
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

type file struct {
	path    string
	mode    int64
	content []byte
}

func newLayer(files ...file) (v1.Layer, error) {
	var archive bytes.Buffer
	writer := tar.NewWriter(&archive)
	for _, f := range files {
		if err := writeFolders(writer, path.Dir(f.path)); err != nil {
			return nil, err
		}
		if err := writer.WriteHeader(&tar.Header{Name: f.path, Mode: f.mode, Size: int64(len(f.content)), ModTime: epoch}); err != nil {
			return nil, err
		}
		if _, err := writer.Write(f.content); err != nil {
			return nil, err
		}
	}
	if err := writer.Close(); err != nil {
		return nil, err
	}
	open := func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(archive.Bytes())), nil }
	return tarball.LayerFromOpener(open, tarball.WithMediaType(types.OCILayer), tarball.WithCompressedCaching)
}

func writeFolders(writer *tar.Writer, folder string) error {
	if folder == "." {
		return nil
	}
	if err := writeFolders(writer, path.Dir(folder)); err != nil {
		return err
	}
	return writer.WriteHeader(&tar.Header{Typeflag: tar.TypeDir, Name: folder + "/", Mode: 0o755, ModTime: epoch})
}
