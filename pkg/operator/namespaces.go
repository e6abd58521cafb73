package operator

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
)

// forbiddenRetry is how often a forbidden namespace is tried. We may not watch RBAC.
const forbiddenRetry = 15 * time.Second

// forbiddenNamespace stops a Manager, so that the next one leaves that namespace out.
// Deleting a namespace deletes our Role in it, and that must not stop the work in the others.
type forbiddenNamespace struct {
	error
	name  string
	retry func(context.Context) error
}

// handleRefusal is the failureHandler of the caches that the start waits for.
func (m *Manager) handleRefusal(err error, retry func(context.Context) error) {
	if !apierrors.IsForbidden(err) && !apierrors.IsUnauthorized(err) {
		return
	}
	// Only the API server's message says which namespace an informer is for.
	i := slices.IndexFunc(m.Shard.Namespaces, func(name string) bool {
		return strings.Contains(err.Error(), fmt.Sprintf("in the namespace %q", name))
	})
	if i >= 0 && len(m.Shard.Namespaces) > 1 {
		m.stop(forbiddenNamespace{err, m.Shard.Namespaces[i], retry})
	} else if !m.ready.Load() {
		m.stop(fatalError{fmt.Errorf("missing permission to watch an input: %w", err)})
	}
}

// leaveOutForbiddenNamespaces narrows the shard, and restarts the Manager when one is allowed again.
func (m *Manager) leaveOutForbiddenNamespaces() {
	gauge := prometheus.NewGaugeVec(prometheus.GaugeOpts{
		Name: "fleetops_namespace_forbidden", Help: "1 for a watched namespace that is left out because it cannot be read, else 0.",
	}, []string{"namespace"})
	m.RegisterMetrics(gauge)
	m.Shard.Namespaces = slices.DeleteFunc(slices.Clone(m.Shard.Namespaces), func(name string) bool {
		gauge.WithLabelValues(name)
		stored, forbidden := m.forbidden.Load(name)
		if !forbidden {
			return false
		}
		gauge.WithLabelValues(name).Set(1)
		m.tasks.Go(func() error {
			return wait.PollUntilContextCancel(m.ctx, forbiddenRetry, false, func(ctx context.Context) (bool, error) {
				ctx, cancel := context.WithTimeout(ctx, requestTimeout)
				defer cancel()
				if stored.(forbiddenNamespace).retry(ctx) != nil {
					return false, nil
				}
				m.forbidden.Delete(name)
				return true, restartError("namespace " + name + " can be read again")
			})
		})
		return true
	})
}
