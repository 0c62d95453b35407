package join

import (
	"context"
	"errors"
	"slices"

	"github.com/hostconform/hostconform/impl/host"
)

// steerAll puts a line into the inbox of each named child, or of every running one.
func (j *Joiner) steerAll(ctx context.Context, picks []*pick, args arguments, result *Result) {
	possible := j.host.HasInbox() && (j.host.Has(host.SeamPrompt) || j.host.Has(host.SeamSynthetic))
	if possible {
		j.look(ctx, picks)
	}
	if args.ids == nil {
		picks = running(picks)
	}
	counts := map[Outcome]int{}
	for _, p := range picks {
		verdict, parked := Verdict{Outcome: NoSeam}, []Verdict(nil)
		if possible && args.wake {
			parked = j.sweep(ctx, p) // or the new run would take them
		}
		if possible {
			verdict = j.steer(ctx, p, args)
		}
		if verdict.Outcome == Steered && !args.wake {
			// The child can settle between the check and the send.
			j.look(ctx, []*pick{p})
			parked = j.sweep(ctx, p)
		}
		if slices.ContainsFunc(parked, func(v Verdict) bool { return v.InboxID == verdict.InboxID }) {
			verdict.Outcome, verdict.Reason = NotSteered, ReasonParked
		}
		counts[verdict.Outcome]++
		child := p.child
		child.Steer, child.Parked = &verdict, parked
		result.Children = append(result.Children, child)
	}
	result.action, result.Tally = ActionSteer, ActionSteer.Tally(counts)
}

// steer sends one line. To a child that has settled, that is no interjection but the start of a
// second run. So without wake the line is refused there, and is sent in a way that wakes nothing.
func (j *Joiner) steer(ctx context.Context, p *pick, args arguments) Verdict {
	live := p.child.State == Running && !p.child.Unconfirmed
	if !live && !args.wake {
		return Verdict{Outcome: NotSteered, Reason: ReasonNotRunning}
	}
	verdict := j.send(ctx, p.child.SessionID, host.Input{Text: args.steer, Delivery: args.delivery, Wake: args.wake})
	if verdict.Outcome != Steered {
		return verdict
	}
	checked := p.version
	if live && args.wake {
		j.look(ctx, []*pick{p}) // it may have settled before the line came, which then starts a run
	}
	j.update(p, func(r *row) {
		r.lines = append(r.lines, verdict.InboxID)
		if !args.wake {
			return
		}
		if live && r.State != Running || !live && r.version == checked { // else the line has its run
			r.reopen()
			r.woken, r.Stop = verdict.InboxID, nil
			j.touch(r)
		}
		r.superseded = r.rerun
	})
	return verdict
}

// send falls back on a synthetic item only where the prompt certainly did not go in. After any
// other failure a second line could be a duplicate.
func (j *Joiner) send(ctx context.Context, sessionID string, input host.Input) Verdict {
	seam := host.SeamPrompt
	inboxID, err := j.host.Prompt(ctx, sessionID, input)
	if (errors.Is(err, host.ErrNoSeam) || host.IsNotFound(err)) && j.host.Has(host.SeamSynthetic) {
		seam = host.SeamSynthetic
		inboxID, err = j.host.Synthetic(ctx, sessionID, input)
	}
	switch {
	case err != nil:
		return Verdict{Outcome: NotSteered, Reason: ReasonThrew, Note: noteOf(err)}
	case inboxID == "":
		return Verdict{Outcome: NotSteered, Reason: ReasonNoID}
	}
	return Verdict{Outcome: Steered, InboxID: inboxID, Seam: seam}
}

// sweep withdraws the steered lines that a settled child never took. Left parked, they would reach
// whichever run comes next. A line that cannot be looked for, or whose withdrawal fails, is kept for
// the next sweep.
func (j *Joiner) sweep(ctx context.Context, p *pick) (parked []Verdict) {
	if p.child.State == Running || p.child.SettleSource == ByParentIdle {
		return nil
	}
	var lines []string
	j.mu.Lock()
	lines, p.row.lines = p.row.lines, nil
	j.mu.Unlock()
	for _, inboxID := range lines {
		isParked, dealtWith := j.isParked(ctx, p.child.SessionID, inboxID)
		if isParked {
			verdict := j.withdraw(ctx, p.child.SessionID, inboxID)
			parked, dealtWith = append(parked, verdict), verdict.Outcome != Threw
		}
		if !dealtWith {
			j.update(p, func(r *row) { r.lines = append(r.lines, inboxID) })
		}
	}
	return parked
}

func (j *Joiner) isParked(ctx context.Context, sessionID, inboxID string) (parked, known bool) {
	if waiting, known := j.isWaiting(ctx, sessionID, inboxID); known {
		return waiting, true
	}
	t := j.read(ctx, sessionID, func(t *transcript) bool { return t.has(inboxID) })
	if t.has(inboxID) {
		return false, true
	}
	known = t.err == nil && !t.mayBeCompacted()
	return known, known
}
