package host

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode"
)

// ErrNoSeam means that the operation is off or that this host version lacks it. Nothing was sent.
var ErrNoSeam = errors.New("no seam")

// MaxErrorLine is the most characters that a description of a host error has.
const MaxErrorLine = 200

// Error is an answer whose status is not a success.
type Error struct {
	Seam   Seam
	Status int
	// Message is the body as one bounded line.
	Message string
	// RetryAt is when the answer's Retry-After ends. Zero means that it had none.
	RetryAt time.Time
}

func (e *Error) Error() string {
	return fmt.Sprintf("%s: HTTP %d: %s", e.Seam, e.Status, cmp.Or(e.Message, http.StatusText(e.Status)))
}

// IsNotFound reports whether err is the host's 404.
func IsNotFound(err error) bool {
	answer, ok := errors.AsType[*Error](err)
	return ok && answer.Status == http.StatusNotFound
}

func unreadable(seam Seam) error { return fmt.Errorf("%s: the answer has an unknown shape", seam) }

// DescribeError turns whatever the host put in an error slot, JSON or not, into one line of at most
// MaxErrorLine characters. A shape with no known field is shown as compact JSON.
func DescribeError(body []byte) string {
	if v := decode(body); v.present() {
		return describe(v)
	}
	return Line(string(body), MaxErrorLine)
}

func describe(v value) string {
	if !v.present() {
		return ""
	}
	name, message, ref := dig(v)
	if message == "" {
		dump, _ := json.Marshal(v.any) // decoded JSON always encodes
		return Line(string(dump), MaxErrorLine)
	}
	if name != "" {
		message = name + ": " + message
	}
	if ref != "" {
		message += " (ref " + ref + ")"
	}
	return Line(message, MaxErrorLine)
}

// dig finds the parts of an error at any depth of nesting. The outermost name and the innermost
// message are the specific ones.
func dig(v value) (name, message, ref string) {
	if _, ok := v.any.(map[string]any); !ok {
		return "", Line(v.text(), MaxErrorLine), ""
	}
	name, ref = cmp.Or(v.text("name"), v.text("_tag"), v.text("type")), v.text("ref")
	for _, key := range []string{"data", "error", "cause", "message"} {
		innerName, innerMessage, innerRef := dig(v.get(key))
		name, message, ref = cmp.Or(name, innerName), cmp.Or(message, innerMessage), cmp.Or(ref, innerRef)
	}
	return name, message, ref
}

// Line makes text safe to print within a line: each run of white space and control characters
// becomes one space, and text of more than limit characters ends in an ellipsis at the limit.
func Line(text string, limit int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	runes := []rune(strings.Join(words, " "))
	if len(runes) > limit {
		runes = append(runes[:limit-1], '…')
	}
	return string(runes)
}
