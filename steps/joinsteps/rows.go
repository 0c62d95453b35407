package joinsteps

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hostconform/hostconform/fakehost/journal"
	"github.com/hostconform/hostconform/steps"
	"github.com/hostconform/hostconform/steps/protocol"
)

// row is short for the type that most judgements take.
type row = protocol.JoinChild

func rowSteps() []steps.Step {
	return []steps.Step{
		step(`the call is (refused|invalid)`, "Judges the status. Every answer is audited, so this also means that nothing was sent.", func(w *steps.World, status string) error {
			return steps.Equal("the status", status, recall(w).outcome.Status)
		}),
		step(`the host was asked nothing`, "The latest call sent no request.", askedNothing),
		step(`the answer has (?:rows for {string} only|no rows)`, "Judges which sessions have a row, in any order.", hasRows),
		step(`the lead is told that the host's tree (was|could not be) searched`, "Judges lookup.looked.", func(w *steps.World, verb string) error {
			lookup := recall(w).outcome.Lookup
			return steps.Equal("lookup.looked", verb == "was", lookup != nil && lookup.Looked)
		}),
		step(`{string} is rejected as {word}(?:, after trying {string})?`, "The named session, or the text itself as an id, has no row. The seams tried are separated by commas.", isRejected),
		step(`{string} is reported (running|unconfirmed|open|finished|failed)`, "Judges the row's state. Open is running or unconfirmed, and such a row has no reply.", isReported),
		step(`{string} is not reported finished`, "The row is open or failed.", func(w *steps.World, name string) error {
			return judgeRow(w, name, func(r row) error {
				return steps.Equal("whether "+name+" is said to have finished", false, r.State == "idle")
			})
		}),
		step(`{string} is reported failed with {string}`, "As above, and the row's error holds the text.", func(w *steps.World, name, message string) error {
			return cmp.Or(isReported(w, name, "failed"), judgeRow(w, name, func(r row) error { return mentions("the row's error", r.Error, message) }))
		}),
		step(`the settle of {string} rests on {text}`, `Judges settleSource. Several that are allowed are joined by "or".`, func(w *steps.World, name, sources string) error {
			return judgeRow(w, name, func(r row) error {
				if slices.Contains(strings.Split(sources, " or "), r.SettleSource) {
					return nil
				}
				return steps.Mismatch("settleSource", sources, cmp.Or(r.SettleSource, "none"))
			})
		}),
		step(`{string} is listed as (dispatched by the host|rebuilt): the {word} on {string}`, "Judges via, adopted, agent and label.", isListed),
		step(`{string} is said to have run for {duration}`, "Judges elapsedMs.", func(w *steps.World, name string, d time.Duration) error {
			return judgeRow(w, name, func(r row) error { return steps.Equal("elapsedMs", d.Milliseconds(), r.ElapsedMs) })
		}),
		step(`the reply of {string} is {string}(?:, from the (context|message|envelope))?`, "Judges the body's text, and its source if one is given.", hasReply),
		step(`the reply of {string} is (child_body_missing|unreadable)`, "Judges the status of a body that has no text.", func(w *steps.World, name, status string) error {
			return judgeRow(w, name, func(r row) error {
				return cmp.Or(steps.Equal("body.status", status, r.Body.Status), steps.Equal("body.text", "", r.Body.Text))
			})
		}),
		step(`{string} has no reply`, "The row's body has no text.", func(w *steps.World, name string) error {
			return judgeRow(w, name, func(r row) error { return steps.Equal("the reply of "+name, "", r.Body.Text) })
		}),
		step(`the reply of {string} is (not )?marked complete`, "Judges body.complete, and that a completion time is the host's own.", isComplete),
		step(`the reply of {string} carries (the|no) warning`, "Judges body.warning.", func(w *steps.World, name, article string) error {
			return judgeRow(w, name, func(r row) error { return steps.Equal("body.warning", article == "the", r.Body.Warning) })
		}),
		step(`the goal is reported (open|clean|unchecked)(?:, with {string})?`, "Judges goal.status, and the content of its items, separated by commas.", hasGoal),
		step(`(some|no) child is said to be open`, "Asks the subject's open-children query.", func(w *steps.World, some string) error {
			return judgeState(w, func(s protocol.JoinState) error { return steps.Equal("hasOpen", some == "some", s.HasOpen) })
		}),
		step(`background sub-agents are said to be (on|off)`, "Asks the subject how it reads the host's flags.", func(w *steps.World, state string) error {
			return judgeState(w, func(s protocol.JoinState) error { return steps.Equal("background", state == "on", s.Background) })
		}),
	}
}

func askedNothing(w *steps.World) error {
	requests, err := requestsDuring(w, recall(w).answer)
	if err == nil && len(requests) > 0 {
		return steps.Mismatch("the call's requests", "none", requests[0].Method+" "+requests[0].Path)
	}
	return err
}

func hasRows(w *steps.World, names string) (err error) {
	var want, got []string
	if names != "" {
		if want, err = idsOf(w, names); err != nil {
			return err
		}
	}
	outcome := recall(w).outcome
	for _, child := range outcome.Children {
		got = append(got, child.SessionID)
	}
	slices.Sort(want)
	slices.Sort(got)
	return cmp.Or(steps.Equal("the status", "ok", outcome.Status), steps.Equal("the rows", fmt.Sprint(want), fmt.Sprint(got)))
}

func isRejected(w *steps.World, name, reason, seams string) error {
	id, m := name, recall(w)
	if session, err := w.Session(name); err == nil {
		id = session.ID
	}
	i := slices.IndexFunc(m.outcome.Rejected, func(r protocol.JoinRejection) bool { return r.SessionID == id })
	if i < 0 || slices.ContainsFunc(m.outcome.Children, func(r row) bool { return r.SessionID == id }) {
		return steps.Mismatch("the answer", id+" among the rejected, and not among the rows", string(m.answer.Outcome))
	}
	errs := []error{steps.Equal("the reason", reason, m.outcome.Rejected[i].Reason), mentions("the answer's text", m.answer.Text, id)}
	for seam := range strings.SplitSeq(seams, ", ") {
		errs = append(errs, mentions("tried", strings.Join(m.outcome.Rejected[i].Tried, "\n"), seam), mentions("the answer's text", m.answer.Text, seam))
	}
	return cmp.Or(errs...)
}

func isReported(w *steps.World, name, want string) error {
	return judgeRow(w, name, func(r row) error {
		got := cmp.Or(map[string]string{"idle": "finished", "error": "failed"}[r.State], r.State)
		if got != "running" {
			return steps.Equal("the state of "+name, want, got)
		}
		if want == "open" {
			got = want
		} else if r.Unconfirmed {
			got = "unconfirmed"
		}
		return cmp.Or(steps.Equal("the state of "+name, want, got), steps.Equal("the reply of a child that has not settled", "", r.Body.Text))
	})
}

func isListed(w *steps.World, name, origin, agent, label string) error {
	return judgeRow(w, name, func(r row) error {
		return cmp.Or(
			steps.Equal("adopted", origin == "rebuilt", r.Adopted),
			steps.Equal("whether via is host-injection", origin != "rebuilt", r.Via == "host-injection"),
			steps.Equal("the agent", agent, r.Agent),
			mentions("the label", r.Label, label),
			omits("the label", r.Label, "tm:"), omits("the label", r.Label, "·tm"),
		)
	})
}

func hasReply(w *steps.World, name, text, source string) error {
	return judgeRow(w, name, func(r row) error {
		return cmp.Or(
			steps.Equal("the reply of "+name, text, r.Body.Text),
			steps.Equal("body.status", "read", r.Body.Status),
			steps.Equal("body.source", cmp.Or(source, r.Body.Source), r.Body.Source),
			steps.Equal("body.handle", "", r.Body.Handle),
		)
	})
}

func isComplete(w *steps.World, name, not string) error {
	return judgeRow(w, name, func(r row) error {
		if err := steps.Equal("body.complete", not == "", r.Body.Complete); err != nil || !r.Body.Complete {
			return err
		}
		reads, err := w.Requests(journal.Filter{Session: r.SessionID})
		stamp := fmt.Appendf(nil, `"completed":%d`, r.Body.CompletedAt)
		if err == nil && !slices.ContainsFunc(reads, func(e journal.Entry) bool { return bytes.Contains(e.Response, stamp) }) {
			return steps.Mismatch("body.completedAt", "a time.completed that the host gave", r.Body.CompletedAt)
		}
		return err
	})
}

func hasGoal(w *steps.World, status, contents string) error {
	m := recall(w)
	var got []string
	for _, item := range m.outcome.Goal.Items {
		if err := mentions("the answer's text", m.answer.Text, item.Content); err != nil {
			return err
		}
		got = append(got, item.Content)
	}
	return cmp.Or(steps.Equal("goal.status", status, m.outcome.Goal.Status), steps.Equal("the open items", contents, strings.Join(got, ", ")))
}

func judgeState(w *steps.World, judge func(protocol.JoinState) error) error {
	var state protocol.JoinState
	if err := runHook(w, protocol.HookJoinState, nil, &state); err != nil {
		return err
	}
	return judge(state)
}
