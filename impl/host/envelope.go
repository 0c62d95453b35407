package host

import (
	"cmp"
	"regexp"
)

// The states of an Envelope. Only a completed one holds a report: the others hold stock text or an
// error.
const (
	EnvelopeRunning   = "running"
	EnvelopeCompleted = "completed"
	EnvelopeError     = "error"
	EnvelopeCancelled = "cancelled"
)

// Envelope is what the host tells a parent about one of its sub-agents.
type Envelope struct {
	SessionID, State, Body string
}

// The host escapes neither the description nor the body. So both patterns are anchored at each end,
// and whatever looks like a tag in between is body.
var envelopeForms = []*regexp.Regexp{
	regexp.MustCompile(`(?s)\A<subagent sessionID="([^"]+)" state="([^"]+)"(?: description=".*?")?>\n(.*)\n</subagent>\s*\z`),
	regexp.MustCompile(`(?s)\A<task id="([^"]+)" state="([^"]+)">\n(?:<summary>.*?</summary>\n)?<task_(?:result|error)>\n(.*)\n</task_(?:result|error)>\n</task>\s*\z`),
}

// envelopesIn returns the one envelope that a host-written text is, or nothing.
func envelopesIn(text string) []Envelope {
	for _, form := range envelopeForms {
		if m := form.FindStringSubmatch(text); m != nil {
			return []Envelope{{SessionID: m[1], State: m[2], Body: m[3]}}
		}
	}
	return nil
}

// toolEnvelopes reads the results of the host's own sub-agent tool. What another tool returns, such
// as a file, is not the host's word.
func toolEnvelopes(parts []value) []Envelope {
	var envelopes []Envelope
	for _, part := range parts {
		if part.text("name") == "subagent" || part.text("tool") == "task" {
			output := cmp.Or(part.text("state", "output"), textOf(part.list("state", "content")))
			envelopes = append(envelopes, envelopesIn(output)...)
		}
	}
	return envelopes
}
