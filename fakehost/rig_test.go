package fakehost_test

import (
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/catalog"
	"github.com/hostconform/hostconform/fakehost/journal"
	"github.com/hostconform/hostconform/fakehost/script"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

const v1 = "1.19.5"

// rig is a host with one idle session, ses_lead.
type rig struct {
	*fakehost.Host
	t *testing.T
}

func newRig(t *testing.T, yaml string, options ...fakehost.Option) rig {
	t.Helper()
	s, err := script.Parse("test", []byte("version: 1\nsessions: [{id: ses_lead, title: lead}]\n"+yaml))
	require.NoError(t, err)
	host, err := fakehost.New(append(options, fakehost.WithScript(s))...)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, host.Close()) })
	return rig{host, t}
}

func (r rig) open(method, path, body string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(r.t.Context(), method, r.URL()+path, strings.NewReader(body))
	require.NoError(r.t, err)
	return r.Client().Do(request)
}

func (r rig) call(method, path, body string) (status int, answer string) {
	r.t.Helper()
	response, err := r.open(method, path, body)
	require.NoError(r.t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	require.NoError(r.t, err)
	return response.StatusCode, string(data)
}

// ok is call for a request that must succeed.
func (r rig) ok(method, path, body string) string {
	r.t.Helper()
	status, answer := r.call(method, path, body)
	require.Less(r.t, status, http.StatusMultipleChoices, answer)
	return answer
}

// prompt, transcript and subscribe work on either generation.
func (r rig) prompt(text string) {
	r.t.Helper()
	if r.Version() == v1 {
		r.ok("POST", "/session/ses_lead/prompt_async", fmt.Sprintf(`{"parts":[{"type":"text","text":%q}]}`, text))
	} else {
		r.ok("POST", "/api/session/ses_lead/prompt", fmt.Sprintf(`{"text":%q}`, text))
	}
}

func (r rig) transcript(session string) string {
	r.t.Helper()
	if r.Version() == v1 {
		return r.ok("GET", "/session/"+session+"/message", "")
	}
	return r.ok("GET", "/api/session/"+session+"/context", "")
}

func (r rig) subscribe() io.ReadCloser {
	r.t.Helper()
	path := "/api/event"
	if r.Version() == v1 {
		path = "/event"
	}
	response, err := r.open("GET", path, "")
	require.NoError(r.t, err)
	return response.Body
}

func (r rig) count(eventType string) int {
	return len(r.Journal(journal.Filter{Type: eventType}).Entries)
}

func (r rig) await(eventType string) string {
	r.t.Helper()
	entry, err := r.Await(r.t.Context(), journal.Filter{Type: eventType})
	require.NoError(r.t, err)
	return string(entry.Event)
}

func readAll(t *testing.T, stream io.Reader) string {
	t.Helper()
	data, err := io.ReadAll(stream)
	require.NoError(t, err)
	return string(data)
}

func eachGeneration(t *testing.T, test func(t *testing.T, as fakehost.Option)) {
	for _, version := range []string{catalog.Newest, v1} {
		t.Run(version, func(t *testing.T) { test(t, fakehost.As(version)) })
	}
}
