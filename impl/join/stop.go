package join

import (
	"context"
	"slices"

	"github.com/hostconform/hostconform/impl/host"
)

// stopAll interrupts the picks. A named id is always asked of the host, whatever its row says: the
// row may have missed that the child was woken.
func (j *Joiner) stopAll(ctx context.Context, picks []*pick, args arguments, result *Result) {
	if args.ids == nil {
		j.look(ctx, picks)
		picks = slices.DeleteFunc(slices.Clone(picks), func(p *pick) bool {
			return p.child.State != Running && p.child.SettleSource != ByParentIdle
		})
	}
	counts := map[Outcome]int{}
	var unsettled []*pick
	for _, p := range picks {
		verdict := j.stop(ctx, p.child.SessionID)
		counts[verdict.Outcome]++
		j.update(p, func(r *row) {
			r.Stop = &verdict
			if verdict.Outcome == Stopped {
				r.woken = ""
				r.settle(ByHost, string(host.RunInterrupted), j.clock.Now())
				j.touch(r)
			}
		})
		if verdict.Outcome != Stopped {
			unsettled = append(unsettled, p)
		}
	}
	j.look(ctx, unsettled)
	for _, p := range picks {
		result.Children = append(result.Children, p.child)
	}
	result.action, result.Tally = ActionStop, ActionStop.Tally(counts)
}

func (j *Joiner) stop(ctx context.Context, sessionID string) Verdict {
	interruption, err := j.host.Interrupt(ctx, sessionID)
	switch {
	case err != nil:
		return failure(err)
	case interruption == host.Interrupted:
		return Verdict{Outcome: Stopped}
	case interruption == host.NothingRan:
		return Verdict{Outcome: WasIdle}
	}
	return Verdict{Outcome: Unknown}
}
