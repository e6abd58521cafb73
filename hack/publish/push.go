package main

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
)

var login = remote.WithAuthFromKeychain(authn.DefaultKeychain)

// checkRegistry wants a host, because a name without one would mean Docker Hub.
func checkRegistry(registry string) error {
	if _, err := name.NewRepository(registry+"/charts/x", name.StrictValidation); err != nil || strings.Contains(registry, "://") {
		return fmt.Errorf("registry %q is not HOST or HOST/PATH with the path in lower case, such as registry.example.com/fleetops", registry)
	}
	return nil
}

// push never replaces a version, because nodes that have pulled it would not notice.
func (j job) push(op operator, index v1.ImageIndex, archive string) error {
	tag, tagErr := name.NewTag(j.registry + "/" + op.name + ":" + op.version)
	digest, digestErr := index.Digest()
	if err := errors.Join(tagErr, digestErr); err != nil {
		return err
	}
	fix := fmt.Sprintf("raise operators/%s/VERSION and run make generate-charts, or leave it out of OPERATORS", op.name)
	old, err := lookUp(tag)
	if err != nil {
		return err
	}
	if old != nil && old.Digest != digest {
		return taken(tag, fix)
	}
	pushChart, err := j.planChartPush(op.name, op.version, archive, fix)
	if err != nil {
		return err
	}

	if old == nil {
		if err := remote.WriteIndex(tag, index, login); err != nil {
			return fmt.Errorf("pushing %s: %w", tag, err)
		}
	}
	fmt.Printf("Image %s@%s\n", tag, digest)
	return pushChart()
}

// planChartPush fails if the version is taken, and writes nothing until push is called.
func (j job) planChartPush(chartName, version, archive, fix string) (push func() error, err error) {
	tag, err := name.NewTag(j.registry + "/charts/" + chartName + ":" + version)
	if err != nil {
		return nil, err
	}
	old, err := lookUp(tag)
	if err != nil {
		return nil, err
	}
	if old != nil {
		if same, err := holdsChart(old, archive); err != nil {
			return nil, err
		} else if !same {
			return nil, taken(tag, fix)
		}
	}
	return func() error {
		if old == nil {
			plain := fmt.Sprint("--plain-http=", isLoopback(tag.RegistryStr()))
			if err := run(exec.Command(j.helm, "push", archive, "oci://"+j.registry+"/charts", plain)); err != nil {
				return err
			}
		}
		fmt.Printf("Chart oci://%s\n", tag)
		return nil
	}, nil
}

func taken(tag name.Tag, fix string) error {
	return fmt.Errorf("%s exists with other content: %s", tag, fix)
}

// lookUp returns nil for a tag that is absent. Some registries say of a new
// repository that access is denied; if it really is, the push says so.
func lookUp(tag name.Tag) (*remote.Descriptor, error) {
	found, err := remote.Get(tag, login)
	if refusal, ok := errors.AsType[*transport.Error](err); ok &&
		slices.Contains([]int{http.StatusNotFound, http.StatusUnauthorized, http.StatusForbidden}, refusal.StatusCode) {
		return nil, nil
	}
	if err != nil {
		return nil, fmt.Errorf("looking for %s: %w", tag, err)
	}
	return found, nil
}

func holdsChart(pushed *remote.Descriptor, chart string) (bool, error) {
	manifest, err := v1.ParseManifest(strings.NewReader(string(pushed.Manifest)))
	if err != nil {
		return false, err
	}
	archive, err := os.Open(chart)
	if err != nil {
		return false, err
	}
	defer archive.Close()
	digest, _, err := v1.SHA256(archive)
	return slices.ContainsFunc(manifest.Layers, func(layer v1.Descriptor) bool { return layer.Digest == digest }), err
}

func isLoopback(address string) bool {
	host := (&url.URL{Host: address}).Hostname()
	return host == "localhost" || net.ParseIP(host).IsLoopback()
}
