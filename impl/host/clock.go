package host

import (
	"context"
	"time"
)

// Clock is the time source of an integration, so that tests can move it.
type Clock interface {
	Now() time.Time
	// At calls f once the clock has reached t, at once if it already has, unless stop is called
	// first. f must not block. The moment is absolute so that a clock that jumps while the timer
	// is being set cannot lose it.
	At(t time.Time, f func()) (stop func())
}

type wallClock struct{}

func (wallClock) Now() time.Time { return time.Now() }

func (wallClock) At(t time.Time, f func()) func() {
	timer := time.AfterFunc(time.Until(t), f)
	return func() { timer.Stop() }
}

// SleepUntil blocks until clock reaches t or wake is ready, and returns nil, or until ctx ends. A
// nil wake is never ready.
func SleepUntil(ctx context.Context, clock Clock, t time.Time, wake <-chan struct{}) error {
	reached := make(chan struct{})
	defer clock.At(t, func() { close(reached) })()
	select {
	case <-reached:
	case <-wake:
	case <-ctx.Done():
	}
	return ctx.Err()
}
