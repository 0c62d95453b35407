package host

import (
	"context"
	"net/http"
	"net/url"
	"strings"
	"time"
)

// Session is what the host says about one session.
type Session struct {
	ID, ParentID, Title, Agent string
	Created                    time.Time
}

// IsSessionID reports whether id has the form of a session's id. The host rejects any other.
func IsSessionID(id string) bool { return strings.HasPrefix(id, "ses") }

func sessionOf(v value) Session {
	return Session{
		ID: v.text("id"), ParentID: v.text("parentID"), Title: v.text("title"), Agent: v.text("agent"),
		Created: v.moment("time", "created"),
	}
}

// Create makes a top-level session. An empty agent means the host's default.
func (c *Client) Create(ctx context.Context, title, agent string) (Session, error) {
	body := map[string]any{"title": title}
	if agent != "" {
		body["agent"] = agent
	}
	if !c.v1 && c.config.Directory != "" {
		body["location"] = map[string]any{"directory": c.config.Directory}
	}
	return c.session(ctx, request{seam: SeamCreate, method: http.MethodPost, path: c.sessionPath(), body: body})
}

// Get reads one session.
func (c *Client) Get(ctx context.Context, id string) (Session, error) {
	return c.session(ctx, request{seam: SeamGet, method: http.MethodGet, path: c.sessionPath(id)})
}

func (c *Client) session(ctx context.Context, r request) (Session, error) {
	body, err := c.do(ctx, r)
	if err != nil {
		return Session{}, err
	}
	session := sessionOf(c.payload(body))
	if session.ID == "" {
		return Session{}, unreadable(r.seam)
	}
	return session, nil
}

// Children lists the sessions that name parentID as their parent.
func (c *Client) Children(ctx context.Context, parentID string) ([]Session, error) {
	var items []value
	var err error
	if c.v1 {
		items, err = c.list(ctx, SeamList, c.sessionPath(parentID, "children"))
	} else {
		items, err = c.pages(ctx, SeamList, c.sessionPath(), url.Values{"parentID": {parentID}})
	}
	var children []Session
	for _, item := range items {
		if child := sessionOf(item); child.ID != "" && child.ParentID == parentID {
			children = append(children, child)
		}
	}
	return children, err
}

// Active returns the ids of the sessions that the host shows as running or retrying. Absence does
// not mean finished: the list can lag a prompt.
func (c *Client) Active(ctx context.Context) (map[string]bool, error) {
	path := c.sessionPath("active")
	if c.v1 {
		path = c.sessionPath("status")
	}
	body, err := c.do(ctx, request{seam: SeamActive, method: http.MethodGet, path: path})
	if err != nil {
		return nil, err
	}
	statuses, ok := c.payload(body).any.(map[string]any)
	if !ok {
		return nil, unreadable(SeamActive)
	}
	active := make(map[string]bool, len(statuses))
	for id, status := range statuses {
		active[id] = value{status}.text("type") != "idle"
	}
	return active, nil
}

// Todo is one item of a session's todo list.
type Todo struct {
	Content string `json:"content"`
	Status  string `json:"status"`
}

// Todos reads a session's todo list, which only 1.x has.
func (c *Client) Todos(ctx context.Context, id string) ([]Todo, error) {
	items, err := c.list(ctx, SeamTodo, c.sessionPath(id, "todo"))
	var todos []Todo
	for _, item := range items {
		todos = append(todos, Todo{Content: item.text("content"), Status: item.text("status")})
	}
	return todos, err
}

// Interruption is the host's verdict on an interrupt.
type Interruption int

const (
	// NoVerdict means that the call worked and the answer does not say whether anything ran. It is
	// all that 1.x gives: its abort answers true for idle and unknown sessions too.
	NoVerdict Interruption = iota
	// Interrupted means that a run was ended.
	Interrupted
	// NothingRan means that the session was idle.
	NothingRan
)

// ParseInterruption reads the body of a successful interrupt.
func ParseInterruption(body []byte) Interruption {
	switch decode(body).get("interrupted").any {
	case true:
		return Interrupted
	case false:
		return NothingRan
	default:
		return NoVerdict
	}
}

// Interrupt asks the host to end the session's whole run. The host cannot cancel a single tool.
func (c *Client) Interrupt(ctx context.Context, id string) (Interruption, error) {
	path := c.sessionPath(id, "interrupt")
	if c.v1 {
		path = c.sessionPath(id, "abort")
	}
	body, err := c.do(ctx, request{seam: SeamInterrupt, method: http.MethodPost, path: path})
	return ParseInterruption(body), err
}
