package kube_test

import (
	"context"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/client/interceptor"

	"fleetops.dev/pkg/kube"
)

func TestOnlyAPatchThatIsQuicklyRepeatedOrDroppedBacksOff(t *testing.T) {
	for name, test := range map[string]struct {
		value         func(n int) string
		pause         time.Duration
		dropped       bool
		sent, reports int
	}{
		"the same":              {func(int) string { return "a" }, 0, false, 27, 1},
		"but for a time":        {func(n int) string { return time.Unix(int64(n), 0).UTC().Format(time.RFC3339) }, 0, false, 27, 1},
		"two values in turn":    {func(n int) string { return fmt.Sprint(n % 2) }, 0, false, 3600, 0},
		"once a minute":         {func(int) string { return "a" }, time.Minute, false, 60, 0},
		"dropped once a minute": {func(int) string { return "a" }, time.Minute, true, 24, 1},
	} {
		synctest.Test(t, func(t *testing.T) {
			var sent, reports int
			server := interceptor.NewClient(nil, interceptor.Funcs{
				Patch: func(_ context.Context, _ client.WithWatch, answer client.Object, _ client.Patch, _ ...client.PatchOption) error {
					if !test.dropped {
						answer.(*corev1.ConfigMap).Data = map[string]string{"key": test.value(sent)}
					}
					sent++
					answer.SetResourceVersion(fmt.Sprint(sent))
					return nil
				},
			})
			writer := kube.BackOffRepeats(server, func(client.Object) { reports++ })
			for began := time.Now(); time.Since(began) < time.Hour; time.Sleep(max(test.pause, time.Second)) {
				patch := fmt.Appendf(nil, `{"metadata":{"resourceVersion":"%d"},"data":{"key":%q}}`, sent, test.value(sent))
				if err := writer.Patch(t.Context(), new(corev1.ConfigMap), client.RawPatch(client.Merge.Type(), patch)); err != nil {
					require.ErrorAs(t, err, new(kube.RepeatedWriteError))
				}
			}
			require.Equal(t, []int{test.sent, test.reports}, []int{sent, reports}, name)
		})
	}
}
