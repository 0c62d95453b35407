package subject

import (
	"context"
	"sync"
	"time"

	"github.com/hostconform/hostconform/impl/host"
)

// clock is a host.Clock that knows how much work is under way. It follows the wall clock, or stands
// still between calls of advance.
type clock struct {
	workers sync.WaitGroup

	mu sync.Mutex
	// now is zero on the wall clock.
	now      time.Time
	running  int
	sleepers map[*sleeper]struct{}
}

type sleeper struct {
	ctx   context.Context
	until time.Time
	wake  <-chan struct{}
	// rouse ends the sleep of a goroutine whose moment a manual clock has reached.
	rouse context.CancelFunc
}

func (s *sleeper) due(now time.Time) bool {
	select {
	case <-s.wake:
		return true
	default:
		return s.ctx.Err() != nil || !s.until.IsZero() && !s.until.After(now)
	}
}

func (c *clock) Now() time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.nowLocked()
}

func (c *clock) nowLocked() time.Time {
	if c.now.IsZero() {
		return time.Now()
	}
	return c.now
}

func (c *clock) Go(work func()) {
	c.count(+1)
	c.workers.Go(func() {
		defer c.count(-1)
		work()
	})
}

func (c *clock) count(delta int) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.running += delta
}

func (c *clock) Sleep(ctx context.Context, until time.Time, wake <-chan struct{}) error {
	asleep, rouse := context.WithCancel(ctx)
	defer rouse()
	s := &sleeper{ctx: ctx, until: until, wake: wake, rouse: rouse}

	c.mu.Lock()
	if s.due(c.nowLocked()) {
		rouse()
	}
	if !c.now.IsZero() {
		until = time.Time{}
	}
	c.sleepers[s] = struct{}{}
	c.mu.Unlock()

	_ = host.WallClock{}.Sleep(asleep, until, wake) // being roused is not an error

	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.sleepers, s)
	return ctx.Err()
}

// advance moves a manual clock, and reports whether this is one.
func (c *clock) advance(d time.Duration) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.now.IsZero() {
		return false
	}
	c.now = c.now.Add(d)
	for s := range c.sleepers {
		if s.due(c.now) {
			s.rouse()
		}
	}
	return true
}

// busy counts the goroutines that will go on by themselves. One whose reason to wake has come counts
// before it has woken, so there is no moment at which work is handed over unseen.
func (c *clock) busy() int {
	c.mu.Lock()
	defer c.mu.Unlock()
	busy, now := c.running, c.nowLocked()
	for s := range c.sleepers {
		if !s.due(now) {
			busy--
		}
	}
	return busy
}
