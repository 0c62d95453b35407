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
