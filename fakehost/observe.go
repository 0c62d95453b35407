package fakehost

import (
	"context"
	"time"

	"github.com/hostconform/hostconform/fakehost/front"
	"github.com/hostconform/hostconform/fakehost/journal"
)

// Now is the time on the host's clock.
func (h *Host) Now() time.Time { return h.clock.Now() }

// AwaitHold returns once a step or a fault has reached the named hold.
func (h *Host) AwaitHold(ctx context.Context, name string) error {
	defer h.catchUp()
	return h.holds.Await(ctx, name)
}

// Journal returns the requests and events that match, oldest first. It panics if the filter has an
// unknown Kind or Op, since an empty page would pass for "never sent". Check an operation that comes
// from outside the program with catalog.LookupOperation first.
func (h *Host) Journal(filter journal.Filter) journal.Page {
	h.catchUp()
	return h.journal.Read(filter)
}

// Await returns the first entry of the journal that matches, and waits for one if there is none.
// An unknown Kind or Op is an error at once.
func (h *Host) Await(ctx context.Context, filter journal.Filter) (journal.Entry, error) {
	return h.journal.Await(ctx, filter)
}

// Streams lists the open event streams, once every event so far has been written to them.
func (h *Host) Streams(ctx context.Context) ([]front.Stream, error) {
	h.catchUp()
	if err := h.streams.Drain(ctx); err != nil {
		return nil, err
	}
	return h.front.Streams(), nil
}

// catchUp waits for the runs that another goroutine is moving, so that nobody sees half a turn.
func (h *Host) catchUp() { h.engine.Do(func() {}) }
