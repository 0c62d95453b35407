package join

import (
	"errors"

	"github.com/hostconform/hostconform/impl/host"
)

// Action is something that tm_join asks of the host on a child's behalf.
type Action string

// The actions that end in a Verdict.
const (
	ActionStop   Action = "stop"
	ActionSteer  Action = "steer"
	ActionUnsend Action = "unsend"
)

// Outcome is how an action ended. Only Stopped, Steered, Cancelled and Listed are successes.
type Outcome string

// The outcomes.
const (
	Stopped     Outcome = "stopped"     // the host said that it interrupted a run
	WasIdle     Outcome = "idle"        // the host said that nothing ran
	Unknown     Outcome = "unknown"     // the interrupt worked, and the host said neither
	Steered     Outcome = "steered"     // the host named the inbox item; the child may not have read it
	NotSteered  Outcome = "not-steered" // see Verdict.Reason
	Cancelled   Outcome = "cancelled"   // the item was seen to leave the inbox undelivered
	NoOperation Outcome = "noop"        // the request worked, and nothing shows that it had an effect
	Listed      Outcome = "listed"      // the inbox was read
	NoSeam      Outcome = "no-seam"     // nothing was sent
	Threw       Outcome = "threw"       // the request failed
)

// Outcomes returns the outcomes of an action in the order in which they are counted, success first.
func (a Action) Outcomes() []Outcome {
	switch a {
	case ActionStop:
		return []Outcome{Stopped, WasIdle, Unknown, NoSeam, Threw}
	case ActionSteer:
		return []Outcome{Steered, NotSteered, NoSeam}
	case ActionUnsend:
		return []Outcome{Cancelled, NoOperation, Threw, NoSeam}
	}
	return nil
}

// The reasons for NotSteered.
const (
	ReasonNotRunning = "not-running" // refused; nothing was sent
	ReasonParked     = "parked"      // the child settled between the check and the send
	ReasonNoID       = "no-id"       // the host named no inbox item
	ReasonThrew      = "threw"       // the request failed
)

// Verdict is the outcome of one action on one child.
type Verdict struct {
	Outcome Outcome `json:"outcome"`
	Reason  string  `json:"reason,omitempty"`
	InboxID string  `json:"inboxID,omitempty"`
	// Seam is the operation that took a steer.
	Seam host.Seam `json:"seam,omitempty"`
	// Note is the host's error, as one line.
	Note string `json:"note,omitempty"`
}

// failure is the verdict on a request that was not sent, or that failed.
func failure(err error) Verdict {
	if errors.Is(err, host.ErrNoSeam) {
		return Verdict{Outcome: NoSeam}
	}
	return Verdict{Outcome: Threw, Note: noteOf(err)}
}

// Count is how many children had one outcome.
type Count struct {
	Outcome Outcome `json:"outcome"`
	Count   int     `json:"count"`
}

// Tally puts counts in the action's order, so that a rerun prints the same line, and drops zeros.
func (a Action) Tally(counts map[Outcome]int) []Count {
	var tally []Count
	for _, outcome := range a.Outcomes() {
		if counts[outcome] > 0 {
			tally = append(tally, Count{outcome, counts[outcome]})
		}
	}
	return tally
}
