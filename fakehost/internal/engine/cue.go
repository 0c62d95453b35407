package engine

import "github.com/hostconform/hostconform/fakehost/script"

// cue is a step that a session is about to take.
type cue struct {
	script.Step
	// childID is the id that the step's delegation gives its child. Empty lets the host choose.
	childID string
}

// Cue makes a session take a step ahead of the script, and starts a run if there is none. The step
// takes over one that is held, delayed or waiting for a retry. If it delegates, Cue returns the id
// that the child gets.
func (e *Engine) Cue(s *Session, step script.Step) (childID string) {
	if step.Delegate != nil {
		childID = e.NewID("ses")
	}
	s.cued = append(s.cued, cue{step, childID})
	e.wake(s)
	if r := s.run; r.wait != nil && r.wait.cut != nil && len(s.cued) == 1 {
		takeOver := r.wait.cut
		r.cancelWait()
		r.soon(takeOver)
	}
	return childID
}
