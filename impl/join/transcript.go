package join

import (
	"context"
	"errors"
	"slices"

	"github.com/hostconform/hostconform/impl/host"
)

// transcript is the best reading of a session that the host gave.
type transcript struct {
	messages []host.Message
	// source is FromContext or FromMessages, or empty if neither answered.
	source string
	// err is why the reading may lack what was looked for.
	err error
}

// read tries the session's context and, unless that is enough, its whole transcript: after a
// compaction the context holds only a summary.
func (j *Joiner) read(ctx context.Context, sessionID string, enough func(*transcript) bool) *transcript {
	t := &transcript{}
	if t.messages, t.err = j.host.Context(ctx, sessionID); t.err == nil {
		if t.source = FromContext; enough(t) {
			return t
		}
	}
	messages, err := j.host.Messages(ctx, sessionID)
	if err == nil {
		return &transcript{messages: messages, source: FromMessages}
	}
	if !errors.Is(err, host.ErrNoSeam) {
		t.err = err
	}
	return t
}

// readChild also goes on to the whole transcript where the context does not say whether its reply
// was finished, as on 2.0.x: there a run that a restart cut would look like one that ended. So it
// does where the context lacks the line that woke the child.
func (j *Joiner) readChild(ctx context.Context, p *pick) *transcript {
	return j.read(ctx, p.child.SessionID, func(t *transcript) bool {
		reply := t.reply()
		return reply.Text != "" && reply.Progress != host.Unrecorded && (p.woken == "" || t.has(p.woken))
	})
}

func (t *transcript) has(messageID string) bool {
	return slices.ContainsFunc(t.messages, func(m host.Message) bool { return m.ID == messageID })
}

// mayBeCompacted reports whether earlier messages may be missing: after a compaction, the context
// opens with its record and not with a prompt.
func (t *transcript) mayBeCompacted() bool {
	return t.source == FromContext && len(t.messages) > 0 && t.messages[0].Role == host.RoleOther
}

// retried reports whether the session was prompted again after its last failure.
func (t *transcript) retried() bool {
	prompted := false
	for _, m := range slices.Backward(t.messages) {
		if m.Error != "" {
			return prompted
		}
		prompted = prompted || m.Role == host.RoleUser || m.Role == host.RoleSynthetic
	}
	return false
}

// reply returns the last assistant message; all before it is the child's working transcript. Only
// if that step has neither text nor an end does the text before it stand in, as a fragment.
func (t *transcript) reply() host.Message {
	last := true
	for _, m := range slices.Backward(t.messages) {
		switch m.Role {
		case host.RoleUser, host.RoleSynthetic:
			return host.Message{}
		case host.RoleAssistant:
			if !last {
				m.Progress = host.Closed
			}
			if m.Text != "" || m.Progress == host.Final {
				return m
			}
			last = false
		}
	}
	return host.Message{}
}

// lastEnvelope returns the latest envelope about a child for which wanted is true.
func (t *transcript) lastEnvelope(childID string, wanted func(host.Envelope) bool) (host.Envelope, bool) {
	for _, m := range slices.Backward(t.messages) {
		for _, envelope := range slices.Backward(m.Envelopes) {
			if envelope.SessionID == childID && wanted(envelope) {
				return envelope, true
			}
		}
	}
	return host.Envelope{}, false
}

// findEnvelope looks for lastEnvelope in the child's parent.
func (j *Joiner) findEnvelope(ctx context.Context, child Child, wanted func(host.Envelope) bool) (host.Envelope, bool) {
	parent := j.read(ctx, child.ParentID, func(t *transcript) bool {
		_, found := t.lastEnvelope(child.SessionID, wanted)
		return found
	})
	return parent.lastEnvelope(child.SessionID, wanted)
}

// tail is what the end of a transcript says about the latest run.
type tail int

const (
	// tailSilent has no last word of the model: the run has not begun, it broke off after a tool
	// call, or its text cannot be had.
	tailSilent tail = iota
	// tailOpen is a step under way, or a new prompt after an earlier answer.
	tailOpen
	// tailPaused is a step that may or may not have been the last.
	tailPaused
	// tailOver is the end of a run, good or bad.
	tailOver
)

// tail also returns the item that decided it.
func (t *transcript) tail() (tail, host.Message) {
	prompted := false
	for _, m := range slices.Backward(t.messages) {
		switch {
		case m.Role == host.RoleOther:
		case m.Role == host.RoleUser || m.Role == host.RoleSynthetic:
			prompted = true
		case prompted || m.Progress == host.Streaming:
			return tailOpen, m
		case m.Role == host.RoleRunEnd || m.Progress == host.Final || m.Error != "":
			return tailOver, m
		case m.Progress == host.Midway || m.Progress == host.Unrecorded && m.Text == "":
			return tailSilent, m
		default:
			return tailPaused, m
		}
	}
	return tailSilent, host.Message{}
}
