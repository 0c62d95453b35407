package observer

import (
	"errors"
	"fmt"
)

// The names under which other runtimes know ErrStoppedByUser and ErrResumeState.
const (
	StoppedByUserErrorName = "AgentStoppedByUserError"
	ResumeStateErrorName   = "ResumeAgentStateError"
)

var (
	// ErrStoppedByUser ends the pairing, whichever method of a Spawner returns it.
	ErrStoppedByUser = errors.New(StoppedByUserErrorName + ": the observer was stopped on purpose")
	// ErrResumeState asks for a restart under a new identity, if Spawner.Deliver returns it.
	ErrResumeState = errors.New(ResumeStateErrorName + ": the observer's conversation is gone")
	// ErrOverflow is the error of a Loss whose cause is LostOverflow.
	ErrOverflow = errors.New("the observer is too far behind")
)

// LossCause says how segments came to be lost.
type LossCause string

// The causes of a Loss.
const (
	// LostDelivery is a batch whose delivery failed. The observer may have seen some of it.
	LostDelivery LossCause = "delivery"
	// LostStranded is what was waiting behind such a batch.
	LostStranded LossCause = "stranded"
	// LostOverflow is the oldest of what was waiting, dropped to keep the buffer within its bound.
	LostOverflow LossCause = "overflow"
)

// Loss is the error that tells of segments which will never be sent again.
type Loss struct {
	Cause LossCause
	// Envelopes are the lost segments, oldest first.
	Envelopes []string
	Err       error
}

// Error counts the segments and leaves their content out.
func (l *Loss) Error() string {
	return fmt.Sprintf("%d observed segment(s) lost (%s): %v", len(l.Envelopes), l.Cause, l.Err)
}

// Unwrap returns Err.
func (l *Loss) Unwrap() error { return l.Err }

// contain runs the caller's code, and returns its panic as an error.
func contain(f func()) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v", value)
		}
	}()
	f()
	return nil
}
