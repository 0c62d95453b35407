package script_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/hostconform/hostconform/fakehost/script"
)

func says(texts ...string) (steps []script.Step) {
	for _, text := range texts {
		steps = append(steps, script.Step{Say: text})
	}
	return steps
}

func next(p *script.Player, session, agent string, prompts ...string) string {
	step, ok := p.Next(session, agent, prompts)
	if !ok {
		return "no step"
	}
	return step.Say
}

func TestAnEntryBelongsToTheFirstSessionThatTakesAStep(t *testing.T) {
	p := script.NewPlayer([]script.Reply{{Match: "go", Steps: says("a1", "a2")}, {Match: "go", Steps: says("b1", "b2")}})
	assert.Equal(t, "a1", next(p, "A", "", "go on"))
	assert.Equal(t, "b1", next(p, "B", "", "go on"))
	assert.Equal(t, "no step", next(p, "C", "", "go on"))
	assert.Equal(t, "a2", next(p, "A", "", "go on", "a later prompt"))
	assert.Equal(t, "no step", next(p, "A", "", "go on", "a later prompt"))
	assert.Equal(t, []script.Unused{{Index: 1, Match: "go", Taken: 1, Left: 1}}, p.Unused())
}

func TestAnEntryNeedsItsTextAndItsAgent(t *testing.T) {
	p := script.NewPlayer([]script.Reply{{Match: "test", Agent: "tester", Steps: says("tested")}, {Steps: says("anything")}})
	assert.Equal(t, "anything", next(p, "A", "build", "test it"))
	assert.Equal(t, "no step", next(p, "B", "tester", "hello"))
	assert.Equal(t, "tested", next(p, "B", "tester", "hello", "test it"))
	p.Add(script.Reply{Match: "hello", Steps: says("added")})
	assert.Equal(t, "added", next(p, "B", "tester", "hello", "test it"))
	assert.Empty(t, p.Unused())
}

func TestReleaseResumesInOrderAndLeavesTheHoldOpen(t *testing.T) {
	holds := script.NewHolds()
	var resumed []string
	reach := func(who string) (bool, func()) { return holds.Reach("h", func() { resumed = append(resumed, who) }) }
	reach("first")
	_, cancel := reach("cancelled")
	reach("last")
	cancel()
	holds.Rearm()
	assert.Empty(t, resumed)

	holds.Release("h")
	waiting, _ := reach("late")
	assert.False(t, waiting)
	assert.Equal(t, []string{"first", "last"}, resumed)

	holds.Rearm()
	waiting, _ = reach("rearmed")
	assert.True(t, waiting)
	holds.Close()
	waiting, _ = reach("closed")
	assert.False(t, waiting)
	assert.Equal(t, []string{"first", "last", "rearmed"}, resumed)
}

func TestAwaitEnds(t *testing.T) {
	for name, c := range map[string]struct {
		act  func(*script.Holds, context.CancelFunc)
		want error
	}{
		"reached":   {func(h *script.Holds, _ context.CancelFunc) { h.Rearm(); h.Reach("h", func() {}) }, nil},
		"reset":     {func(h *script.Holds, _ context.CancelFunc) { h.Reset() }, script.ErrAbandoned},
		"closed":    {func(h *script.Holds, _ context.CancelFunc) { h.Close() }, script.ErrAbandoned},
		"cancelled": {func(_ *script.Holds, cancel context.CancelFunc) { cancel() }, context.Canceled},
	} {
		synctest.Test(t, func(t *testing.T) {
			holds, ended := script.NewHolds(), make(chan error, 1)
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			go func() { ended <- holds.Await(ctx, "h") }()
			synctest.Wait()
			assert.Empty(t, ended, name)
			c.act(holds, cancel)
			assert.ErrorIs(t, <-ended, c.want, name)
		})
	}
}
