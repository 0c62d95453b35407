package join

import (
	"context"
	"errors"
	"slices"

	"github.com/hostconform/hostconform/impl/host"
)

// ErrNoLedger is what Config.Ledger returns for a session that has no ledger.
var ErrNoLedger = errors.New("no ledger")

// goal lists what is still open on the host's todo list and in the ledger. It is clean only if at
// least one of them was read, and neither failed.
func (j *Joiner) goal(ctx context.Context, caller string) *Goal {
	todos, err := j.host.Todos(ctx, caller)
	if j.config.Ledger != nil {
		entries, ledgerErr := j.config.Ledger(caller)
		if !errors.Is(ledgerErr, ErrNoLedger) && (err == nil || errors.Is(err, host.ErrNoSeam)) {
			err = ledgerErr
		}
		todos = append(todos, entries...)
	}
	open := slices.DeleteFunc(todos, func(t host.Todo) bool { return t.Status == "completed" || t.Status == "cancelled" })
	switch {
	case len(open) > 0:
		return &Goal{Status: GoalOpen, Items: open}
	case err != nil:
		return &Goal{Status: GoalUnchecked, Note: noteOf(err)}
	}
	return &Goal{Status: GoalClean}
}
