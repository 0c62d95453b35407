package front

import (
	"context"
	"time"

	"github.com/hostconform/hostconform/fakehost/journal"
	"github.com/hostconform/hostconform/fakehost/script"
)

// wait is a request's way through its fault's delay and then its hold. It moves in the callbacks of
// the clock and the holds, and not in the request's goroutine, so the journal is right as soon as
// Advance or Release returns.
type wait struct {
	front  *Front
	hold   string
	ticket journal.Ticket
	passed chan struct{}
	ended  <-chan struct{}

	// Guarded by front.mu.
	cancel func() // withdraws from the delay or the hold
	left   bool   // the request waits no more
}

// startWait journals the request. The delay starts first, so a test that has seen the entry can
// advance past it, and the hold comes after, so one that has seen the hold reached finds the entry.
// The caller holds f.mu.
func (f *Front) startWait(fault *script.Fault, entry journal.Entry) *wait {
	w := &wait{front: f, hold: fault.Hold, passed: make(chan struct{}), ended: f.ended, cancel: func() {}}
	if entry.Held = fault.Delay > 0; entry.Held {
		stop := f.config.Clock.AfterFunc(time.Duration(fault.Delay), w.step(w.reachHold))
		w.cancel = func() { stop() }
	}
	w.ticket = f.config.Journal.Add(entry)
	if fault.Delay == 0 {
		w.reachHold()
	}
	return w
}

// step makes a callback of a method that needs the lock.
func (w *wait) step(next func()) func() {
	return func() {
		w.front.mu.Lock()
		defer w.front.mu.Unlock()
		if !w.left {
			next()
		}
	}
}

func (w *wait) reachHold() {
	held := false
	if w.hold != "" {
		held, w.cancel = w.front.config.Holds.Reach(w.hold, w.step(w.pass))
	}
	if held {
		w.front.config.Journal.SetHeld(w.ticket, true)
	} else {
		w.pass()
	}
}

func (w *wait) pass() {
	w.leave()
	close(w.passed)
}

func (w *wait) leave() {
	w.left = true
	w.cancel()
	w.front.config.Journal.SetHeld(w.ticket, false)
}

// passes blocks until the wait is over. It reports false if the client left, or the front was reset
// or closed: the request must then not reach the host.
func (w *wait) passes(ctx context.Context) bool {
	select {
	case <-w.passed:
	case <-w.ended:
	case <-ctx.Done():
	}
	w.step(w.leave)()
	select {
	case <-w.ended:
		return false
	default:
		return ctx.Err() == nil
	}
}
