package control_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/script"
)

// remote is a host with the session ses_a, driven over HTTP alone.
type remote struct {
	t    *testing.T
	host *fakehost.Host
}

func withRemote(t *testing.T, test func(*testing.T, remote), options ...fakehost.Option) {
	synctest.Test(t, func(t *testing.T) {
		first := script.Script{Sessions: []script.Session{{ID: "ses_a"}}}
		host, err := fakehost.New(append(options, fakehost.InMemory(), fakehost.WithManualClock(), fakehost.WithScript(first))...)
		require.NoError(t, err)
		defer host.Close()
		test(t, remote{t, host})
	})
}

// open sends "METHOD PATH [BODY]". A path with no leading slash is a control route. Headers are
// pairs of name and value.
func (r remote) open(request string, headers ...string) *http.Response {
	method, rest, _ := strings.Cut(request, " ")
	path, body, _ := strings.Cut(rest, " ")
	if !strings.HasPrefix(path, "/") {
		path = "/_fakehost/" + path
	}
	req, err := http.NewRequest(method, r.host.URL()+path, strings.NewReader(body))
	require.NoError(r.t, err)
	req.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		req.Header.Set(headers[i], headers[i+1])
	}
	if name := req.Header.Get("Host"); name != "" {
		req.Host = name
	}
	resp, err := r.host.Client().Do(req)
	require.NoError(r.t, err)
	return resp
}

// expect sends a request, and demands its status and texts in its answer.
func (r remote) expect(request string, status int, texts ...string) {
	r.t.Helper()
	resp := r.open(request)
	defer resp.Body.Close()
	answer, _ := io.ReadAll(resp.Body)
	assert.Equal(r.t, status, resp.StatusCode, "%.80s: %s", request, answer)
	for _, text := range texts {
		assert.Contains(r.t, string(answer), text, "%.80s", request)
	}
}

const (
	prompt     = `POST /api/session/ses_a/prompt {"text":"hi"}`
	transcript = "GET /api/session/ses_a/context"
)

func TestScriptAndHolds(t *testing.T) {
	withRemote(t, func(_ *testing.T, r remote) {
		r.expect("PUT script replies: [{match: hi, steps: [{say: scripted, hold: mid}]}]", 204)
		r.expect("PUT script version: 1\nreplys: []", 400, `body:2: replys: unknown key`)
		r.expect("PUT script "+strings.Repeat("#", script.MaxSize+1), 413, "limit of 8 MiB")
		r.expect("POST script/replies [{match: other, steps: [{say: never}]}]", 204)
		r.expect("GET holds/mid?timeout=1s", 408, "was not reached")
		r.expect(prompt, 200)
		r.expect("GET holds/mid", 200)
		r.expect("GET /api/session/active", 200, "ses_a")
		r.expect("POST holds/mid/release", 204)
		r.expect(transcript, 200, `"scripted"`, `"idle"`)
		r.expect("GET script/unused", 200, `[{"index":1,"match":"other","taken":0,"left":1}]`)
	})
}

func TestSessionsActOnDemand(t *testing.T) {
	withRemote(t, func(_ *testing.T, r remote) {
		r.expect("POST sessions [{id: ses_b, messages: [{user: earlier}]}]", 200, `{"ids":["ses_b"]}`)
		r.expect("GET /api/session/ses_b/context", 200, "earlier")
		r.expect("POST sessions/ses_a/reply {text: unprompted}", 204)
		r.expect("POST sessions/ses_a/delegate {agent: tester, prompt: test it}", 200, `{"id":"ses_`)
		r.expect("POST sessions/ses_a/fail {status: 401, message: no key}", 204)
		r.expect("POST sessions/ses_a/play [{say: stuck, hold: h}]", 204)
		r.expect("POST sessions/ses_a/interrupt", 200, `{"interrupted":true}`)
		r.expect("POST sessions/ses_a/interrupt", 200, `{"interrupted":false}`)
		r.expect(transcript, 200, "unprompted", "test it", "no key", "stuck")
		r.expect("POST sessions/ses_none/reply {text: a}", 404, "ses_none")
		r.expect("POST sessions/ses_a/fail {status: 200}", 400, "400 to 599")
		r.expect("POST sessions/ses_a/play [{tool: {output: a}}]", 400, "needs a name")

		r.expect("POST sessions/ses_a/play [{hold: h}]", 204)
		r.expect("POST restart", 204)
		r.expect("GET /api/session/active", 200, `{"data":{}}`)
		r.expect("POST reset", 204)
		r.expect("GET /api/session/ses_b", 404)
	})
}

func TestFaultsQuirksAndClock(t *testing.T) {
	withRemote(t, func(_ *testing.T, r remote) {
		r.expect("POST faults {on: session.prompt, status: 429}", 200, `{"id":"1"}`)
		r.expect("GET faults/1?count=1&timeout=1s", 408, "fired 0 of 1")
		r.expect(prompt, 429)
		r.expect("DELETE faults/1", 204)
		r.expect("GET faults/1", 200, `{"count":1}`)
		r.expect("GET faults/1?count=2", 410, "removed")
		r.expect("GET faults/2", 404)

		r.expect("PUT quirks [lazy]", 400, "valid: late-busy")
		r.expect("PUT quirks [late-busy]", 204)
		r.expect(prompt, 200)
		r.expect("GET journal?type=session.execution.succeeded", 200, `"entries":[]`)
		r.expect("POST clock/advance {by: 1m}", 200, `{"now":"2026-01-01T00:01:00Z"}`)
		r.expect("GET journal?type=session.execution.succeeded", 200, `"session":"ses_a"`)
		r.expect("GET clock", 200, "00:01:00")
	})
}

func TestJournal(t *testing.T) {
	withRemote(t, func(_ *testing.T, r remote) {
		go r.expect("GET journal/await?type=my.event", 200, `"event":{"type":"my.event","n":1}`)
		synctest.Wait()
		r.expect(`POST events {"type":"my.event","n":1}`, 204)
		r.expect(`POST events [1]`, 400)
		r.expect(prompt, 200)
		r.expect("GET journal?kind=request&op=session.prompt&session=ses_a&answered=true", 200, `"request":{"text":"hi"}`, `"dropped":0`)
		r.expect("GET journal/await?after=99&timeout=1s", 408)
		r.expect("GET journal?op=prompt", 400, "session.prompt")
		r.expect("GET journal?sesion=ses_a", 400, "valid: kind, op")
		r.expect("GET journal?kind=events", 400, "valid: request, event")
		r.expect("GET jornal", 404, "GET /_fakehost/journal")
	})
}

func TestTheTestsOwnCodeAnswersATool(t *testing.T) {
	withRemote(t, func(t *testing.T, r remote) {
		calls := r.open("GET calls?point=tool&tool=lookup")
		defer calls.Body.Close()
		lines := bufio.NewScanner(calls.Body)
		next := func() string { lines.Scan(); return lines.Text() }
		call := func(name string) {
			r.expect(fmt.Sprintf("POST sessions/ses_a/play [{tool: {name: %s, input: {q: 1}, output: scripted %[1]s}}]", name), 204)
		}
		assert.JSONEq(t, `{"registered":true}`, next())
		call("other")
		call("lookup")
		var line struct{ Call script.Call }
		require.NoError(t, json.Unmarshal([]byte(next()), &line))
		assert.Equal(t, []any{"lookup", map[string]any{"q": 1.0}}, []any{line.Call.Tool, line.Call.Input})
		r.expect("POST calls/1 {outptu: mine}", 400)
		r.expect("POST calls/1 {output: mine}", 204)
		r.expect("POST calls/1 {output: twice}", 404)
		r.expect("POST /api/experimental/session/ses_a/wait", 204)
		r.expect(transcript, 200, `"scripted other"`, `"mine"`)

		call("lookup")
		next()
		r.expect("POST sessions/ses_a/interrupt", 200)
		assert.JSONEq(t, `{"id":"2","cancelled":true}`, next())

		call("lookup")
		next()
		calls.Body.Close()
		r.expect("POST /api/experimental/session/ses_a/wait", 204)
		r.expect(transcript, 200, `"scripted lookup"`)
		r.expect("GET calls?point=tools", 400, "valid: prompt")
	})
}

func (r remote) status(request string, headers ...string) int {
	resp := r.open(request, headers...)
	defer resp.Body.Close()
	return resp.StatusCode
}

func TestAWebPageCannotReachTheControlRoutes(t *testing.T) {
	withRemote(t, func(t *testing.T, r remote) {
		for _, c := range []struct {
			headers []string
			status  int
		}{
			{[]string{"Origin", "https://page.example"}, 403},
			{[]string{"Origin", "http://127.0.0.1:3000"}, 403},
			{[]string{"Origin", "null"}, 403},
			{[]string{"Sec-Fetch-Site", "cross-site"}, 403},
			{[]string{"Sec-Fetch-Site", "same-site"}, 403},
			{[]string{"Host", "rebound.example", "Origin", "http://rebound.example", "Sec-Fetch-Site", "same-origin"}, 403},
			{[]string{"Host", "127.0.0.1.rebound.example"}, 403},
			{[]string{"Sec-Fetch-Site", "none"}, 200},
			{[]string{"Host", "localhost:4096"}, 200},
			{[]string{"Host", "[::1]:4096"}, 200},
		} {
			assert.Equal(t, c.status, r.status("GET info", c.headers...), c.headers)
		}
	})
}

func TestThePasswordGuardsTheControlRoutes(t *testing.T) {
	withRemote(t, func(t *testing.T, r remote) {
		assert.Equal(t, 401, r.status("POST reset", "Authorization", "Basic b3BlbmNvZGU6"))
		assert.Equal(t, 403, r.status("POST reset", "Origin", "https://page.example"))
		assert.Equal(t, 204, r.status("POST reset", "Host", "fake.example"))
	}, fakehost.WithPassword("secret"))
}
