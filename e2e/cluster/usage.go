package cluster

import (
	"fmt"
	"strings"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// CPUTime is the user and system time that a process has used. It needs Linux.
func CPUTime(t T, pid int) time.Duration {
	t.Helper()
	process, err := procfs.NewProc(pid)
	require.NoError(t, err)
	stat, err := process.Stat()
	require.NoError(t, err)
	return time.Duration(stat.CPUTime() * float64(time.Second))
}

// PeakMemory is the most bytes that a process has had resident, its binary included. It needs Linux.
func PeakMemory(t T, pid int) int64 {
	t.Helper()
	process, err := procfs.NewProc(pid)
	require.NoError(t, err)
	status, err := process.NewStatus()
	require.NoError(t, err)
	return int64(status.VmHWM)
}

// AddClutter creates 5,000 ConfigMaps and 5,000 Secrets of 20 KB that concern no operator.
func (c *Cluster) AddClutter(t T) {
	t.Helper()
	namespace, filler := c.Namespace(t), strings.Repeat("clutter ", 2500)
	Parallel(t, 5000, 16, func(t T, i int) {
		meta := metav1.ObjectMeta{Name: fmt.Sprintf("clutter-%d", i)}
		_, err := c.Clientset.CoreV1().ConfigMaps(namespace).Create(t.Context(),
			&corev1.ConfigMap{ObjectMeta: meta, Data: map[string]string{"filler": filler}}, metav1.CreateOptions{})
		require.NoError(t, err)
		_, err = c.Clientset.CoreV1().Secrets(namespace).Create(t.Context(),
			&corev1.Secret{ObjectMeta: meta, Data: map[string][]byte{"filler": []byte(filler)}}, metav1.CreateOptions{})
		require.NoError(t, err)
	})
}
