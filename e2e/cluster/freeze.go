package cluster

import (
	"syscall"

	"github.com/stretchr/testify/require"
)

// Freeze stops the process where it is, as pausing its machine would, until thaw is called.
func (p *Process) Freeze(t T) (thaw func()) {
	t.Helper()
	require.NoError(t, p.command.Process.Signal(syscall.SIGSTOP))
	return func() { require.NoError(t, p.command.Process.Signal(syscall.SIGCONT)) }
}
