package fakehost_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"
	"golang.org/x/sync/errgroup"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/journal"
	"github.com/hostconform/hostconform/fakehost/script"
)

// TestSoak has 64 clients take turns through faults of every kind, each with a stream of its own.
// Every stream must carry every event in the journal's order, and every prompt must run once.
func TestSoak(t *testing.T) {
	const clients, turns = 64, 5
	const last = `{"type":"soak.over"}`
	defer goleak.VerifyNone(t, goleak.IgnoreCurrent())
	host, err := fakehost.New(fakehost.WithScript(soakScript(clients)))
	require.NoError(t, err)
	defer host.Close()

	var listeners, talkers errgroup.Group
	heard := make([][]string, clients)
	for c := range clients {
		stream, err := host.Client().Get(host.URL() + "/api/event")
		require.NoError(t, err)
		defer stream.Body.Close()
		listeners.Go(func() (err error) { heard[c], err = eventsUntil(last, stream.Body); return err })
	}
	for c := range clients {
		talkers.Go(func() error { return soakTurns(t.Context(), host, c, turns) })
	}
	require.NoError(t, talkers.Wait())
	page := host.Journal(journal.Filter{})
	require.NoError(t, host.Emit([]byte(last)))
	require.NoError(t, listeners.Wait())

	require.Zero(t, page.Dropped)
	var announced []string
	counts := map[string]int{}
	for _, e := range page.Entries {
		counts[e.Type+e.Fault]++
		if e.Kind == journal.Event {
			announced = append(announced, string(e.Event))
		}
	}
	for c := range clients {
		require.True(t, slices.Equal(announced, heard[c]), "stream %d has %d events of %d, or other ones", c, len(heard[c]), len(announced))
	}
	assert.Equal(t, clients*turns, counts["session.inbox.delivered"])
	for _, fault := range []string{journal.FaultStatus, journal.FaultReset, journal.FaultLose, journal.FaultDelay} {
		assert.Positive(t, counts[fault], fault)
	}
}

func soakScript(clients int) (s script.Script) {
	const moment = script.Duration(time.Millisecond)
	for _, op := range []string{"session.prompt", "session.wait"} {
		s.Faults = append(s.Faults,
			script.Fault{On: op, Probability: new(0.1), Status: http.StatusTooManyRequests},
			script.Fault{On: op, Probability: new(0.1), Reset: true},
			script.Fault{On: op, Probability: new(0.1), Lose: true},
			script.Fault{On: op, Probability: new(0.1), Delay: moment})
	}
	for c := range clients {
		s.Sessions = append(s.Sessions, script.Session{ID: fmt.Sprint("ses_", c)})
		s.Replies = append(s.Replies, script.Reply{Steps: []script.Step{{Say: "Reading.", Delay: moment, Tool: &script.Tool{Name: "read"}}}})
	}
	return s
}

// soakTurns sends each request until it is answered. A prompt has an id, so it may be repeated.
func soakTurns(ctx context.Context, host *fakehost.Host, client, turns int) error {
	insist := func(path, body string) error {
		for ctx.Err() == nil {
			resp, err := host.Client().Post(host.URL()+path, "application/json", strings.NewReader(body))
			if err != nil {
				continue
			}
			resp.Body.Close()
			if resp.StatusCode < http.StatusMultipleChoices {
				return nil
			}
			if resp.StatusCode != http.StatusTooManyRequests {
				return fmt.Errorf("%s: %s", path, resp.Status)
			}
		}
		return ctx.Err()
	}
	for turn := range turns {
		if err := insist(fmt.Sprintf("/api/session/ses_%d/prompt", client), fmt.Sprintf(`{"id":"msg_%d_%d","text":"go"}`, client, turn)); err != nil {
			return err
		}
		if err := insist(fmt.Sprintf("/api/experimental/session/ses_%d/wait", client), ""); err != nil {
			return err
		}
	}
	return nil
}

// eventsUntil returns the data of a stream's events, after the greeting and before the last one.
func eventsUntil(last string, stream io.Reader) (events []string, err error) {
	for lines := bufio.NewScanner(stream); lines.Scan(); {
		data, ok := strings.CutPrefix(lines.Text(), "data: ")
		if data == last {
			return events[1:], nil
		}
		if ok {
			events = append(events, data)
		}
	}
	return nil, fmt.Errorf("the stream ended after %d events", len(events))
}
