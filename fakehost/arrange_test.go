package fakehost_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost/script"
)

func (r rig) put(sessions ...script.Session) error {
	return r.SetScript(script.Script{Sessions: sessions})
}

func (r rig) sessions() string { return r.ok("GET", "/api/session", "") }

func TestAScriptPutAgainLeavesItsSessionsAsTheyAre(t *testing.T) {
	r := newRig(t, "")
	twin := script.Session{Title: "twin", Parent: "ses_lead"}
	sessions := []script.Session{{ID: "ses_lead", Title: "lead"}, twin, twin}
	require.NoError(t, r.put(sessions...))
	r.prompt("go")
	before := r.sessions()
	require.Equal(t, 2, strings.Count(before, `"twin"`))

	require.NoError(t, r.put(sessions...))
	assert.Equal(t, before, r.sessions())

	require.NoError(t, r.put())
	require.NoError(t, r.put(sessions...))
	assert.Equal(t, before, r.sessions(), "with another script in between")

	require.NoError(t, r.put(twin, twin, twin))
	assert.Equal(t, 3, strings.Count(r.sessions(), `"twin"`))
}

func TestAScriptCannotChangeASessionThatExists(t *testing.T) {
	r := newRig(t, "")
	r.ok("POST", "/api/session", `{"id":"ses_client"}`)
	before := r.sessions()
	for _, given := range []script.Session{{ID: "ses_lead", Title: "changed"}, {ID: "ses_client"}} {
		assert.ErrorContains(t, r.put(script.Session{Title: "new"}, given), `session "`+given.ID+`" exists already`)
	}
	assert.Equal(t, before, r.sessions())
}

func TestAScriptLoadsASessionAgainOnceItIsGone(t *testing.T) {
	r := newRig(t, "")
	r.ok("DELETE", "/api/session/ses_lead", "")
	require.NoError(t, r.put(script.Session{ID: "ses_lead", Title: "lead"}, script.Session{Title: "nameless"}))
	assert.Contains(t, r.sessions(), `"lead"`)

	r.Reset()
	require.NoError(t, r.put(script.Session{Title: "nameless"}))
	assert.Contains(t, r.sessions(), `"lead"`)
	assert.Contains(t, r.sessions(), `"nameless"`)
}
