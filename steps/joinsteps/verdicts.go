package joinsteps

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/hostconform/hostconform/steps"
	"github.com/hostconform/hostconform/steps/protocol"
)

// maxListedItems is the longest list that unread may give for one child.
const maxListedItems = 20

func verdictSteps() []steps.Step {
	return []steps.Step{
		step(`the (stop|steer|unsend) verdict on {string} is ([a-z-]+)(?: \(([a-z-]+)\))?`, "Judges the outcome on the row, and the reason in brackets.", func(w *steps.World, action, name, outcome, reason string) error {
			return judgeRow(w, name, func(r row) error {
				verdict := verdictOf(r, action)
				return cmp.Or(steps.Equal("the "+action+" outcome", outcome, verdict.Outcome), steps.Equal("its reason", reason, verdict.Reason))
			})
		}),
		step(`{string} has no stop verdict`, "No stop was attempted on the row's run.", func(w *steps.World, name string) error {
			return judgeRow(w, name, func(r row) error { return steps.Equal("the stop outcome", "", r.Stop.Outcome) })
		}),
		step(`the (stop|steer|unsend) verdict on {string} quotes {string}`, "The verdict's note holds the text, and so does the answer's.", func(w *steps.World, action, name, part string) error {
			return judgeRow(w, name, func(r row) error {
				return cmp.Or(mentions("the note", verdictOf(r, action).Note, part), mentions("the answer's text", recall(w).answer.Text, part))
			})
		}),
		step(`the outcomes are counted as {string}`, `Judges the tally and its order, as in "1 stopped, 2 idle".`, func(w *steps.World, want string) error {
			var parts []string
			for _, count := range recall(w).outcome.Tally {
				parts = append(parts, fmt.Sprint(count.Count, " ", count.Outcome))
			}
			return steps.Equal("the tally", want, strings.Join(parts, ", "))
		}),
		step(`a parked line of {string} is reported, with the unsend verdict {word}`, "The row has exactly one.", func(w *steps.World, name, outcome string) error {
			return judgeRow(w, name, func(r row) error {
				if len(r.Parked) != 1 {
					return steps.Mismatch("the parked lines", 1, len(r.Parked))
				}
				return steps.Equal("the verdict on the parked line", outcome, r.Parked[0].Outcome)
			})
		}),
		step(`the inbox of {string} is reported as (no-seam|threw)`, "Judges an unread that listed nothing.", func(w *steps.World, name, outcome string) error {
			return judgeRow(w, name, func(r row) error { return steps.Equal("inbox.outcome", outcome, r.Inbox.Outcome) })
		}),
		step(`the inbox of {string} is reported with {int} items?, {int} of them skipped`, "Each item shown is one of the user's lines, and the list is as long as its bound allows.", inboxListed),
		step(`nothing in the answer holds {string}`, "Searches both the text and the outcome.", func(w *steps.World, part string) error {
			answer := recall(w).answer
			return cmp.Or(omits("the answer's text", answer.Text, part), omits("the outcome", string(answer.Outcome), part))
		}),
		step(`the host holds {int} items? in the inbox of {string}`, "Asks the host itself.", hostHolds),
		step(`the host shows {string} as (running|idle)`, "Asks the host itself, and gives it a moment.", hostShows),
	}
}

func verdictOf(r row, action string) protocol.JoinVerdict {
	return map[string]protocol.JoinVerdict{"stop": r.Stop, "steer": r.Steer, "unsend": r.Unsend}[action]
}

func inboxListed(w *steps.World, name string, total, skipped int) error {
	m := recall(w)
	return judgeRow(w, name, func(r row) error {
		errs := []error{
			steps.Equal("inbox.outcome", "listed", r.Inbox.Outcome),
			steps.Equal("inbox.total", total, r.Inbox.Total),
			steps.Equal("inbox.skipped", skipped, r.Inbox.Skipped),
			steps.Equal("the items shown", min(total-skipped, maxListedItems), len(r.Inbox.Items)),
		}
		for _, item := range r.Inbox.Items {
			errs = append(errs,
				steps.Equal("whether the host has the item "+item.ID, true, slices.Contains(m.lines, item.ID)),
				steps.Equal("the item's shape", "user steer", item.Type+" "+item.Delivery),
				mentions("the answer's text", m.answer.Text, item.ID))
		}
		return cmp.Or(errs...)
	})
}

func hostHolds(w *steps.World, want int, name string) error {
	return w.With(name, func(ctx context.Context, id string) error {
		var inbox struct{ Data []any }
		if err := w.Stage.Do(ctx, http.MethodGet, w.Stage.SessionPath(id)+"/inbox", nil, &inbox); err != nil {
			return err
		}
		return steps.Equal("the items in the inbox of "+name, want, len(inbox.Data))
	})
}

func hostShows(w *steps.World, name, state string) error {
	route := "active"
	if isV1(w) {
		route = "status"
	}
	return w.With(name, func(ctx context.Context, id string) error {
		return w.Eventually(func() error {
			var answer json.RawMessage
			if err := w.Stage.Do(ctx, http.MethodGet, w.Stage.SessionPath(route), nil, &answer); err != nil {
				return err
			}
			running := field(answer, id) != nil || field(answer, "data", id) != nil
			return steps.Equal("whether the host runs "+name, state == "running", running)
		})
	})
}
