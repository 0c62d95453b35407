package fakehost_test

import (
	"context"
	"errors"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/script"
)

func everyCall(script.Call) bool { return true }

func TestATurnMeetsThePointsInOrderAndTheirChangesTakeEffect(t *testing.T) {
	eachGeneration(t, func(t *testing.T, as fakehost.Option) {
		r := newRig(t, `replies: [{match: rewritten, steps: [{say: said, tool: {name: read, input: {path: a}, output: scripted}}, {}]}]`, as)
		points := make(chan string, 16)
		r.Intercept(everyCall, func(_ context.Context, call script.Call) script.Call {
			switch call.Point {
			case script.PointPrompt:
				call.Text = "rewritten"
			case script.PointText:
				call.Text += " and edited"
			case script.PointToolBefore:
				call.Input["path"] = "b"
			case script.PointTool, script.PointToolAfter:
				call.Output += fmt.Sprint(" ", call.Input["path"])
			}
			points <- call.Point
			return call
		})
		r.prompt("original")

		for _, want := range []string{"prompt", "model", "text", "tool.before", "tool", "tool.after", "model", "idle"} {
			require.Equal(t, want, <-points)
		}
		transcript := r.transcript("ses_lead")
		stored := `"path":"a"`
		if r.Version() == v1 {
			stored = `"path":"b"` // there a hook changes the very object that the transcript holds
		}
		for _, want := range []string{"rewritten", "said and edited", stored, "scripted b b"} {
			assert.Contains(t, transcript, want)
		}
		assert.NotContains(t, transcript, "original")
	})
}

func TestAnErrorAtAPointFailsWhatItGuards(t *testing.T) {
	for point, event := range map[string]string{
		script.PointModel: "session.execution.failed", script.PointToolBefore: "session.tool.failed",
	} {
		r := newRig(t, `replies: [{steps: [{tool: {name: read}}]}]`)
		r.Intercept(func(call script.Call) bool { return call.Point == point }, func(_ context.Context, call script.Call) script.Call {
			call.Error = "vetoed"
			return call
		})
		r.prompt("go")
		assert.Contains(t, r.await(event), `{"message":"vetoed","type":"unknown"}`)
	}
}

func TestAnInterruptCancelsAHandlerAndIgnoresItsAnswer(t *testing.T) {
	r := newRig(t, `replies: [{steps: [{tool: {name: slow}}]}]`)
	r.HandleTool("slow", func(ctx context.Context, _ script.Call) (string, error) {
		<-ctx.Done()
		return "too late", nil
	})
	r.prompt("go")
	interrupted, err := r.Interrupt("ses_lead")
	require.NoError(t, err)
	assert.True(t, interrupted)

	require.NoError(t, r.Close())
	assert.Equal(t, 1, r.count("session.tool.failed"))
	assert.Zero(t, r.count("session.tool.success"))
}

func TestARemovedHandlerLeavesTheScriptedOutput(t *testing.T) {
	r := newRig(t, `replies: [{steps: [{tool: {name: read, output: scripted}}]}]`)
	r.HandleTool("read", func(context.Context, script.Call) (string, error) { return "", errors.New("handled") })()
	r.prompt("go")
	assert.Contains(t, r.transcript("ses_lead"), "scripted")
}
