package controller

import (
	"errors"
	"fmt"
	"time"

	jsonv1 "github.com/go-json-experiment/json/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"fleetops.dev/operators/vmc-status/internal/api"
	"fleetops.dev/operators/vmc-status/internal/rules"
	"fleetops.dev/pkg/served"
)

// sources answers the rules during one reconcile, and notes when to ask again.
type sources struct {
	*statusLoop
	// listing is set if a cache that was needed is still being filled.
	listing bool
	// probeDue is how long the probe's result stands, if one was used.
	probeDue time.Duration
}

func (s *sources) Cluster(key served.Key) rules.Read[*api.Cluster] {
	return readCache(s, key, s.clusters.Get)
}

func (s *sources) Class(key served.Key) rules.Read[*api.ClusterClass] {
	return readCache(s, key, s.classes.Get)
}

func (s *sources) ControlPlane(cluster *api.Cluster) rules.Read[*api.ControlPlane] {
	return readCache(s, served.KeyOf(cluster), func(served.Key) (*api.ControlPlane, error) {
		controlPlane, err := s.controlPlanes.get(cluster)
		if controlPlane != nil && controlPlane.Version() != "" {
			// A provider may use one of the other version fields for something else.
			return controlPlane, nil
		}
		return controlPlane, err
	})
}

func (s *sources) ProbedVersion(cluster *api.Cluster) (version rules.Read[string]) {
	if s.prober != nil {
		version, s.probeDue = s.prober.Version(served.KeyOf(cluster), cluster.UID)
	}
	return version
}

func readCache[T metav1.Object](s *sources, key served.Key, get func(served.Key) (T, error)) rules.Read[T] {
	object, err := get(key)
	read := readOf(object, err)
	if read.Outcome == rules.NotFound && !s.runtime.Shard.Related().HasNamespace(key.Namespace) {
		return rules.Read[T]{Outcome: rules.Failed, Failure: "its namespace is not watched; add it to --watch-namespace"}
	}
	s.listing = s.listing || read.Outcome == rules.Awaited
	return read
}

func readOf[T metav1.Object](object T, err error) rules.Read[T] {
	switch {
	case errors.Is(err, served.ErrSyncing):
		return rules.Read[T]{Outcome: rules.Awaited}
	case errors.Is(err, served.ErrNotServed):
		return rules.Read[T]{Outcome: rules.NotServed}
	case err != nil:
		return rules.Read[T]{Outcome: rules.Failed, Failure: describe(err)}
	case served.IsNil(object):
		return rules.Read[T]{Outcome: rules.NotFound}
	default:
		return rules.Read[T]{Outcome: rules.Found, Value: object}
	}
}

// describe gives the same text for every failure of one kind, so that a retry rewrites no VMC.
func describe(err error) string {
	var misfit *served.DecodeError
	var answer apierrors.APIStatus
	switch {
	case errors.As(err, &misfit):
		return misfitField(misfit) + " has an unexpected type or format"
	case apierrors.IsForbidden(err):
		return "forbidden; grant the operator's ServiceAccount the right to read this kind"
	case errors.As(err, &answer):
		return fmt.Sprintf("the API server answered with status %d", answer.Status().Code)
	default:
		return "the API server did not answer"
	}
}

func misfitField(misfit *served.DecodeError) string {
	if wrongType, is := errors.AsType[*jsonv1.UnmarshalTypeError](misfit); is && wrongType.Field != "" {
		return wrongType.Field
	}
	if wrongTime, is := errors.AsType[*time.ParseError](misfit); is {
		return fmt.Sprintf("the time %.40q", wrongTime.Value)
	}
	return "a field"
}
