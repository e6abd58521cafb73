// Package registry asks image registries for the digest of a tag.
package registry

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"
	"golang.org/x/sync/singleflight"
	"k8s.io/apimachinery/pkg/util/cache"

	"fleetops.dev/operators/oacp-deployment/internal/mirror"
)

const (
	// A release's tag is not meant to move, so its digest is remembered for long.
	digestLifetime = time.Hour
	// FailureLifetime is how long a failure is remembered, and so how soon it is worth asking again.
	FailureLifetime   = 30 * time.Second
	rememberedAnswers = 4096
)

// Resolver asks once for each image and credential, however many clusters want the answer.
type Resolver struct {
	timeout time.Duration
	running singleflight.Group
	answers *cache.LRUExpireCache
}

type answer struct {
	digest string
	err    error
}

// NewResolver takes the time that each source has to answer.
func NewResolver(timeout time.Duration) *Resolver {
	return &Resolver{timeout: timeout, answers: cache.NewLRUExpireCache(rememberedAnswers)}
}

// Resolve returns the digest that the first of sources to have the image gives for it.
// bundle holds more CAs to trust, and pullSecret is a .dockerconfigjson. Either may be empty.
func (r *Resolver) Resolve(ctx context.Context, sources []mirror.Source, bundle string, pullSecret []byte) (string, error) {
	var config struct {
		Auths map[string]authn.AuthConfig `json:"auths"`
	}
	// The decoder's error could quote a part of the Secret.
	if len(pullSecret) > 0 && json.Unmarshal(pullSecret, &config) != nil {
		return "", errors.New("the pull Secret is not a valid .dockerconfigjson")
	}
	var failures []string
	for _, source := range sources {
		found := r.askOnce(ctx, source, bundle, config.Auths)
		if found.err == nil {
			return found.digest, nil
		}
		failures = append(failures, fmt.Sprintf("%s: %v", source.Image, found.err))
	}
	return "", errors.New(cmp.Or(strings.Join(failures, "; "), "registries.conf blocks it, and has no mirror that serves tags"))
}

func (r *Resolver) askOnce(ctx context.Context, source mirror.Source, bundle string, auths map[string]authn.AuthConfig) answer {
	var options []name.Option
	if source.Insecure {
		options = append(options, name.Insecure)
	}
	ref, err := name.ParseReference(source.Image, options...)
	if err != nil {
		return answer{err: err}
	}
	credential := credentialFor(ref.Context(), auths)
	key := fmt.Sprintf("%x", sha256.Sum256(fmt.Appendf(nil, "%#v %#v %s", source, credential, bundle)))
	shared := r.running.DoChan(key, func() (any, error) {
		if known, found := r.answers.Get(key); found {
			return known, nil
		}
		// Others may be waiting for this answer, so the first caller's end does not cancel it.
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), r.timeout)
		defer cancel()
		digest, err := ask(ctx, ref, credential, newTransport(bundle, source.Insecure))
		lifetime := digestLifetime
		if err != nil {
			lifetime = FailureLifetime
		}
		r.answers.Add(key, answer{digest, err}, lifetime)
		return answer{digest, err}, nil
	})
	select {
	case result := <-shared:
		return result.Val.(answer)
	case <-ctx.Done():
		return answer{err: ctx.Err()}
	}
}

// ask leaves the server's own text out of its errors, because they end up in Events.
func ask(ctx context.Context, ref name.Reference, credential authn.AuthConfig, client *guardedTransport) (string, error) {
	defer client.base.CloseIdleConnections()
	auth := authn.Anonymous
	if credential != (authn.AuthConfig{}) {
		auth = authn.FromConfig(credential)
	}
	manifest, err := remote.Get(ref, remote.WithContext(ctx), remote.WithAuth(auth), remote.WithTransport(client))
	var refusal *transport.Error
	switch {
	case err == nil:
		return manifest.Digest.String(), nil
	case errors.As(err, &refusal):
		return "", fmt.Errorf("the registry answered %d %s", refusal.StatusCode, http.StatusText(refusal.StatusCode))
	case ctx.Err() != nil:
		return "", errors.New("the registry did not answer in time")
	case client.failure.Load() != nil:
		return "", *client.failure.Load()
	}
	return "", errors.New("the answer is not that of an image registry")
}

// credentialFor returns the entry that matches most of the repository's name.
func credentialFor(repository name.Repository, auths map[string]authn.AuthConfig) (best authn.AuthConfig) {
	var longest string
	for key, credential := range auths {
		scope := strings.TrimSuffix(key, "/")
		if _, address, isURL := strings.Cut(key, "://"); isURL {
			scope, _, _ = strings.Cut(address, "/")
		}
		if scope == "docker.io" {
			scope = name.DefaultRegistry
		}
		if strings.HasPrefix(repository.Name()+"/", scope+"/") && len(scope) > len(longest) {
			best, longest = credential, scope
		}
	}
	return best
}
