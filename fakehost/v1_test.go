package fakehost_test

import (
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/script"
)

func TestV1TitlesATopLevelSessionAfterItsOnlyPrompt(t *testing.T) {
	r := newRig(t, "", fakehost.As(v1))
	for want, session := range map[string]script.Session{
		"A title":          {},
		"mine":             {Title: "mine"},
		"Child session - ": {Parent: "ses_lead"},
		"New session - ":   {Messages: []script.Message{{User: "an earlier prompt"}}},
	} {
		ids, err := r.Preload(session)
		require.NoError(t, err)
		r.ok("POST", "/session/"+ids[0]+"/message", `{"parts":[{"type":"text","text":"go"}]}`)
		assert.Contains(t, r.ok("GET", "/session/"+ids[0], ""), `"title":"`+want)
	}
}

func TestTheGlobalStreamCarriesTheDeepestBody(t *testing.T) {
	const levels = 9999 // with the body itself, all that encoding/json reads
	deep := strings.Repeat(`{"a":`, levels) + "1" + strings.Repeat("}", levels)
	r := newRig(t, "", fakehost.As(v1))
	response, err := r.open("GET", "/global/event", "")
	require.NoError(t, err)
	defer response.Body.Close()

	r.ok("POST", "/session", `{"metadata":`+deep+"}")
	r.Restart()
	streamed, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	assert.True(t, strings.Contains(string(streamed), deep), "the stream lacks the session's metadata")
}
