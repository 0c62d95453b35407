package fuzz

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/journal"
	"github.com/hostconform/hostconform/fakehost/script"
	"github.com/hostconform/hostconform/impl/host"
	"github.com/hostconform/hostconform/impl/observer"
)

// observedScript has the agent "a" say 1, 2 and so on, and it and its observer take their time.
func observedScript(t *rapid.T, segments int) script.Script {
	delay := func() script.Duration {
		return script.Duration(rapid.SampledFrom([]time.Duration{0, 300 * time.Millisecond, 2 * time.Second}).Draw(t, "delay"))
	}
	observed, watcher := script.Reply{Agent: "a"}, script.Reply{Agent: "watcher"}
	for i := range segments {
		step := script.Step{Say: strconv.Itoa(i + 1), Delay: delay(), Tool: &script.Tool{Name: "read", Output: "text"}}
		if i == segments-1 {
			step.Tool = nil
		}
		observed.Steps, watcher.Steps = append(observed.Steps, step), append(watcher.Steps, script.Step{Say: "Hm.", Delay: delay()})
	}
	observed.Steps[0].Hold = "begin"
	return script.Script{Replies: []script.Reply{observed, watcher}}
}

func TestDeliveryOverHTTPUnderSeeded429s(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			segments := rapid.IntRange(1, 10).Draw(t, "segments")
			fake, err := fakehost.New(fakehost.InMemory(), fakehost.WithScript(observedScript(t, segments)),
				fakehost.As(rapid.SampledFrom([]string{"2.2.5", "1.19.5", "2.0.18"}).Draw(t, "version")),
				fakehost.WithSeed(rapid.Uint64().Draw(t, "seed")))
			require.NoError(t, err)
			defer fake.Close()

			observedID, lost := playObservedRun(t, fake)
			delivered := judgeDeliveries(t, fake, observedID)
			require.IsIncreasing(t, delivered)
			var all []int
			for n := range segments {
				all = append(all, n+1)
			}
			require.ElementsMatch(t, all, slices.Concat(delivered, lost), "delivered %v, lost %v", delivered, lost)
		})
	})
}

// playObservedRun returns once the run is long over, with the segments that were reported lost.
func playObservedRun(t *rapid.T, fake *fakehost.Host) (observedID string, lost []int) {
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	client, err := host.New(host.Config{URL: fake.URL(), HTTP: fake.Client(), Version: fake.Version(), Seams: host.AllSeams()})
	require.NoError(t, err)
	var mu sync.Mutex
	var envelopes []string
	supervisor := observer.NewSupervisor(ctx, observer.Config{
		Host: client, Enabled: true, Agents: []observer.Definition{{Name: "a", Observer: "watcher"}, {Name: "watcher"}},
		OnLoss: func(_ string, loss *observer.Loss) {
			mu.Lock()
			defer mu.Unlock()
			envelopes = append(envelopes, loss.Envelopes...)
		},
	})
	stream, err := client.Subscribe(ctx, supervisor.Observe)
	require.NoError(t, err)
	defer stream.Close()

	session, err := client.Create(ctx, "run", "a")
	require.NoError(t, err)
	_, err = client.Prompt(ctx, session.ID, host.Input{Text: "go", Agent: "a", Wake: true})
	require.NoError(t, err)
	for _, op := range []string{"session.prompt", "session.create"} {
		_, err = fake.AddFault(script.Fault{
			On: op, Probability: new(0.3), Status: http.StatusTooManyRequests, RetryAfter: script.Duration(time.Second),
			Delay: script.Duration(rapid.SampledFrom([]time.Duration{0, time.Second}).Draw(t, "refusal's delay")),
		})
		require.NoError(t, err)
	}
	fake.Release("begin")
	time.Sleep(90 * time.Second) // virtual time
	synctest.Wait()

	require.Zero(t, supervisor.Observers())
	for _, envelope := range envelopes {
		lost = append(lost, segmentNumbers(t, envelope)...)
	}
	return session.ID, lost
}

// judgeDeliveries fails on a delivery that overlaps another or ignores Retry-After, and returns the
// segments of those that the host accepted.
func judgeDeliveries(t *rapid.T, fake *fakehost.Host, observedID string) (delivered []int) {
	page := fake.Journal(journal.Filter{})
	require.Zero(t, page.Dropped)
	var inFlight bool
	var last journal.Entry
	for _, entry := range page.Entries {
		switch {
		case entry.Session == observedID:
		case entry.Type == "session.execution.succeeded" || entry.Type == "session.status" && strings.Contains(string(entry.Event), `"idle"`):
			inFlight = false
		case entry.Op == "session.prompt":
			require.False(t, inFlight || entry.Seq <= last.AnsweredAfter, "two deliveries in flight")
			require.False(t, entry.Time.Before(last.Answered.Add(time.Duration(last.RetryAfter))), "sent before Retry-After")
			if last, inFlight = entry, entry.Status/100 == 2; inFlight {
				var body struct {
					Text  string
					Parts []struct{ Text string }
				}
				require.NoError(t, json.Unmarshal(entry.Request, &body))
				if len(body.Parts) > 0 {
					body.Text = body.Parts[0].Text
				}
				delivered = append(delivered, segmentNumbers(t, body.Text)...)
			}
		}
	}
	return delivered
}
