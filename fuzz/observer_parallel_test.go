package fuzz

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/catalog"
	"github.com/hostconform/hostconform/fakehost/journal"
	"github.com/hostconform/hostconform/fakehost/script"
	"github.com/hostconform/hostconform/impl/host"
	"github.com/hostconform/hostconform/impl/observer"
)

// drawJobs scripts runs that overlap in time. It also returns the marks that each leaves in a digest.
func drawJobs(t *rapid.T) (replies []script.Reply, marks [][]string) {
	for job := range rapid.IntRange(2, 4).Draw(t, "jobs") {
		reply, said := script.Reply{Match: fmt.Sprint("job ", job), Agent: "implementer"}, []string{}
		for step := range rapid.IntRange(1, 3).Draw(t, "steps") {
			mark := fmt.Sprintf("mark-%d-%d", job, step)
			delay := time.Duration(rapid.IntRange(0, 1200).Draw(t, "ms")) * time.Millisecond
			reply.Steps = append(reply.Steps, script.Step{Say: mark, Delay: script.Duration(delay), Tool: &script.Tool{Name: "read"}})
			said = append(said, mark)
		}
		replies, marks = append(replies, reply), append(marks, append(said, "turn-ended"))
	}
	return replies, marks
}

func TestOverlappingRunsEachReachTheirOwnObserver(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		version := rapid.SampledFrom([]string{catalog.Newest, "1.19.5"}).Draw(t, "version")
		timing := rapid.SampledFrom([]string{catalog.LateBusy, catalog.LingeringBusy, catalog.DuplicateIdle})
		quirks := rapid.SliceOfDistinct(timing, rapid.ID).Draw(t, "quirks")
		replies, want := drawJobs(t)
		rapid.SyncTest(t, func(t *rapid.T) {
			fake, err := fakehost.New(fakehost.InMemory(), fakehost.As(version), fakehost.WithScript(script.Script{Replies: replies, Quirks: quirks}))
			require.NoError(t, err)
			defer fake.Close()
			client, err := host.New(host.Config{URL: fake.URL(), HTTP: fake.Client(), Version: version, Seams: host.AllSeams()})
			require.NoError(t, err)
			supervisor := observer.NewSupervisor(t.Context(), observer.Config{
				Host: client, Enabled: true, Agents: []observer.Definition{{Name: "implementer", Observer: "watcher"}, {Name: "watcher"}},
			})
			events, err := client.Subscribe(t.Context(), supervisor.Observe)
			require.NoError(t, err)
			defer events.Close()

			for _, reply := range replies {
				session, err := client.Create(t.Context(), reply.Match, reply.Agent)
				require.NoError(t, err)
				_, err = client.Prompt(t.Context(), session.ID, host.Input{Text: reply.Match, Agent: reply.Agent, Wake: true})
				require.NoError(t, err)
			}
			<-time.After(30 * time.Second) // of virtual time, and more than any run here takes
			synctest.Wait()

			got := map[string][]string{}
			for _, prompt := range fake.Journal(journal.Filter{Op: "session.prompt"}).Entries {
				if marks := markPattern.FindAllString(string(prompt.Request), -1); marks != nil {
					got[prompt.Session] = append(got[prompt.Session], marks...)
				}
			}
			require.ElementsMatch(t, want, slices.Collect(maps.Values(got)))
			require.Zero(t, supervisor.Observers())
		})
	})
}

var markPattern = regexp.MustCompile(`mark-\d-\d|turn-ended`)
