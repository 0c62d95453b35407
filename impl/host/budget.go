package host

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// minPatience is the time that a request gets when its budget is spent, or nearly. Replies are
	// read after the wait, so without it a wait that ran out would lose them all.
	minPatience = 1500 * time.Millisecond
	// maxSilentSeams is how many seams may hang before the whole host counts as hung.
	maxSilentSeams = 3
)

type budgetKey struct{}

// budget bounds the requests of one call.
type budget struct {
	deadline time.Time

	mu sync.Mutex
	// silent are the seams on which a read went unanswered past the deadline.
	silent []Seam
}

// AnswerBy returns a context under which no request waits for its answer past deadline, except that
// each has a second and a half. A read that goes unanswered past the deadline is the last on its
// seam, and the third is the last of all, so reads that hang overrun it by less than five seconds.
// A request that changes something is always sent.
func AnswerBy(ctx context.Context, deadline time.Time) context.Context {
	return context.WithValue(ctx, budgetKey{}, &budget{deadline: deadline})
}

func (b *budget) hasGivenUp(seam Seam) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return len(b.silent) >= maxSilentSeams || slices.Contains(b.silent, seam)
}

func (b *budget) giveUp(seam Seam) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.silent = append(b.silent, seam)
}

// bounded is exchange within the budget of ctx, if it has one.
func (c *Client) bounded(ctx context.Context, r request) ([]byte, error) {
	b, ok := ctx.Value(budgetKey{}).(*budget)
	if !ok {
		return c.exchange(ctx, r)
	}
	reads := r.method == http.MethodGet
	if reads && b.hasGivenUp(r.seam) {
		return nil, fmt.Errorf("%s: %w", r.seam, errNoAnswer)
	}
	now := c.Clock().Now()
	ctx, cancel := WithDeadline(ctx, c.Clock(), now.Add(max(b.deadline.Sub(now), minPatience)), errNoAnswer)
	defer cancel()
	body, err := c.exchange(ctx, r)
	if reads && err != nil && ctx.Err() != nil {
		b.giveUp(r.seam)
	}
	return body, err
}
