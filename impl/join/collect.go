package join

import (
	"context"
	"slices"
	"time"

	"github.com/hostconform/hostconform/impl/host"
)

// pollInterval is how often a wait asks the host, in case an event was lost.
const pollInterval = time.Second

// budget is what a call may wait. A second wait after one that settled nothing is cut short,
// because a lead that waits again has parked instead of working.
func (j *Joiner) budget(caller string, args arguments) Wait {
	wait := Wait{BudgetMs: min(args.waitMs, j.config.MaxWait.Milliseconds())}
	j.mu.Lock()
	defer j.mu.Unlock()
	if streak := j.lead(caller).streak; streak > 0 && wait.BudgetMs > 0 {
		wait.BudgetMs, wait.Streak = min(wait.BudgetMs, j.config.RepeatWait.Milliseconds()), streak
	}
	return wait
}

// collect waits until every pick has settled or the deadline has come, and reads the replies.
func (j *Joiner) collect(ctx context.Context, call Call, picks []*pick, deadline time.Time, result *Result) {
	settledAny := j.await(ctx, picks, deadline)
	result.Wait.WaitedMs = min(elapsedMs(call.At, j.clock.Now()), result.Wait.BudgetMs)
	if result.Wait.BudgetMs > 0 {
		j.mu.Lock()
		if caller := j.lead(call.SessionID); settledAny {
			caller.streak = 0
		} else {
			caller.streak++
		}
		j.mu.Unlock()
	}
	for _, p := range picks {
		child := p.child
		if child.State != Running {
			child.Body = j.body(ctx, p)
			child.Parked = j.sweep(ctx, p)
		}
		result.Children = append(result.Children, child)
	}
	result.Goal = j.goal(ctx, call.SessionID)
}

// await reports whether the wait was of use: no child is left open, or fewer than at first.
func (j *Joiner) await(ctx context.Context, picks []*pick, deadline time.Time) (settledAny bool) {
	atFirst := -1
	for {
		j.mu.Lock()
		changed := j.changed
		j.mu.Unlock()
		now := j.clock.Now()
		j.look(ctx, picks)
		open := len(running(picks))
		if atFirst < 0 {
			atFirst = open
		}
		next := slices.MinFunc([]time.Time{deadline, now.Add(pollInterval)}, time.Time.Compare)
		if open == 0 || !now.Before(deadline) || j.clock.Sleep(ctx, next, changed) != nil {
			return open == 0 || open < atFirst
		}
	}
}

func running(picks []*pick) []*pick {
	return slices.DeleteFunc(slices.Clone(picks), func(p *pick) bool { return p.child.State != Running })
}

// body finds a settled child's reply. It is nil for a child that failed without a word.
func (j *Joiner) body(ctx context.Context, p *pick) *Body {
	t := p.transcript
	if t == nil {
		t = j.readChild(ctx, p)
	}
	reply := t.reply()
	body := &Body{Status: BodyRead, Source: t.source, Text: reply.Text, Complete: reply.Progress == host.Final}
	switch {
	case body.Text != "":
		body.Warning = p.child.SettleSource == ByParentIdle && !body.Complete
	case p.child.State == Failed:
		return nil
	case !p.superseded:
		envelope, _ := j.findEnvelope(ctx, p.child, func(e host.Envelope) bool { return e.State == host.EnvelopeCompleted })
		body = &Body{Status: BodyRead, Source: FromEnvelope, Text: envelope.Body}
	}
	switch {
	case body.Text == "" && t.err != nil:
		return &Body{Status: BodyUnreadable, Note: noteOf(t.err)}
	case body.Text == "":
		return &Body{Status: BodyMissing}
	case body.Complete:
		body.CompletedAt = reply.Completed.UnixMilli()
	}
	j.replies.offload(p.child.ParentID, body)
	return body
}
