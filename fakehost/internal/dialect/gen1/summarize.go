package gen1

import (
	"github.com/hostconform/hostconform/fakehost/internal/dialect"
	"github.com/hostconform/hostconform/fakehost/internal/engine"
)

// summarize is session.compact. It answers when the summary is written, and the transcript keeps
// all that came before.
func (d *Dialect) summarize() dialect.Operation {
	return dialect.Operation{
		Body: []dialect.Field{
			{Name: "providerID", Required: true, Check: dialect.String},
			{Name: "modelID", Required: true, Check: dialect.String},
		},
		Serve: func(r *dialect.Request) dialect.Answer {
			var done <-chan struct{}
			answer := d.onSession(func(r *dialect.Request, s *engine.Session) dialect.Answer {
				d.Admit(s, engine.Input{Kind: engine.Compaction, Extra: dialect.Pick(r.Body, "auto")})
				d.Resume(s)
				done = s.Done()
				return dialect.OK(true)
			})(r)
			if !r.Await(done) {
				return dialect.Cut()
			}
			return answer
		},
	}
}
