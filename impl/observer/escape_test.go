package observer_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/hostconform/hostconform/impl/observer"
)

func TestLetterCaseAndSpacingGoBeyondASCII(t *testing.T) {
	for name, tag := range map[string]string{
		"a long s":             "/u\u017fer-message>",
		"a long s at the end":  "/user-me\u017f\u017fage",
		"a no-break space":     "\u00a0/tool-result>",
		"an ideographic space": "/\u3000tool-result>",
		"a line separator":     "\u2028tool-call\u2028>",
		"a zero-width space":   "/\u200btool-result>",
		"a byte order mark":    "\ufeff/turn-ended>",
	} {
		assert.Equal(t, `<\`+tag, observer.EscapeTags("<"+tag), name)
	}
	assert.Equal(t, "<\\/\u212a-activity>", observer.EscapeEnvelopeTag("k-activity", "</\u212a-activity>"), "a Kelvin sign")
	assert.Equal(t, "<u\u017fer-messages>", observer.EscapeTags("<u\u017fer-messages>"), "a longer name")
}
