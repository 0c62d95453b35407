package gen2

import (
	"github.com/hostconform/hostconform/fakehost/internal/dialect"
	"github.com/hostconform/hostconform/fakehost/internal/engine"
)

// wait is session.wait. It answers once the session looks idle, which a quirk can make untrue.
func (d *Dialect) wait(r *dialect.Request) dialect.Answer {
	for {
		var done <-chan struct{}
		answer := d.onSession(func(_ *dialect.Request, s *engine.Session) dialect.Answer {
			if s.Running() {
				done = s.Done()
			}
			return dialect.NoContent()
		})(r)
		if done == nil {
			return answer
		}
		if !r.Await(done) {
			return dialect.Cut()
		}
	}
}
