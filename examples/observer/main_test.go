package main

import (
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/require"
)

func TestTheObserverOutlivesA429(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var out strings.Builder
		require.NoError(t, run(t.Context(), &out))
		require.Equal(t, `step 1: the observer reads it, and stays silent
step 2: 1 observed segment(s) lost (delivery): session.prompt: HTTP 429: Too Many Requests
step 3: The report is queued for implementer. It may not have been read yet, and no answer will come.

the implementer reads:
<observer-report from="observer:watcher">
That test guards a real bug. Keep it.
</observer-report>
and says: I have put the test back.
`, out.String())
	})
}
