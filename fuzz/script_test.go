package fuzz

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost/script"
)

// FuzzScript holds that a script is either refused under its name, or valid and the same after a
// trip through JSON, which is how a client sends it.
func FuzzScript(f *testing.F) {
	f.Add("version: 1\nreplies:\n- match: a\n  steps:\n  - {say: b, hold: c, tool: {name: read, input: {n: [1, 2.5, null]}}}\n  - fail: {status: 429, retry_after: 1s}\nquirks: [late-busy]")
	f.Add("faults:\n- &f {on: session.get, status: 500, body: {a: b}, probability: 0.5}\n- {<<: *f, times: 2}\n- {event: e, patch: [{op: remove, path: /a}]}")
	f.Add(`{"version":1,"sessions":[{"id":"ses_a","messages":[{"user":"\ud83d\ude00"},{"assistant":"b","unfinished":true}]}]}`)
	f.Add("a: &a [*a]\r\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		s, err := script.Parse("name", []byte(text))
		if err != nil {
			require.Regexp(t, `^name:`, err.Error())
			return
		}
		require.NoError(t, s.Validate())
		sent, err := json.Marshal(s)
		require.NoError(t, err)
		received, err := script.Parse("name", sent)
		require.NoError(t, err)
		again, err := json.Marshal(received)
		require.NoError(t, err)
		require.JSONEq(t, string(sent), string(again))
	})
}
