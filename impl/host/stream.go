package host

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"time"
)

const (
	// silenceLimit is how long a stream may miss heartbeats, which come every 10 to 15 seconds,
	// before it counts as half open. Like requestTimeout, it is wall time.
	silenceLimit = 45 * time.Second
	// A stream that brought nothing is reopened after a pause that doubles between these bounds.
	minReconnectPause = time.Second
	maxReconnectPause = 30 * time.Second
)

// Subscribe opens the host's event stream and returns once the host has greeted it. From then on
// handle is called with each event, in order, on one goroutine; it must not block. A stream that
// ends or falls silent is reopened until ctx ends or stop is called. After stop has returned,
// handle is not called again.
func (c *Client) Subscribe(ctx context.Context, handle func(Event)) (stop func(), err error) {
	ctx, cancel := context.WithCancel(ctx)
	s := &subscription{client: c, handle: handle, greeted: make(chan error, 1)}
	done := make(chan struct{})
	go func() {
		defer close(done)
		s.run(ctx)
	}()
	stop = func() {
		cancel()
		<-done
	}
	if err := <-s.greeted; err != nil {
		stop()
		return nil, err
	}
	return stop, nil
}

type subscription struct {
	client  *Client
	handle  func(Event)
	decoder Decoder
	// greeted receives the fate of the first connection.
	greeted   chan error
	connected bool
}

func (s *subscription) run(ctx context.Context) {
	var pause time.Duration
	for {
		frames, err := s.connect(ctx)
		if !s.connected {
			s.greeted <- err
			return
		}
		pause = min(max(2*pause, minReconnectPause), maxReconnectPause)
		if frames > 1 {
			pause = 0
		}
		clock := s.client.Clock()
		if SleepUntil(ctx, clock, clock.Now().Add(pause), nil) != nil {
			return
		}
	}
}

// connect reads one connection to its end. It returns how many frames came, and why it ended.
func (s *subscription) connect(ctx context.Context) (frames int, err error) {
	if err := s.client.admit(ctx, SeamEvents); err != nil {
		return 0, err
	}
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	watchdog := time.AfterFunc(silenceLimit, cancel)
	defer watchdog.Stop()

	path := "/api/event"
	if s.client.v1 {
		path = "/event"
	}
	body, err := s.client.open(ctx, request{seam: SeamEvents, method: http.MethodGet, path: path})
	if err != nil {
		return 0, err
	}
	defer body.Close()
	err = readFrames(body, func(data []byte) {
		watchdog.Reset(silenceLimit)
		if frames++; frames == 1 {
			s.greet()
		}
		if len(data) > 0 {
			for _, event := range s.decoder.Decode(data) {
				s.handle(event)
			}
		}
	})
	return frames, fmt.Errorf("%s: %w", SeamEvents, err)
}

func (s *subscription) greet() {
	if !s.connected {
		s.connected = true
		s.greeted <- nil
		return
	}
	s.decoder.forgetRuns()
	s.handle(Event{Kind: Reconnected})
}

// readFrames calls frame with the data of each server-sent event, which is empty for a comment. It
// never returns nil.
func readFrames(stream io.Reader, frame func(data []byte)) error {
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, maxAnswer)
	var data []byte
	for lines.Scan() {
		if rest, ok := bytes.CutPrefix(lines.Bytes(), []byte("data:")); ok {
			data = append(append(data, rest...), '\n')
		} else if len(lines.Bytes()) == 0 {
			frame(data)
			data = data[:0]
		}
	}
	return cmp.Or(lines.Err(), errors.New("the stream ended"))
}
