package hazard

import (
	"fmt"
	"net/http"
	"strings"
	"time"

	"github.com/hostconform/hostconform/fakehost/journal"
)

// decoyInterrupt is v2's interrupt route on v1, which answers with a success and stops nothing.
const decoyInterrupt = "v2.session.interrupt"

func missingRoutes(entries []journal.Entry) (evidence []string) {
	for e := range requests(entries) {
		switch {
		case e.Op == "" && e.Method != http.MethodOptions: // a browser's preflight is no route
			evidence = append(evidence, fmt.Sprintf("%s was answered with %d", cite(e), e.Status))
		case e.Op == decoyInterrupt:
			evidence = append(evidence, fmt.Sprintf("%s was answered with %d, and stops nothing on this version", cite(e), e.Status))
		}
	}
	return evidence
}

// rejectedRequests leaves out 404 and 409, which a correct client meets when it loses a race. It
// takes in 500, which is how v1 rejects a malformed id or body.
func rejectedRequests(entries []journal.Entry) (evidence []string) {
	for e := range requests(entries) {
		switch e.Status {
		case http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnsupportedMediaType, http.StatusInternalServerError:
			if e.Op != "" && answeredByHost(e) {
				evidence = append(evidence, fmt.Sprintf("%s was answered with %d %.200s", cite(e), e.Status, e.Response))
			}
		}
	}
	return evidence
}

// timerSlack forgives a client whose timer fires a little early, as Node's can.
const timerSlack = 20 * time.Millisecond

func earlyRetries(entries []journal.Entry) (evidence []string) {
	refused := map[string]*journal.Entry{}
	for e := range requests(entries) {
		content := string(e.Request)
		if p, ok := promptIn(e); ok {
			content = p.Text // a retry may come with a new id
		}
		key := e.Method + " " + target(e) + " " + content
		if before := refused[key]; before != nil && e.Seq > before.AnsweredAfter {
			if waited, asked := e.Time.Sub(before.Answered), time.Duration(before.RetryAfter); waited+timerSlack < asked {
				evidence = append(evidence, fmt.Sprintf("%s came %v after #%d was answered with %d and Retry-After %v",
					cite(e), waited.Round(time.Millisecond), before.Seq, before.Status, asked))
			}
		}
		if e.RetryAfter > 0 {
			refused[key] = e
		}
	}
	return evidence
}

// Polling is tight at pollCount equal requests within pollWindow: a pause of under 40ms on average.
const (
	pollCount  = 20
	pollWindow = 750 * time.Millisecond
)

// tightPolling reports each target once. A client that changes a session between two questions is
// not polling, so that starts every count again.
func tightPolling(entries []journal.Entry) (evidence []string) {
	asked, reported := map[string][]*journal.Entry{}, map[string]bool{}
	for e := range requests(entries) {
		if e.Method != http.MethodGet && e.Op != "session.wait" {
			if strings.HasPrefix(e.Op, "session.") {
				asked = map[string][]*journal.Entry{}
			}
			continue
		}
		key := target(e)
		asked[key] = append(asked[key], e)
		if len(asked[key]) < pollCount || reported[key] {
			continue
		}
		first := asked[key][len(asked[key])-pollCount]
		if span := e.Time.Sub(first.Time); span <= pollWindow {
			reported[key] = true
			evidence = append(evidence, fmt.Sprintf("%s was sent %d times within %v", cite(first), pollCount, span.Round(time.Millisecond)))
		}
	}
	return evidence
}
