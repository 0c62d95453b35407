package fakehost_test

import (
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/catalog"
)

const busyScript = `
replies:
  - match: lead
    steps:
      - {say: Reading., tool: {name: read, input: {path: a.go, lines: 3}, output: package a}}
      - {delegate: {agent: tester, prompt: first, background: true}}
      - {delegate: {agent: reviewer, prompt: second, background: true}}
      - {fail: {status: 429, retry_after: 3s}}
      - {say: Done., hold: end}
  - {match: first, steps: [{say: one, delay: 2s}]}
  - {match: second, steps: [{fail: {status: 401}, delay: 2s}]}
faults:
  - {on: session.context, probability: 0.5, status: 503}
`

// everyByte plays the busy script, and returns all that a client and the journal saw of it.
func everyByte(t *testing.T, version string, seed uint64) string {
	r := newRig(t, busyScript, fakehost.As(version), fakehost.WithSeed(seed), fakehost.WithManualClock())
	events := r.subscribe()
	r.prompt("lead")
	require.NoError(t, r.Advance(time.Minute))
	r.Release("end")
	for range 8 {
		r.call("GET", "/api/session/ses_lead/context", "")
		r.call("GET", "/session/ses_lead/message", "")
	}
	require.Empty(t, r.Unused())
	r.Restart()
	return readAll(t, events) + r.ok("GET", "/_fakehost/journal", "")
}

func TestTheSameSeedGivesTheSameBytes(t *testing.T) {
	for _, version := range catalog.VersionNames() {
		t.Run(version, func(t *testing.T) {
			first := everyByte(t, version, 7)
			require.Contains(t, first, "heartbeat")
			for range 5 {
				require.Equal(t, first, everyByte(t, version, 7))
			}
			require.NotEqual(t, first, everyByte(t, version, 8))
		})
	}
}

func TestVirtualTimeMovesAnInMemoryHost(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t, `replies: [{steps: [{fail: {status: 429, retry_after: 1h}}, {say: through, delay: 1m}]}]`, fakehost.InMemory())
		began := time.Now()
		r.prompt("go")
		r.ok("POST", "/api/experimental/session/ses_lead/wait", "")
		require.Equal(t, time.Hour+time.Minute, time.Since(began))
		require.Contains(t, r.transcript("ses_lead"), "through")
	})
}
