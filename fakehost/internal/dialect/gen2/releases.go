package gen2

import (
	"maps"

	"github.com/hostconform/hostconform/fakehost/internal/dialect"
	"github.com/hostconform/hostconform/fakehost/internal/engine"
)

// release is how one version differs from the newest. The zero value is the newest.
type release struct {
	// noBusyTime leaves time.busy out of a session, and noHostname the hostname out of /api/info.
	noBusyTime, noHostname bool
	// updateMarks are added to the events of a client's changes to a session.
	updateMarks marks
	// sessionIdle follows the settle of a top-level session with session.idle.
	sessionIdle bool
	// silentBackground announces no settle for a background child.
	silentBackground bool
	// contextItem, if set, is the shape of /context, which then has no idle items.
	contextItem func(*engine.Message) object
}

// releaseOf builds each version on the next newer one. 2.0.20 and 2.0.18 are reported, not recorded.
func releaseOf(version string) (r release) {
	switch version {
	case "2.1.2":
		r.noBusyTime, r.noHostname, r.updateMarks = true, true, located
	case "2.0.20":
		r = releaseOf("2.1.2")
		r.sessionIdle, r.silentBackground, r.contextItem = true, true, roleItem
	case "2.0.18":
		r = releaseOf("2.0.20")
		r.contextItem = flatItem
	}
	return r
}

func flatItem(m *engine.Message) object {
	item := object{"id": m.ID, "time": object{"created": m.Created}, "text": textOf(m), "type": m.Kind}
	if m.Kind == engine.Assistant {
		item["type"] = "text"
	}
	return item
}

func roleItem(m *engine.Message) object {
	role, content := engine.User, []object{}
	if m.Kind == engine.Assistant {
		role = engine.Assistant
	}
	if text := textOf(m); text != "" {
		content = append(content, textContent(text))
	}
	item := object{"id": m.ID, "role": role, "metadata": object{}, "content": content}
	maps.Copy(item, dialect.Pick(m.Extra, "metadata"))
	return item
}

// textOf is a message's text as far as it is stored. What a step is still streaming is not.
func textOf(m *engine.Message) string {
	if m.Said != nil && m.Said.End != 0 {
		return m.Said.Text
	}
	return m.Text
}
