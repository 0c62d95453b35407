package host_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/catalog"
	"github.com/hostconform/hostconform/fakehost/journal"
	"github.com/hostconform/hostconform/fakehost/script"
	"github.com/hostconform/hostconform/impl/host"
)

// connect returns a client of a fake that has the session ses_1. It needs a synctest bubble.
func connect(t *testing.T, version string, options ...fakehost.Option) (*host.Client, *fakehost.Host) {
	t.Helper()
	fake, err := fakehost.New(append(options, fakehost.As(version), fakehost.InMemory(), fakehost.WithPassword("pw"))...)
	require.NoError(t, err)
	t.Cleanup(func() { fake.Close() })
	_, err = fake.Preload(script.Session{ID: "ses_1"})
	require.NoError(t, err)
	client, err := host.New(host.Config{URL: fake.URL(), Password: "pw", Version: version, Seams: host.AllSeams(), HTTP: fake.Client()})
	require.NoError(t, err)
	return client, fake
}

func subscribe(t *testing.T, client *host.Client, handle func(host.Event)) {
	t.Helper()
	events, err := client.Subscribe(t.Context(), handle)
	require.NoError(t, err)
	t.Cleanup(events.Close)
}

func TestNewRefusesWhatItCannotReach(t *testing.T) {
	_, err := host.New(host.Config{URL: "localhost:4096", Version: "2.2.5"})
	require.ErrorContains(t, err, "not an absolute URL")
	_, err = host.New(host.Config{URL: "http://localhost:4096", Version: "3.0.0"})
	require.ErrorContains(t, err, "neither 1.x nor 2.x")
}

func TestASeamThatTheVersionLacksSendsNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, fake := connect(t, "1.19.5")
		_, err := client.Inbox(t.Context(), "ses_1")
		require.ErrorIs(t, err, host.ErrNoSeam)
		assert.Empty(t, fake.Journal(journal.Filter{Kind: journal.Request}).Entries)
	})
}

func TestListsAreFollowedPastTheFirstPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, fake := connect(t, "2.2.5")
		long := script.Session{ID: "ses_long"}
		var sessions []script.Session
		for i := range 450 {
			long.Messages = append(long.Messages, script.Message{User: fmt.Sprint(i)})
			sessions = append(sessions, script.Session{Parent: "ses_1"})
		}
		_, err := fake.Preload(append(sessions, long)...)
		require.NoError(t, err)

		children, err := client.Children(t.Context(), "ses_1")
		require.NoError(t, err)
		assert.Len(t, children, 450)
		messages, err := client.Messages(t.Context(), "ses_long")
		require.NoError(t, err)
		require.GreaterOrEqual(t, len(messages), 450)
		assert.Equal(t, "449", messages[449].Text)
	})
}

func TestARefusedRequestIsSentOnceAndTheNextWaits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		client, fake := connect(t, "2.2.5")
		_, err := fake.AddFault(script.Fault{On: "session.get", Times: 1, Status: 429, RetryAfter: script.Duration(7 * time.Second)})
		require.NoError(t, err)
		began := time.Now()

		_, err = client.Get(t.Context(), "ses_1")
		var refusal *host.Error
		require.ErrorAs(t, err, &refusal)
		assert.Equal(t, http.StatusTooManyRequests, refusal.Status)
		_, err = client.Active(t.Context())
		require.NoError(t, err)
		assert.Zero(t, time.Since(began), "another seam does not wait")
		_, err = client.Get(t.Context(), "ses_1")
		require.NoError(t, err)
		assert.Equal(t, 7*time.Second, time.Since(began))
	})
}

func TestAHalfOpenStreamIsReopened(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for quirks, want := range map[string]int64{"": 0, catalog.StreamHalfOpen: 1} {
			client, _ := connect(t, "2.2.5", fakehost.WithQuirks(strings.Fields(quirks)...))
			var reconnects atomic.Int64
			subscribe(t, client, func(e host.Event) {
				if e.Kind == host.Reconnected {
					reconnects.Add(1)
				}
			})
			<-time.After(time.Minute)
			assert.Equal(t, want, reconnects.Load(), "quirks %q", quirks)
		}
	})
}

func TestEveryVersionTellsOneRunAlike(t *testing.T) {
	run := script.Script{Replies: []script.Reply{{Steps: []script.Step{
		{Say: "Reading.", Tool: &script.Tool{Name: "read", Input: map[string]any{"path": "<a>"}, Output: "package a"}},
		{Fail: &script.Failure{Status: 401, Message: "Bad key"}},
	}}}}
	for _, version := range catalog.VersionNames() {
		synctest.Test(t, func(t *testing.T) {
			client, _ := connect(t, version, fakehost.WithScript(run), fakehost.WithQuirks(catalog.DuplicateIdle))
			var told []string
			subscribe(t, client, func(e host.Event) {
				switch e.Kind {
				case host.UserText, host.TextDelta, host.ToolCall, host.ToolResult, host.Settled:
					told = append(told, e.Text+e.Tool+e.Input+string(e.Outcome))
				}
			})
			_, err := client.Prompt(t.Context(), "ses_1", host.Input{Text: "Go.", Wake: true})
			require.NoError(t, err)
			synctest.Wait()
			assert.Equal(t, []string{"Go.", "Reading.", `read{"path":"<a>"}`, "package a", "failed"}, told, version)
		})
	}
}

func TestDescribeError(t *testing.T) {
	for body, want := range map[string]string{
		`{"_tag":"SessionNotFoundError","message":"No such session"}`: "SessionNotFoundError: No such session",
		`{"name":"APIError","data":{"message":"Bad key","ref":"e1"}}`: "APIError: Bad key (ref e1)",
		`{"message":"Failed","error":{"message":"Disk full"}}`:        "Disk full",
		`"Disk\nfull\u001b[2J"`:  "Disk full [2J",
		`{"code":28}`:            `{"code":28}`,
		"<html>\n<b>502":         "<html> <b>502",
		strings.Repeat("记", 500): strings.Repeat("记", host.MaxErrorLine-1) + "…",
	} {
		assert.Equal(t, want, host.DescribeError([]byte(body)))
	}
}
