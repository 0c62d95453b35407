package engine

import (
	"time"

	"github.com/hostconform/hostconform/fakehost/catalog"
)

// wait is the one thing that a run is waiting for.
type wait struct {
	cancel func()
	// cut, if set, is how the run goes on when a test cues a step in the middle of the wait.
	cut func()
}

// park makes the run wait. The function it returns goes on with then, unless the wait has been
// cancelled since, and must be called under the lock.
func (r *run) park(then func()) (resume func()) {
	w := &wait{}
	r.wait = w
	return func() {
		if r.wait == w {
			r.wait = nil
			then()
		}
	}
}

func (r *run) cancelWait() {
	if r.wait != nil && r.wait.cancel != nil {
		r.wait.cancel()
	}
	r.wait = nil
}

// soon goes on within the current Do, after the other runs that are ready.
func (r *run) soon(then func()) { r.engine.later(r.park(then)) }

// sleep goes on when the host's clock has moved by d.
func (r *run) sleep(d time.Duration, then func()) {
	resume := r.park(then)
	stop := r.engine.config.Clock.AfterFunc(d, func() { r.engine.Do(resume) })
	r.wait.cancel = func() { stop() }
}

// lag goes on late if the quirk is on.
func (r *run) lag(quirk string, then func()) {
	if r.engine.Has(quirk) {
		r.sleep(catalog.QuirkLag, then)
	} else {
		r.soon(then)
	}
}

// hold goes on when the named hold is released. The empty name is no hold.
func (r *run) hold(name string, then func()) {
	resume := r.park(then)
	waiting := false
	if name != "" {
		waiting, r.wait.cancel = r.engine.config.Holds.Reach(name, func() { r.engine.Do(resume) })
	}
	if !waiting {
		r.engine.later(resume)
	}
}
