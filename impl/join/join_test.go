package join

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/catalog"
	"github.com/hostconform/hostconform/fakehost/script"
	"github.com/hostconform/hostconform/impl/host"
)

// The features specify tm_join. These tests are about what only a caller of the library can see.

// rig returns a subscribed Joiner, and the fake with the session ses_lead. It needs a synctest bubble.
func rig(t *testing.T, config Config) (*Joiner, *fakehost.Host) {
	t.Helper()
	return rigAs(t, config, catalog.Newest)
}

// rigAs is rig on one version, with some seams off.
func rigAs(t *testing.T, config Config, version string, off ...host.Seam) (*Joiner, *fakehost.Host) {
	t.Helper()
	seams := slices.DeleteFunc(host.AllSeams(), func(s host.Seam) bool { return slices.Contains(off, s) })
	fake, err := fakehost.New(fakehost.InMemory(), fakehost.As(version), fakehost.WithScript(script.Script{Sessions: []script.Session{{ID: "ses_lead"}}}))
	require.NoError(t, err)
	t.Cleanup(func() { fake.Close() })
	client, err := host.New(host.Config{URL: fake.URL(), Version: fake.Version(), Seams: seams, HTTP: fake.Client()})
	require.NoError(t, err)
	joiner := New(client, config)
	if client.Has(host.SeamEvents) {
		events, err := client.Subscribe(t.Context(), joiner.Observe)
		require.NoError(t, err)
		t.Cleanup(events.Close)
	}
	return joiner, fake
}

func dispatch(t *testing.T, joiner *Joiner, fake *fakehost.Host, name string, takes time.Duration) {
	t.Helper()
	require.NoError(t, fake.AddReplies(script.Reply{Match: name, Steps: []script.Step{{Say: "Report on " + name, Delay: script.Duration(takes)}}}))
	id, err := fake.Delegate("ses_lead", script.Delegation{Agent: "tester", Prompt: name, Background: true})
	require.NoError(t, err)
	require.True(t, joiner.Register(Dispatch{SessionID: id, ParentID: "ses_lead", Agent: "tester", Label: name}))
}

func leadCall(args string) Call {
	return Call{SessionID: "ses_lead", Agent: "team", Args: json.RawMessage(args)}
}

func TestOverlappingWaitsEachGetEveryReply(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		joiner, fake := rig(t, Config{})
		for i := range 6 {
			dispatch(t, joiner, fake, fmt.Sprint("task ", i), time.Duration(i+1)*700*time.Millisecond)
		}
		began := time.Now()
		var calls sync.WaitGroup
		for range 4 {
			calls.Go(func() {
				result := joiner.Join(t.Context(), leadCall(`{"waitMs": 60000}`))
				assert.Equal(t, Counts{Idle: 6}, result.Counts)
				for _, child := range result.Children {
					assert.Equal(t, "Report on "+child.Label, child.Body.Text)
				}
			})
		}
		calls.Wait()
		assert.Equal(t, 4200*time.Millisecond, time.Since(began), "the last event ends the wait, not the next poll")
		assert.Len(t, joiner.Children("ses_lead"), 6)
		assert.Empty(t, joiner.Children("ses_other"))
	})
}

func TestAWaitWhoseContextEndsAnswersWithWhatIsKnown(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		joiner, fake := rig(t, Config{})
		dispatch(t, joiner, fake, "slow", time.Hour)
		ctx, cancel := context.WithTimeout(t.Context(), 2500*time.Millisecond)
		defer cancel()
		result := joiner.Join(ctx, leadCall(`{"waitMs": 60000}`))
		assert.Equal(t, Counts{Running: 1}, result.Counts)
		assert.Equal(t, Wait{BudgetMs: 60000, WaitedMs: 2500}, *result.Wait)
	})
}

func TestALedgerThatFailsLeavesTheGoalUnchecked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		joiner, _ := rig(t, Config{Ledger: func(string) ([]host.Todo, error) { return nil, errors.New("disk\nfull") }})
		assert.Equal(t, &Goal{Status: GoalUnchecked, Note: "disk full"}, joiner.Join(t.Context(), leadCall(`{}`)).Goal)
	})
}

func TestTheOldestRepliesMakeRoom(t *testing.T) {
	var store replyStore
	var keys []replyKey
	for _, letter := range []string{"a", "b", "c"} {
		body := &Body{Text: strings.Repeat(letter, maxStored/2)}
		store.offload("ses_lead", body)
		keys = append(keys, replyKey{"ses_lead", body.Handle})
	}
	for i, key := range keys {
		_, kept := store.get(key)
		assert.Equal(t, i > 0, kept, "reply %d", i)
	}
}

func TestFetchRefusesArgumentsThatNameNoPage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		joiner, _ := rig(t, Config{})
		body := &Body{Text: strings.Repeat("记", 2000)}
		joiner.replies.offload("ses_lead", body)
		for args, want := range map[string]string{
			`[]`:                               "must be a JSON object",
			`{}`:                               "handle must be",
			`{"handle": "H", "offset": -1}`:    "offset must be number >= 0",
			`{"handle": "H", "offset": 6001}`:  "offset must be number <= 6000",
			`{"handle": "H", "limit": "many"}`: "limit must be",
		} {
			page := joiner.Fetch(leadCall(strings.Replace(args, "H", body.Handle, 1)))
			assert.Equal(t, StatusInvalid, page.Status, args)
			assert.Contains(t, page.Text, want)
		}
		page := joiner.Fetch(leadCall(`{"handle": "` + body.Handle + `", "offset": "4", "limit": 1}`))
		assert.Equal(t, []any{"记", 3, 6}, []any{page.Content, page.Offset, page.End}, "a page holds whole characters")
	})
}

func TestALineThatWasTakenBackIsNotReportedAsParked(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		joiner, fake := rig(t, Config{})
		dispatch(t, joiner, fake, "slow", time.Minute)
		child := joiner.Join(t.Context(), leadCall(`{"steer": "Hurry."}`)).Children[0]
		result := joiner.Join(t.Context(), leadCall(fmt.Sprintf(`{"unsend": "%s|%s"}`, child.SessionID, child.Steer.InboxID)))
		require.Equal(t, Cancelled, result.Children[0].Unsend.Outcome)

		// With the inbox unreadable, only the row's memory tells a withdrawn line from a parked one.
		_, err := fake.AddFault(script.Fault{On: "session.inbox.list", Status: 503})
		require.NoError(t, err)
		child = joiner.Join(t.Context(), leadCall(`{"waitMs": 120000}`)).Children[0]
		assert.Equal(t, Idle, child.State)
		assert.Empty(t, child.Parked)
	})
}

func TestATeamCanNameItsOwnLeadAndSpecialists(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		joiner, _ := rig(t, Config{Lead: "chief", Specialists: []string{"scout", "chief"}})
		assert.Equal(t, StatusRefused, joiner.Join(t.Context(), leadCall(`{}`)).Status)
		assert.Equal(t, StatusOK, joiner.Join(t.Context(), Call{SessionID: "ses_lead", Agent: "Chief"}).Status)
		for agent, counts := range map[string]bool{"scout": true, "tester": false, "chief": false} {
			assert.Equal(t, counts, joiner.Register(Dispatch{SessionID: "ses_" + agent, ParentID: "ses_lead", Agent: agent}), agent)
		}
	})
}
