package gen2

import (
	"github.com/hostconform/hostconform/fakehost/internal/dialect"
	"github.com/hostconform/hostconform/fakehost/internal/engine"
)

// wait is session.wait. It answers once the session looks idle, which a quirk can make untrue, or
// has been removed.
func (d *Dialect) wait(r *dialect.Request) dialect.Answer {
	var session *engine.Session
	answer := d.onSession(func(_ *dialect.Request, s *engine.Session) dialect.Answer {
		session = s
		return dialect.NoContent()
	})(r)
	for session != nil {
		var done <-chan struct{}
		d.Do(func() {
			if session.Running() {
				done = session.Done()
			}
		})
		if done == nil {
			break
		}
		if !r.Await(done) {
			return dialect.Cut()
		}
	}
	return answer
}
