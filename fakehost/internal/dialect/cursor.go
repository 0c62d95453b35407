package dialect

import (
	"encoding/base64"
	"encoding/json"
)

// EncodeCursor makes the opaque text that a client hands back for the next page.
func EncodeCursor(cursor any) string { return base64.RawURLEncoding.EncodeToString(Marshal(cursor)) }

// DecodeCursor reads what EncodeCursor made, and reports whether it could.
func DecodeCursor(text string, cursor any) bool {
	data, err := base64.RawURLEncoding.DecodeString(text)
	return err == nil && json.Unmarshal(data, cursor) == nil
}
