package fakehost_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost"
	"github.com/hostconform/hostconform/fakehost/script"
)

type page struct {
	Data   []struct{ Title, Text string }
	Cursor struct{ Previous, Next string }
}

// walk follows one of a list's two cursors to the end. It returns the names that it met, page by
// page, and the last page that had any.
func (r rig) walk(path, query string, follow func(page) string) (names []string, last page) {
	for {
		var p page
		require.NoError(r.t, json.Unmarshal([]byte(r.ok("GET", path+"?limit=3&"+query, "")), &p))
		if len(p.Data) == 0 {
			return names, last
		}
		name := ""
		for _, entry := range p.Data {
			name += entry.Title + entry.Text
		}
		names, last, query = append(names, name), p, "cursor="+follow(p)
	}
}

func TestPagesMeetEveryEntryOnceInBothDirections(t *testing.T) {
	r := newRig(t, "", fakehost.WithManualClock()) // so that all times are equal
	talk := script.Session{ID: "ses_talk"}
	for _, name := range strings.Split("abcdefg", "") {
		r.ok("POST", "/api/session", fmt.Sprintf(`{"parentID":"ses_lead","title":%q}`, name))
		talk.Messages = append(talk.Messages, script.Message{User: name})
	}
	_, err := r.Preload(talk)
	require.NoError(t, err)
	next, previous := func(p page) string { return p.Cursor.Next }, func(p page) string { return p.Cursor.Previous }

	for path, filter := range map[string]string{"/api/session": "parentID=ses_lead", "/api/session/ses_talk/message": ""} {
		ascending, _ := r.walk(path, filter+"&order=asc", next)
		assert.Equal(t, []string{"abc", "def", "g"}, ascending, path)
		descending, last := r.walk(path, filter, next)
		assert.Equal(t, []string{"gfe", "dcb", "a"}, descending, path)
		back, _ := r.walk(path, "cursor="+last.Cursor.Previous, previous)
		assert.Equal(t, []string{"dcb", "gfe"}, back, path)
	}
}

func TestAnUpdateMovesASessionToTheFront(t *testing.T) {
	r := newRig(t, "")
	r.ok("POST", "/api/session", `{"id":"ses_a","title":"a"}`)
	r.ok("POST", "/api/session", `{"id":"ses_b","title":"b"}`)
	for range 10 {
		r.ok("PATCH", "/api/session/ses_lead", `{"title":"L"}`)
	}
	r.ok("DELETE", "/api/session/ses_b", "")
	names, _ := r.walk("/api/session", "", func(p page) string { return p.Cursor.Next })
	assert.Equal(t, []string{"La"}, names)
}
