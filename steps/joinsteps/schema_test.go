package joinsteps

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/steps"
	"github.com/hostconform/hostconform/steps/protocol"
)

func TestAnOutcomeOutsideItsSchemaFailsWithTheField(t *testing.T) {
	read := func(state string) error {
		outcome := json.RawMessage(`{"status": "ok", "children": [{"sessionID": "ses_a", "state": "` + state + `"}]}`)
		return decode(steps.Answer{Result: protocol.Result{Outcome: outcome}}, protocol.ToolJoin, new(any))
	}
	require.NoError(t, read("idle"))
	require.ErrorContains(t, read("done"), "got outcome.children[].state: enum: done")
}
