package engine

import (
	"cmp"
	"slices"

	"github.com/hostconform/hostconform/fakehost/catalog"
)

// Admit takes an input for a session, and starts nothing. An id that the session has admitted for
// the same kind of input gives that item again. An id that is taken otherwise gives nil.
func (e *Engine) Admit(s *Session, in Input) *Item {
	if earlier := e.items[in.ID]; earlier != nil && earlier.Session == s && earlier.Kind == in.Kind {
		return earlier
	}
	if e.items[in.ID] != nil || e.messages[in.ID] != nil {
		return nil
	}
	if in.ID == "" {
		in.ID = e.NewID("msg")
	}
	in.Delivery = cmp.Or(in.Delivery, Steer)
	if agent, model := cmp.Or(in.Agent, s.Agent), cmp.Or(in.Model, s.Model); agent != s.Agent || model != s.Model {
		s.Agent, s.Model = agent, model
		e.emit(Event{Kind: AgentChosen, Session: s})
	}
	item := &Item{Input: in, Session: s, Created: e.Now()}
	e.items[item.ID] = item
	s.Inbox = append(s.Inbox, item)
	e.Touch(s)
	admitted := Event{Kind: InputAdmitted, Session: s, Item: item}
	if !e.config.Rules.Inbox {
		admitted.Message = e.storeInput(s, in)
	}
	e.emit(admitted)
	return item
}

func (e *Engine) storeInput(s *Session, in Input) *Message {
	m := e.store(s, &Message{
		ID: in.ID, Kind: in.Kind, Text: in.Text, Extra: in.Extra, Agent: s.CurrentAgent(), Model: s.CurrentModel(),
	})
	s.lastInputID = m.ID
	if in.Kind != Compaction {
		s.prompts = append(s.prompts, in.Text)
	}
	return m
}

// Resume makes a session read its inbox, as a client's prompt does.
func (e *Engine) Resume(s *Session) {
	if !e.Has(catalog.AcceptedNotRun) {
		e.wake(s)
	}
}

// Cancel withdraws an input that has not been delivered. Any other id is no error.
func (e *Engine) Cancel(s *Session, id string) {
	if item := s.pending(id); item != nil {
		s.take(item)
		delete(e.items, id)
		e.emit(Event{Kind: InputCancelled, Session: s, Item: item})
	}
}

// Reroute changes how a pending input is delivered, and reports whether that was a change. A steer
// wakes the session.
func (e *Engine) Reroute(s *Session, id string, delivery Delivery) bool {
	item := s.pending(id)
	if item == nil || item.Delivery == delivery {
		return false
	}
	item.Delivery = delivery
	e.emit(Event{Kind: InputRerouted, Session: s, Item: item})
	if delivery == Steer {
		e.Resume(s)
	}
	return true
}

// deliver hands an input to the run. It returns the message that holds it.
func (e *Engine) deliver(item *Item) *Message {
	s := item.Session
	s.take(item)
	if e.config.Rules.Inbox {
		e.storeInput(s, item.Input)
	}
	e.emit(Event{Kind: InputDelivered, Session: s, Item: item})
	return e.messages[item.ID]
}

func (s *Session) pending(id string) *Item {
	return s.firstItem(func(item *Item) bool { return item.ID == id })
}

func (s *Session) firstBy(delivery Delivery) *Item {
	return s.firstItem(func(item *Item) bool { return item.Delivery == delivery })
}

func (s *Session) firstItem(wanted func(*Item) bool) *Item {
	if i := slices.IndexFunc(s.Inbox, wanted); i >= 0 {
		return s.Inbox[i]
	}
	return nil
}

func (s *Session) take(item *Item) {
	if i := slices.Index(s.Inbox, item); i > 0 {
		s.Inbox = slices.Delete(s.Inbox, i, i+1)
	} else {
		s.Inbox = s.Inbox[1:] // the usual case, and it moves nothing
	}
}
