// Package clock is the fake's only source of time: the wall clock, or one that a test moves.
package clock

import (
	"slices"
	"sort"
	"sync"
	"time"
)

// Clock tells the time and runs functions later.
type Clock interface {
	Now() time.Time
	// AfterFunc calls f once d has passed, and never before it returns. Stop reports whether it
	// prevented the call.
	AfterFunc(d time.Duration, f func()) (stop func() bool)
}

// Real is the wall clock. Inside a testing/synctest bubble it is the bubble's clock.
type Real struct{}

// Now implements Clock.
func (Real) Now() time.Time { return time.Now() }

// AfterFunc implements Clock. It calls f in a goroutine of its own.
func (Real) AfterFunc(d time.Duration, f func()) func() bool { return time.AfterFunc(d, f).Stop }

// Manual is a clock that moves only in Advance. It is safe for concurrent use.
type Manual struct {
	mu     sync.Mutex
	now    time.Time
	target time.Time // where the calls of Advance so far lead
	timers []*timer  // by due time, then by age
}

type timer struct {
	due  time.Time
	fire func()
}

// NewManual returns a clock that stands at the start of 2026, UTC.
func NewManual() *Manual {
	epoch := time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	return &Manual{now: epoch, target: epoch}
}

// Now implements Clock. While a timer fires, it is the time at which that timer was due.
func (m *Manual) Now() time.Time {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.now
}

// AfterFunc implements Clock. Even with a d of zero, f waits for an Advance.
func (m *Manual) AfterFunc(d time.Duration, f func()) func() bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	t := &timer{due: m.now.Add(max(d, 0)), fire: f}
	at := sort.Search(len(m.timers), func(i int) bool { return m.timers[i].due.After(t.due) })
	m.timers = slices.Insert(m.timers, at, t)
	return func() bool {
		m.mu.Lock()
		defer m.mu.Unlock()
		i := slices.Index(m.timers, t)
		if i >= 0 {
			m.timers = slices.Delete(m.timers, i, i+1)
		}
		return i >= 0
	}
}

// Advance moves the clock forward by d. Before it returns, and with no lock held, it fires the
// timers that fall due, in order, including those that they arm.
func (m *Manual) Advance(d time.Duration) {
	m.mu.Lock()
	m.target = m.target.Add(max(d, 0))
	for len(m.timers) > 0 && !m.timers[0].due.After(m.target) {
		t := m.timers[0]
		m.timers, m.now = m.timers[1:], t.due
		m.mu.Unlock()
		t.fire()
		m.mu.Lock()
	}
	m.now = m.target
	m.mu.Unlock()
}
