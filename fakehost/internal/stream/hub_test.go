package stream

import (
	"context"
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost/clock"
)

// stuckWriter is a connection whose peer reads nothing. A deadline that has passed fails its writes.
type stuckWriter struct {
	http.ResponseWriter
	expired chan struct{}
}

func (stuckWriter) Header() http.Header { return http.Header{} }

func (w stuckWriter) Write([]byte) (int, error) {
	<-w.expired
	return 0, context.DeadlineExceeded
}

func (w stuckWriter) SetWriteDeadline(deadline time.Time) error {
	if !deadline.IsZero() && !deadline.After(time.Now()) {
		close(w.expired)
	}
	return nil
}

func TestTheBacklogIsBoundedWithoutWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		hub := NewHub(clock.NewManual())
		feed := Feed{Greeting: []byte("hello"), Interval: time.Hour, Frames: func(e Event) [][]byte { return [][]byte{e.JSON} }}
		go hub.Serve(stuckWriter{expired: make(chan struct{})}, &http.Request{}, feed)
		synctest.Wait()

		event := Event{JSON: make([]byte, Behind)}
		for range MaxBacklog/Behind - 1 {
			hub.Publish(event)
		}
		synctest.Wait()
		require.Len(t, hub.subscribers, 1)

		hub.Publish(event)
		synctest.Wait()
		require.Empty(t, hub.subscribers)
	})
}
