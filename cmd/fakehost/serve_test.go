//go:build unix

package main

import (
	"bufio"
	"io"
	"net/http"
	"os/exec"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startServe runs `serve` under a program name, and returns its first line split at the URL.
func startServe(t *testing.T, name string, env ...string) (cmd *exec.Cmd, greeting, url string) {
	cmd = exec.CommandContext(t.Context(), "fakehost", "serve", "--hostname=127.0.0.1", "--port=0", "--log-level=INFO")
	cmd.Args[0], cmd.Env = name, append([]string{}, env...) // nil would inherit the real variables
	stdout, err := cmd.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() })
	line, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)
	greeting, url, _ = strings.Cut(strings.TrimSpace(line), " on ")
	return cmd, greeting, url
}

func TestServeGreetsAsItsVersionDoes(t *testing.T) {
	_, greeting, _ := startServe(t, "fakehost")
	assert.Equal(t, "server listening", greeting)
	_, greeting, _ = startServe(t, "opencode")
	assert.Equal(t, "opencode server listening", greeting)
	_, greeting, _ = startServe(t, "opencode", "FAKEHOST_AS=2.1.2")
	assert.Equal(t, "server listening", greeting)
}

func TestServeReadsThePasswordVariablesOfItsVersion(t *testing.T) {
	for env, accepted := range map[string][]string{
		"": {"opencode:a", "opencode:b", "u:b"},
		"OPENCODE_PASSWORD=a OPENCODE_SERVER_PASSWORD=b":                           {"opencode:a"},
		"OPENCODE_SERVER_PASSWORD=b OPENCODE_SERVER_USERNAME=u":                    {"opencode:b"},
		"FAKEHOST_AS=1.19.5 OPENCODE_PASSWORD=a":                                   {"opencode:a", "opencode:b", "u:b"},
		"FAKEHOST_AS=1.19.5 OPENCODE_SERVER_PASSWORD=b OPENCODE_SERVER_USERNAME=u": {"u:b"},
	} {
		_, _, url := startServe(t, "fakehost", strings.Fields(env)...)
		for _, path := range []string{"/api/session", "/_fakehost/info"} {
			var got []string
			for _, user := range []string{"opencode:a", "opencode:b", "u:b"} {
				resp, err := http.Get(strings.Replace(url, "//", "//"+user+"@", 1) + path)
				require.NoError(t, err)
				resp.Body.Close()
				if resp.StatusCode != http.StatusUnauthorized {
					got = append(got, user)
				}
			}
			assert.Equal(t, accepted, got, "%s %s", env, path)
		}
	}
}

func TestSIGTERMEndsStreamsAndHeldRequests(t *testing.T) {
	cmd, _, url := startServe(t, "fakehost")
	get := func(path string) error {
		resp, err := http.Get(url + path)
		if err == nil {
			resp.Body.Close()
		}
		return err
	}
	added, err := http.Post(url+"/_fakehost/faults", "", strings.NewReader("{on: session.list, hold: never}"))
	require.NoError(t, err)
	added.Body.Close()
	stream, err := http.Get(url + "/api/event")
	require.NoError(t, err)
	defer stream.Body.Close()
	held := make(chan error)
	go func() { held <- get("/api/session") }()
	require.NoError(t, get("/_fakehost/holds/never"))

	require.NoError(t, cmd.Process.Signal(syscall.SIGTERM))
	assert.Error(t, <-held)
	_, _ = io.Copy(io.Discard, stream.Body)
	assert.NoError(t, cmd.Wait())
}
