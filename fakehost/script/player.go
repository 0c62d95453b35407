package script

import (
	"strings"
	"sync"
)

// Player hands out a script's steps. It is safe for concurrent use.
type Player struct {
	mu       sync.Mutex
	entries  []entry
	spent    int // entries[:spent] have no step left
	sessions map[string]*progress
}

// entry is a Reply and how far it has been played.
type entry struct {
	Reply
	owner string
	taken int
}

// progress is what a session's first prompts matched, so that no prompt is searched twice.
type progress struct {
	prompts int
	matched map[int]bool
}

// Unused is an entry of the script that has steps left.
type Unused struct {
	// Index is the entry's position in Script.Replies, from 0.
	Index int    `json:"index"`
	Match string `json:"match,omitempty"`
	Agent string `json:"agent,omitempty"`
	// Taken counts the steps that were played. It is 0 for an entry that no session matched.
	Taken int `json:"taken"`
	Left  int `json:"left"`
}

// NewPlayer returns a player at the start of replies, which the caller must not change afterwards.
func NewPlayer(replies []Reply) *Player {
	p := &Player{sessions: map[string]*progress{}}
	p.Add(replies...)
	return p
}

// Add appends entries and keeps the progress of the others. Earlier prompts match the new entries.
func (p *Player) Add(replies ...Reply) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, reply := range replies {
		p.entries = append(p.entries, entry{Reply: reply})
	}
	clear(p.sessions)
}

// Next takes a step from the first entry that matches the session, has a step left and belongs to
// no other session. Prompts is every user prompt of the session so far, and only ever grows. With
// no such entry Next reports false, and the model says "ok".
func (p *Player) Next(session, agent string, prompts []string) (Step, bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for p.spent < len(p.entries) && p.entries[p.spent].left() == 0 {
		p.spent++
	}
	if p.spent == len(p.entries) {
		return Step{}, false
	}
	matched := p.match(session, prompts)
	for i := p.spent; i < len(p.entries); i++ {
		e := &p.entries[i]
		if e.openTo(session) && (e.Match == "" || matched[i]) && (e.Agent == "" || e.Agent == agent) {
			e.owner = session
			e.taken++
			return e.Steps[e.taken-1], true
		}
	}
	return Step{}, false
}

// match searches the prompts that are new, and returns the entries that any prompt has matched.
func (p *Player) match(session string, prompts []string) map[int]bool {
	seen := p.sessions[session]
	if seen == nil {
		seen = &progress{matched: map[int]bool{}}
		p.sessions[session] = seen
	}
	for ; seen.prompts < len(prompts); seen.prompts++ {
		for i := p.spent; i < len(p.entries); i++ {
			e := &p.entries[i]
			if e.Match != "" && e.openTo(session) && strings.Contains(prompts[seen.prompts], e.Match) {
				seen.matched[i] = true
			}
		}
	}
	return seen.matched
}

// Forget drops what a removed session's prompts matched, since another session may take its id.
func (p *Player) Forget(session string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	delete(p.sessions, session)
}

// Unused lists the entries that have steps left, in the script's order.
func (p *Player) Unused() []Unused {
	p.mu.Lock()
	defer p.mu.Unlock()
	var unused []Unused
	for i, e := range p.entries {
		if e.left() > 0 {
			unused = append(unused, Unused{Index: i, Match: e.Match, Agent: e.Agent, Taken: e.taken, Left: e.left()})
		}
	}
	return unused
}

func (e *entry) left() int { return len(e.Steps) - e.taken }

func (e *entry) openTo(session string) bool {
	return e.left() > 0 && (e.taken == 0 || e.owner == session)
}
