package fakehost

import (
	"encoding/json"
	"fmt"
	"maps"

	"github.com/hostconform/hostconform/fakehost/internal/engine"
	"github.com/hostconform/hostconform/fakehost/script"
)

// scriptSessions holds each session that a script has loaded, with the JSON of the entry that
// described it. The engine's lock guards it.
type scriptSessions map[*engine.Session]string

// load preloads the valid entries of a script, except those whose session is still there from an
// earlier one. Each such session stands for one entry. If an entry is refused, none is loaded.
func (loaded scriptSessions) load(e *engine.Engine, entries []script.Session) error {
	maps.DeleteFunc(loaded, func(s *engine.Session, _ string) bool { return e.Session(s.ID) != s })
	present := map[string]int{}
	for _, text := range loaded {
		present[text]++
	}
	var fresh []script.Session
	var texts []string
	for _, entry := range entries {
		text, _ := json.Marshal(entry) // Validate has marshalled the only part that can fail
		switch {
		case present[string(text)] > 0:
			present[string(text)]--
		case e.Session(entry.ID) != nil:
			return fmt.Errorf("session %q exists already, and a script cannot change it; remove it, reset the host, or use another id", entry.ID)
		default:
			fresh, texts = append(fresh, entry), append(texts, string(text))
		}
	}
	ids, err := e.Preload(fresh)
	for i, id := range ids {
		loaded[e.Session(id)] = texts[i]
	}
	return err
}
