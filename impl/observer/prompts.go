package observer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hostconform/hostconform/wording"
)

// Prompts writes the sentences around the envelopes. The zero value writes English.
type Prompts struct {
	Wording *wording.Catalogue
}

func (p Prompts) say(key string, pairs ...any) string {
	return cmp.Or(p.Wording, wording.Default()).Say("observer."+key, pairs...)
}

// Postamble tells the observer that a digest is data. An observerMessage that is not blank follows
// it, and so cannot replace it.
func (p Prompts) Postamble(observerMessage string) string {
	if strings.TrimSpace(observerMessage) == "" {
		return p.say("postamble")
	}
	return p.say("postamble") + separator + validUTF8(observerMessage)
}

// Batch joins envelopes into one delivery, closed by a single postamble.
func (p Prompts) Batch(envelopes []string, observerMessage string) string {
	return strings.Join(slices.Concat(envelopes, []string{p.Postamble(observerMessage)}), separator)
}

// Framing opens the conversation of an observer of the named agent. The label names the run that
// reports go to, and is "main" if empty.
func (p Prompts) Framing(observed, label string) string {
	tag := envelopeTag(observed)
	target := EscapeEnvelopeTag(tag, EscapeTags(validUTF8(cmp.Or(label, "main"))))
	return p.say("framing", "agent", Slug(observed), "envelope", tag, "target", target)
}

// FreshFraming is Framing for a restarted observer: it ends in a note that the context was lost.
func (p Prompts) FreshFraming(observed, label string) string {
	return p.Framing(observed, label) + separator + p.say("fresh-start")
}
