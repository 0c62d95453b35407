package stream

import (
	"net/http"
	"slices"
	"time"

	"github.com/hostconform/hostconform/fakehost/catalog"
)

// subscriber is one open stream. The hub's lock guards it.
type subscriber struct {
	feed     Feed
	response *http.ResponseController
	changed  chan struct{}

	queue [][]byte
	// backlog counts the bytes that are queued or being written.
	backlog int
	// ending takes nothing more into the queue.
	ending        bool
	drains        []chan struct{}
	stopHeartbeat func() bool
}

// Serve streams a feed until the client leaves or the stream is cut.
func (h *Hub) Serve(w http.ResponseWriter, r *http.Request, feed Feed) {
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache, no-transform")
	w.Header().Set("X-Accel-Buffering", "no")
	w.Header().Set("X-Content-Type-Options", "nosniff")
	s := h.subscribe(feed, http.NewResponseController(w))
	defer h.unsubscribe(s)
	for last := false; !last; {
		select {
		case <-s.changed:
		case <-r.Context().Done():
			return
		}
		var batch [][]byte
		batch, last = h.take(s)
		written := 0
		for _, piece := range batch {
			if _, err := w.Write(piece); err != nil {
				return
			}
			written += len(piece)
		}
		if s.response.Flush() != nil {
			return
		}
		h.wrote(s, written)
	}
}

func (h *Hub) subscribe(feed Feed, response *http.ResponseController) *subscriber {
	h.mu.Lock()
	defer h.mu.Unlock()
	s := &subscriber{feed: feed, response: response, changed: make(chan struct{}, 1)}
	s.push(feed.Greeting)
	s.ending = h.has(catalog.StreamCloses)
	h.subscribers = append(h.subscribers, s)
	h.armHeartbeat(s)
	return s
}

func (h *Hub) unsubscribe(s *subscriber) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.subscribers = slices.DeleteFunc(h.subscribers, func(other *subscriber) bool { return other == s })
	s.ending = true
	s.stopHeartbeat()
	s.caughtUp()
}

func (h *Hub) armHeartbeat(s *subscriber) {
	s.stopHeartbeat = h.clock.AfterFunc(s.feed.Interval, func() {
		frame := s.feed.Heartbeat()
		h.mu.Lock()
		defer h.mu.Unlock()
		if s.ending {
			return
		}
		if !h.has(catalog.StreamHalfOpen) {
			s.push(frame)
		}
		h.armHeartbeat(s)
	})
}

func (h *Hub) take(s *subscriber) (batch [][]byte, last bool) {
	h.mu.Lock()
	defer h.mu.Unlock()
	batch, s.queue = s.queue, nil
	return batch, s.ending
}

func (h *Hub) wrote(s *subscriber, bytes int) {
	h.mu.Lock()
	defer h.mu.Unlock()
	s.backlog -= bytes
	if s.backlog == 0 && !s.ending {
		s.caughtUp()
	}
}

func (s *subscriber) push(pieces ...[]byte) {
	for _, piece := range pieces {
		s.backlog += len(piece)
	}
	s.queue = append(s.queue, pieces...)
	if s.backlog > MaxBacklog {
		s.queue, s.ending = nil, true
		// A deadline in the past fails the write that is stuck. Without one, the stream still ends
		// as soon as that write returns.
		_ = s.response.SetWriteDeadline(time.Unix(0, 1))
	}
	s.signal()
}

func (s *subscriber) signal() {
	select {
	case s.changed <- struct{}{}:
	default:
	}
}

func (s *subscriber) caughtUp() {
	for _, drain := range s.drains {
		close(drain)
	}
	s.drains = nil
}
