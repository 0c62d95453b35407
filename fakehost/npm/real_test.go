//go:build real

package npm_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/sebdah/goldie/v2"
	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost/catalog"
	"github.com/hostconform/hostconform/steps/realhost"
	"github.com/hostconform/hostconform/steps/realhost/realtest"
	"github.com/hostconform/hostconform/steps/stage"
)

func TestMain(m *testing.M) { realtest.Main(m) }

// TestProbeOnReal checks the golden files against the real hosts. With -update it writes them.
func TestProbeOnReal(t *testing.T) {
	plugin, err := filepath.Abs(filepath.Join("testdata", "probe"))
	require.NoError(t, err)
	realtest.Each(t, func(t *testing.T, version, binary string) {
		p := newProbe(t)
		host, err := realhost.Start(p.ctx, binary, realhost.Options{Plugins: []string{plugin}, Env: []string{p.env()}, Cold: true})
		require.NoError(t, err)
		t.Cleanup(func() { require.NoError(t, host.Close()) })
		access := stage.Access{Username: realhost.Username, Password: host.Password(), Directory: host.Directory()}

		seen := p.play(stage.New(host, catalog.Nearest(version), access))

		goldie.New(t).Assert(t, "probe-"+version, seen)
	})
}

// TestRealPublishedPlugins runs third-party code, so it needs this package's TestMain, which leaves only
// loopback. $FAKEHOST_PLUGINS_DIR is a folder in which published/package.json has been installed.
func TestRealPublishedPlugins(t *testing.T) {
	plugins := os.Getenv("FAKEHOST_PLUGINS_DIR")
	require.NotEmpty(t, plugins, "set FAKEHOST_PLUGINS_DIR, or run make verify")
	node := exec.CommandContext(t.Context(), "node", "--test", "--test-reporter=spec", filepath.Join("published", "plugins.js"))
	node.Env = []string{
		"HOME=" + t.TempDir(), "TMPDIR=" + t.TempDir(), "PATH=" + os.Getenv("PATH"),
		"FAKEHOST_BIN=" + os.Getenv("FAKEHOST_BIN"), "FAKEHOST_PLUGINS_DIR=" + plugins,
	}
	out, err := node.CombinedOutput()
	require.NoError(t, err, "%s", out)
	t.Logf("%s", out)
}
