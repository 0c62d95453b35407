package fakehost_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/hostconform/hostconform/fakehost/journal"
)

func TestTheJournalHasNoBodyForAHeadRequest(t *testing.T) {
	r := newRig(t, "")
	r.ok("HEAD", "/api/session/ses_lead/", "")
	entries := r.Journal(journal.Filter{Op: "session.get", Session: "ses_lead"}).Entries
	require.Len(t, entries, 1)
	assert.Empty(t, entries[0].Response)
}
