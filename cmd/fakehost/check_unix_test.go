//go:build unix

package main

import (
	"bufio"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The subject and its child hold a named pipe open, which therefore ends only when both are gone.
func TestCtrlCEndsTheSubjectsProcessTree(t *testing.T) {
	alive := filepath.Join(t.TempDir(), "alive")
	require.NoError(t, syscall.Mkfifo(alive, 0o600))
	const subject = `exec 3>"$0"; trap "" INT TERM; sleep 600 &
		read -r _; echo '{"id":1,"result":{"protocol":1,"profiles":["observer"]}}'; read -r _; echo started >&3; wait`
	var stderr strings.Builder
	check := exec.Command("fakehost", "check", "--jobs=1", "--timeout=10m", "--", "sh", "-c", subject, alive)
	check.Stderr = &stderr
	require.NoError(t, check.Start())
	pipe, err := os.Open(alive)
	require.NoError(t, err)
	defer pipe.Close()
	_, err = bufio.NewReader(pipe).ReadString('\n')
	require.NoError(t, err)

	require.NoError(t, check.Process.Signal(os.Interrupt))

	require.EqualError(t, check.Wait(), "exit status 2")
	assert.Equal(t, "fakehost: interrupted\n", stderr.String())
	_ = pipe.SetReadDeadline(time.Now().Add(time.Minute)) // not every system has deadlines on these
	_, err = io.ReadAll(pipe)
	assert.NoError(t, err)
}
