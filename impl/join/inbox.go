package join

import (
	"context"
	"slices"
	"time"

	"github.com/hostconform/hostconform/impl/host"
)

const (
	// maxInboxItems bounds one child's list in unread.
	maxInboxItems = 20
	// confirmationWait is how long an unsend waits for the event that names its item, where nothing
	// else can tell. The event races with the answer.
	confirmationWait = 2 * time.Second
)

func (j *Joiner) listInboxes(ctx context.Context, picks []*pick, result *Result) {
	if j.host.Has(host.SeamInboxList) {
		j.look(ctx, picks)
	}
	for _, p := range picks {
		inbox, err := j.host.Inbox(ctx, p.child.SessionID)
		child := p.child
		child.Inbox = &Inbox{
			Outcome: Listed, Items: inbox.Items[:min(len(inbox.Items), maxInboxItems)],
			Total: len(inbox.Items) + inbox.Skipped, Skipped: inbox.Skipped,
		}
		if err != nil {
			verdict := failure(err)
			child.Inbox = &Inbox{Outcome: verdict.Outcome, Note: verdict.Note}
		}
		result.Children = append(result.Children, child)
	}
}

func (j *Joiner) unsend(ctx context.Context, picks []*pick, inboxID string, result *Result) {
	result.action = ActionUnsend
	for _, p := range picks { // one, unless the claim failed
		verdict := j.withdraw(ctx, p.child.SessionID, inboxID)
		j.update(p, func(r *row) {
			if verdict.Outcome == Cancelled {
				r.forgetLine(inboxID)
			}
		})
		if verdict.Outcome != NoSeam {
			j.look(ctx, picks)
		}
		child := p.child
		child.Unsend = &verdict
		result.Children, result.Tally = []Child{child}, []Count{{verdict.Outcome, 1}}
	}
}

func (r *row) forgetLine(inboxID string) {
	r.lines = slices.DeleteFunc(r.lines, func(id string) bool { return id == inboxID })
	if r.woken == inboxID {
		r.woken = ""
	}
}

// withdrawal is an unsend that listens for the event that names its item.
type withdrawal struct {
	sessionID, inboxID string
	confirmed          chan struct{}
}

// confirmWithdrawal needs j.mu.
func (j *Joiner) confirmWithdrawal(sessionID, inboxID string) {
	for w := range j.withdrawals {
		if w.sessionID == sessionID && w.inboxID == inboxID {
			close(w.confirmed)
			delete(j.withdrawals, w)
		}
	}
}

// withdraw takes one item out of an inbox. The host answers alike whether or not it did, so
// Cancelled needs the event that names the item, or the item gone without having been delivered.
func (j *Joiner) withdraw(ctx context.Context, sessionID, inboxID string) Verdict {
	verdict := Verdict{Outcome: NoSeam, InboxID: inboxID}
	if !j.host.Has(host.SeamInboxCancel) {
		return verdict
	}
	wasWaiting, known := j.isWaiting(ctx, sessionID, inboxID)
	w := &withdrawal{sessionID, inboxID, make(chan struct{})}
	j.mu.Lock()
	j.withdrawals[w] = struct{}{}
	j.mu.Unlock()

	err := j.host.CancelInbox(ctx, sessionID, inboxID)
	vanished := false
	if wasWaiting {
		vanished, known = j.hasVanished(ctx, sessionID, inboxID)
	}
	if err == nil && !known && j.host.Has(host.SeamEvents) {
		_ = j.clock.Sleep(ctx, j.clock.Now().Add(confirmationWait), w.confirmed) // an ended ctx just cuts the wait
	}

	j.mu.Lock()
	defer j.mu.Unlock()
	_, unconfirmed := j.withdrawals[w]
	delete(j.withdrawals, w)
	switch {
	case vanished || !unconfirmed:
		verdict.Outcome = Cancelled
	case err != nil:
		verdict.Outcome, verdict.Note = Threw, noteOf(err)
	default:
		verdict.Outcome = NoOperation
	}
	return verdict
}

// isWaiting reports whether the item is in the inbox. That is not known if the inbox cannot be read,
// or holds items that cannot be named.
func (j *Joiner) isWaiting(ctx context.Context, sessionID, inboxID string) (waiting, known bool) {
	inbox, err := j.host.Inbox(ctx, sessionID)
	waiting = slices.ContainsFunc(inbox.Items, func(item host.InboxItem) bool { return item.ID == inboxID })
	return waiting, waiting || err == nil && inbox.Skipped == 0
}

// hasVanished reports whether the item is in neither the inbox nor the transcript. A delivery moves
// it from the first to the second, so they are read in that order.
func (j *Joiner) hasVanished(ctx context.Context, sessionID, inboxID string) (vanished, known bool) {
	if waiting, known := j.isWaiting(ctx, sessionID, inboxID); waiting || !known {
		return false, known
	}
	messages, err := j.host.Messages(ctx, sessionID)
	delivered := (&transcript{messages: messages}).has(inboxID)
	return err == nil && !delivered, err == nil
}
