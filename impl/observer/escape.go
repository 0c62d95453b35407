package observer

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"
)

// PayloadCap is how much of a tool input, a tool result or a user message a digest shows, in UTF-16
// units.
const PayloadCap = 2000

const (
	tagToolCall    = "tool-call"
	tagUserMessage = "user-message"
	tagToolResult  = "tool-result"
	tagTurnEnded   = "turn-ended"
	tagReport      = "observer-report"
)

// EventTags returns the tags of the four tagged event kinds. Assistant text has none.
func EventTags() []string {
	return []string{tagToolCall, tagUserMessage, tagToolResult, tagTurnEnded}
}

// EscapeTags defuses each of the [EventTags] in text, as [EscapeEnvelopeTag] does for one tag.
func EscapeTags(text string) string { return defuse(text, EventTags()...) }

// EscapeEnvelopeTag puts a backslash after the "<" of every opening or closing tag of that name, in
// any letter case or spacing, and even if its ">" is missing. Longer names and all other text are
// untouched, and escaping twice changes nothing more.
func EscapeEnvelopeTag(tag, text string) string { return defuse(text, tag) }

func defuse(text string, tags ...string) string {
	var defused strings.Builder
	defused.Grow(len(text))
	for {
		before, after, found := strings.Cut(text, "<")
		defused.WriteString(before)
		if !found {
			return defused.String()
		}
		defused.WriteByte('<')
		if namesTag(after, tags) {
			defused.WriteByte('\\')
		}
		text = after
	}
}

// namesTag reports whether the text after a "<" makes it one of the tags.
func namesTag(after string, tags []string) bool {
	name := strings.TrimLeftFunc(after, func(r rune) bool { return r == '/' || isSpacing(r) })
	for _, tag := range tags {
		if rest, ok := cutPrefixFold(name, tag); ok && (rest == "" || !isNameChar(rune(rest[0]))) {
			return true
		}
	}
	return false
}

// cutPrefixFold is strings.CutPrefix in any letter case. It goes by characters, since two cases of
// a letter can differ in length: U+017F is an "s", and U+212A a "K".
func cutPrefixFold(text, prefix string) (rest string, found bool) {
	for _, want := range prefix {
		_, size := utf8.DecodeRuneInString(text)
		if !strings.EqualFold(text[:size], string(want)) {
			return "", false
		}
		text = text[size:]
	}
	return text, true
}

// isSpacing includes the invisible format characters, which a model reads past just as well.
func isSpacing(r rune) bool { return unicode.IsSpace(r) || unicode.Is(unicode.Cf, r) }

func isNameChar(r rune) bool {
	return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' || r == '_' || r == '-'
}

var attributeEntities = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "'", "&apos;")

// EscapeAttribute makes value safe between the quotes of an attribute.
func EscapeAttribute(value string) string { return attributeEntities.Replace(value) }

// Truncate cuts text to [PayloadCap] and says how many units it left out. A character that straddles
// the cap is left out whole.
func Truncate(text string) string {
	units, kept, cut := 0, 0, -1
	for i, r := range text {
		width := utf16.RuneLen(r)
		if cut < 0 && units+width > PayloadCap {
			kept, cut = units, i
		}
		units += width
	}
	if cut < 0 {
		return text
	}
	return fmt.Sprintf("%s… [+%d chars truncated]", text[:cut], units-kept)
}

// Slug turns each character of name outside [a-zA-Z0-9_-] into a hyphen. The empty name is "agent".
func Slug(name string) string {
	if name == "" {
		return "agent"
	}
	return strings.Map(func(r rune) rune {
		if isNameChar(r) {
			return r
		}
		return '-'
	}, name)
}

func validUTF8(text string) string { return strings.ToValidUTF8(text, "\uFFFD") }
