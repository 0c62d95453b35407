package observer

import "sync"

// Identities is the set of live observer runs, by id. The zero value is empty, and it is safe for
// concurrent use.
type Identities struct {
	mu  sync.Mutex
	ids map[string]bool
}

// Mark adds an id. Call it before the observer gets its first prompt.
func (s *Identities) Mark(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.ids == nil {
		s.ids = map[string]bool{}
	}
	s.ids[id] = true
}

// Unmark releases an id. Call it once the observed run has settled and its pairing has drained.
func (s *Identities) Unmark(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.ids, id)
}

// Has reports whether id is a live observer.
func (s *Identities) Has(id string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ids[id]
}

// Count is the number of live observers.
func (s *Identities) Count() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.ids)
}
