package observer

import "strings"

// Tap gathers the events of one observed run into segments. It is not safe for concurrent use.
type Tap struct {
	flush    func([]Event)
	pending  []Event
	text     strings.Builder
	finished bool
	failures int
}

// NewTap returns a tap that hands each segment's events, never none, to flush, which then owns
// them. A panic in flush loses that segment, is counted, and goes no further.
func NewTap(flush func(activity []Event)) *Tap { return &Tap{flush: flush} }

// Record adds an event to the open segment. Consecutive AssistantText events are chunks of one
// text. After Finish it does nothing.
func (t *Tap) Record(event Event) {
	switch {
	case t.finished:
	case event.Kind == AssistantText:
		t.text.WriteString(event.Text)
	default:
		t.endText()
		t.pending = append(t.pending, event)
	}
}

func (t *Tap) endText() {
	if t.text.Len() > 0 {
		t.pending = append(t.pending, Event{Kind: AssistantText, Text: t.text.String()})
		t.text.Reset()
	}
}

// FlushSegment closes the open segment, unless it is empty.
func (t *Tap) FlushSegment() {
	t.endText()
	if len(t.pending) == 0 {
		return
	}
	activity := t.pending
	t.pending = nil
	if contain(func() { t.flush(activity) }) != nil {
		t.failures++
	}
}

// Finish closes the last segment with a TurnEnded event. Only the first call counts.
func (t *Tap) Finish(reason string) {
	t.Record(Event{Kind: TurnEnded, Text: reason})
	t.finished = true
	t.FlushSegment()
}

// FlushFailures is how often flush has panicked.
func (t *Tap) FlushFailures() int { return t.failures }
