// Package upload reads a request's body within a limit, and refuses a larger one so that the client
// learns why.
package upload

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
)

// ErrTooLarge is wrapped by the error of Read for a body over the limit.
var ErrTooLarge = errors.New("the request body is over the limit")

// Read returns the body, and leaves it in place for the next handler. Limit is in whole MiB.
func Read(r *http.Request, limit int64) ([]byte, error) {
	if r.Body == nil || r.Body == http.NoBody {
		return nil, nil
	}
	if r.ContentLength <= limit {
		body, err := io.ReadAll(io.LimitReader(r.Body, limit+1))
		if err != nil {
			return nil, fmt.Errorf("the request body could not be read: %w", err)
		}
		if int64(len(body)) <= limit {
			r.Body = io.NopCloser(bytes.NewReader(body))
			return body, nil
		}
	}
	return nil, fmt.Errorf("%w of %d MiB", ErrTooLarge, limit>>20)
}

// maxDiscard is how much of a refused body is read before the connection is cut.
const maxDiscard = 256 << 20

// Refuse calls answer with the status for an error of Read, and sends that answer at once. It then
// discards what the client still sends: many clients read no answer until their upload is done, and
// would report only a broken pipe. The answer must set Content-Length.
func Refuse(w http.ResponseWriter, r *http.Request, err error, answer func(status int)) {
	status := http.StatusBadRequest
	if errors.Is(err, ErrTooLarge) {
		status = http.StatusRequestEntityTooLarge
	}
	connection := http.NewResponseController(w)
	duplex := connection.EnableFullDuplex() == nil
	w.Header().Set("Connection", "close")
	answer(status)
	if duplex && connection.Flush() == nil {
		_, _ = io.CopyN(io.Discard, r.Body, maxDiscard) // the connection ends either way
	}
}
