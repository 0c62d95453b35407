package engine

import "slices"

// Forgotten is the outcome of a run that never ended, as after a restart. Only Ending gives it: no
// host stores or announces it.
const Forgotten Outcome = "forgotten"

// AnyDone is Session.Done for one of the sessions that have a run, even one that looks idle. It is
// nil if none has.
func (e *Engine) AnyDone() <-chan struct{} {
	for s := range e.running {
		return s.Done()
	}
	return nil
}

// Ending says how the last run of a session that has none now ended. last is that run's last
// message, which holds its error, and nil if the session has never run.
func (e *Engine) Ending(s *Session) (outcome Outcome, last *Message) {
	last = s.lastOfRun()
	switch {
	case last == nil:
		return "", nil
	case last.Kind == Idle:
		return last.Outcome, last
	case e.config.Rules.Inbox, last.Kind == Assistant && last.Completed == 0, s.IdleAt < max(last.Created, last.Completed):
		return Forgotten, last
	}
	return s.Outcome, last
}

// lastOfRun is the newest message that a run has written or read.
func (s *Session) lastOfRun() *Message {
	if s.BusyAt == 0 {
		return nil
	}
	for _, m := range slices.Backward(s.Messages) {
		if m.Kind != AgentSwitched && s.pending(m.ID) == nil {
			return m
		}
	}
	return nil
}
