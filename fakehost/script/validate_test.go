package script_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hostconform/hostconform/fakehost/script"
)

func TestAFaultThatCanNeverFireIsRefused(t *testing.T) {
	const patch = "patch: [{op: remove, path: /id}]"
	for fault, want := range map[string]string{
		"event: server.connected, " + patch:               "s.yaml:2: faults[0].event: server.connected belongs to one stream",
		"event: server.heartbeat, " + patch:               "s.yaml:2: faults[0].event: server.heartbeat belongs to one stream",
		"on: session.create, session: ses_n, lose: true":  "s.yaml:2: faults[0].session: session.create has no session in its path",
		"on: session.active, session: ses_n, lose: true":  "s.yaml:2: faults[0].session: session.active has no session in its path",
		"on: event.subscribe, session: ses_n, lose: true": "s.yaml:2: faults[0].session: event.subscribe has no session in its path",
	} {
		_, err := script.Parse("s.yaml", []byte("faults:\n- {"+fault+"}"))
		assert.ErrorContains(t, err, want)
	}
	for _, op := range []string{"session.get", "session.list", "session.todo", "experimental.session.wait"} {
		assert.NoError(t, script.Fault{On: op, Session: "ses_n", Lose: true}.Validate())
	}
}

func TestAParentIsNotListedAtOrAfterItsChild(t *testing.T) {
	for sessions, want := range map[string]string{
		"- id: ses_a\n  parent: ses_a":                               `s.yaml:3: sessions[0].parent: "ses_a" cannot be its own parent`,
		"- parent: ses_a\n- id: ses_a":                               `s.yaml:2: sessions[0].parent: "ses_a" is listed later`,
		"- {id: ses_a, parent: ses_b}\n- {id: ses_b, parent: ses_a}": `s.yaml:2: sessions[0].parent: "ses_b" is listed later`,
	} {
		_, err := script.Parse("s.yaml", []byte("sessions:\n"+sessions))
		assert.ErrorContains(t, err, want)
	}
	_, err := script.Parse("s.yaml", []byte("sessions: [{parent: ses_on_the_host}, {id: ses_a}, {parent: ses_a}, {}]"))
	assert.NoError(t, err)
}
