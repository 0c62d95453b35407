package observer

import (
	"cmp"

	"github.com/hostconform/hostconform/impl/host"
)

// The reasons of a TurnEnded event.
const (
	reasonEnded       = "ended"
	reasonFailed      = "failed"
	reasonInterrupted = "interrupted"
	// reasonUnknown is for a run that ended while the event stream was down.
	reasonUnknown = "unknown"
)

func reasonOf(outcome host.Outcome) string {
	switch outcome {
	case host.RunFailed:
		return reasonFailed
	case host.RunInterrupted:
		return reasonInterrupted
	default:
		return reasonEnded
	}
}

func reasonOfEnvelope(state string) (reason string, ended bool) {
	switch state {
	case host.EnvelopeCompleted:
		return reasonEnded, true
	case host.EnvelopeError:
		return reasonFailed, true
	case host.EnvelopeCancelled:
		return reasonInterrupted, true
	default:
		return "", false
	}
}

// run turns one run's host events into segments. A segment ends with each step after which the run
// goes on, so the closing text travels with the end of the run and costs no delivery of its own.
type run struct {
	// tap is nil once the run is known to go unobserved, and observer is nil until it is known not to.
	tap      *Tap
	observer *sidecar
	decided  bool
	// stepDue says that another step follows whether or not a report arrives.
	stepDue bool
	// answering says that the run goes on only because of a report. Such a turn is held back:
	// its digest could draw another report, which would cause another turn, without end. The
	// observer sees it when the user next speaks or the run is over.
	answering bool
}

func newRun() *run {
	r := &run{}
	r.tap = NewTap(r.flush)
	return r
}

func (r *run) flush(activity []Event) {
	if r.answering {
		r.observer.pairing.hold(Segment{Activity: activity})
	} else {
		r.observer.pairing.Enqueue(Segment{Activity: activity})
	}
}

func (r *run) decide(observer *sidecar) {
	r.decided, r.observer = true, observer
	if observer == nil {
		r.tap = nil
	}
}

// told notes input to the model. An observer is not shown its own report.
func (r *run) told(text string, isReport bool) {
	switch {
	case isReport:
		r.answering = r.answering || !r.stepDue
	case r.tap != nil:
		r.stepDue, r.answering = true, false
		r.tap.Record(Event{Kind: UserMessage, Text: text})
	}
}

func (r *run) record(event host.Event) {
	if r.observer == nil {
		return
	}
	switch event.Kind {
	case host.TextDelta:
		r.tap.Record(Event{Kind: AssistantText, Text: event.Text})
	case host.ToolCall:
		r.stepDue = true
		r.tap.Record(Event{Kind: ToolCall, Name: event.Tool, Text: event.Input})
	case host.ToolResult:
		r.tap.Record(Event{Kind: ToolResult, Text: cmp.Or(event.Error, event.Text)})
	case host.StepEnded:
		if r.stepDue {
			r.tap.FlushSegment()
		} else {
			r.tap.endText()
		}
	}
}

func (r *run) finish(reason string) {
	if r.observer != nil {
		r.answering = false
		r.observer.finish(func() { r.tap.Finish(reason) })
	}
}
