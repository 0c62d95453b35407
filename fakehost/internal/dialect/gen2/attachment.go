package gen2

import (
	"cmp"
	"encoding/base64"
	"net/http"
	"net/url"
	"strings"

	"github.com/hostconform/hostconform/fakehost/internal/dialect"
)

// attach returns a prompt's files as they are stored, or the message that refuses one. A data URL
// becomes its bytes. Any other URI stays as it was sent, since the fake reads no file.
func attach(files []any) (stored []any, refusal string) {
	stored = make([]any, len(files))
	for i, file := range files {
		address, inline := strings.CutPrefix(dialect.TextOf(file, "uri"), "data:")
		if !inline {
			stored[i] = file
			continue
		}
		content, ok := decodeDataURL(address)
		if !ok {
			return nil, "Invalid attachment data URL: " + cmp.Or(dialect.TextOf(file, "name"), "inline attachment")
		}
		shaped := dialect.Pick(file.(object), "name", "description", "mention")
		shaped["data"], shaped["mime"] = base64.StdEncoding.EncodeToString(content), mimeOf(content)
		shaped["source"] = object{"type": "inline"}
		stored[i] = shaped
	}
	return stored, ""
}

// decodeDataURL takes what follows "data:".
func decodeDataURL(address string) (content []byte, ok bool) {
	header, payload, ok := strings.Cut(address, ",")
	if strings.HasSuffix(header, ";base64") {
		content, err := base64.StdEncoding.DecodeString(payload)
		return content, ok && err == nil
	}
	text, err := url.PathUnescape(payload)
	return []byte(text), ok && err == nil
}

// mimeOf goes by the content alone, as the host does, and calls all text plain.
func mimeOf(content []byte) string {
	detected := http.DetectContentType(content)
	if strings.HasPrefix(detected, "text/") {
		return "text/plain"
	}
	return detected
}
