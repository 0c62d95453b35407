package host

import (
	"cmp"
	"context"
	"net/url"
	"strings"
	"time"
)

// Role says who wrote a transcript item.
type Role int

const (
	// RoleOther is a compaction summary, or any item that is not part of the conversation.
	RoleOther Role = iota
	// RoleUser is a prompt.
	RoleUser
	// RoleSynthetic is input that the host or a plugin wrote.
	RoleSynthetic
	// RoleAssistant is one step of the model.
	RoleAssistant
	// RoleRunEnd is v2's mark that a run settled.
	RoleRunEnd
)

// Progress says how far a step of the model got.
type Progress int

const (
	// Unrecorded is a shape that does not tell, as on 2.0.x.
	Unrecorded Progress = iota
	// Streaming is a step that the host has not closed.
	Streaming
	// Midway is a step that ended in tool calls, whose results the model has yet to answer.
	Midway
	// Closed is a step that ended the turn, but not well: in an error or a cut.
	Closed
	// Final is a step that ended the turn, with no error and a final finish reason. A completion
	// time is not enough: interrupted, failed and tool-call steps carry one too.
	Final
)

// Message is one transcript item, in the same form on every host version.
type Message struct {
	ID   string
	Role Role
	// Text is what the item says, without reasoning and tool calls.
	Text     string
	Progress Progress
	// Completed is the host's own time for the end of a step or run. It is zero if there is none.
	Completed time.Time
	// Error describes why the step or run failed.
	Error string
	// Envelopes are the sub-agent reports that the host put into this item.
	Envelopes []Envelope
}

// Context reads what the session's model would be sent, oldest first. After a compaction that is
// only a summary. Only v2 has it.
func (c *Client) Context(ctx context.Context, id string) ([]Message, error) {
	items, err := c.list(ctx, SeamContext, c.sessionPath(id, "context"))
	return messagesOf(items), err
}

// Messages reads the session's whole transcript, oldest first.
func (c *Client) Messages(ctx context.Context, id string) ([]Message, error) {
	var items []value
	var err error
	if c.v1 {
		items, err = c.list(ctx, SeamMessages, c.sessionPath(id, "message"))
	} else {
		items, err = c.pages(ctx, SeamMessages, c.sessionPath(id, "message"), url.Values{})
	}
	return messagesOf(items), err
}

// ParseTranscript normalises a JSON array of transcript items, with or without a {data} wrapper. It
// reads 1.x's {info,parts}, v2's typed items, 2.0.18's flat items, 2.0.20's {role,content} and a
// bare array of parts.
func ParseTranscript(body []byte) []Message {
	items := decode(body)
	if !items.isList() {
		items = items.get("data")
	}
	return messagesOf(items.list())
}

func messagesOf(items []value) []Message {
	var messages []Message
	for _, item := range items {
		messages = append(messages, messageOf(item))
	}
	return messages
}

func messageOf(item value) Message {
	info, parts := item, item.list("content")
	if item.get("info").present() {
		info, parts = item.get("info"), item.list("parts")
	}
	message := Message{
		ID: info.text("id"), Role: roleOf(info, parts), Text: cmp.Or(item.text("text"), textOf(parts)),
		Completed: info.moment("time", "completed"), Error: describe(info.get("error")),
	}
	switch message.Role {
	case RoleAssistant:
		message.Progress = progressOf(info)
		message.Envelopes = toolEnvelopes(parts)
	case RoleSynthetic:
		message.Envelopes = envelopesIn(message.Text)
	case RoleRunEnd:
		message.Completed = info.moment("time", "created")
		if outcome := info.text("outcome"); outcome != "succeeded" {
			message.Error = cmp.Or(message.Error, Line(outcome, MaxErrorLine))
		}
	}
	return message
}

func roleOf(info value, parts []value) Role {
	switch cmp.Or(info.text("role"), info.text("type")) {
	case "assistant", "text":
		if info.isTrue("summary") {
			return RoleOther
		}
		return RoleAssistant
	case "synthetic":
		return RoleSynthetic
	case "idle":
		return RoleRunEnd
	case "user":
		switch {
		case len(parts) > 0 && parts[0].text("type") == "compaction":
			return RoleOther
		case len(parts) > 0 && parts[0].isTrue("synthetic"), info.text("metadata", "source") == "subagent":
			return RoleSynthetic
		}
		return RoleUser
	}
	return RoleOther
}

func progressOf(info value) Progress {
	completed := !info.moment("time", "completed").IsZero()
	switch {
	case info.get("error").present():
		return Closed
	case completed && info.text("finish") == "stop":
		return Final
	case completed && info.text("finish") == "tool-calls":
		return Midway
	case completed:
		return Closed
	case info.text("type") == "text" || !info.get("time").present():
		return Unrecorded
	default:
		return Streaming
	}
}

func textOf(parts []value) string {
	var texts []string
	for _, part := range parts {
		if text := part.text("text"); part.text("type") == "text" && text != "" {
			texts = append(texts, text)
		}
	}
	return strings.Join(texts, "\n")
}
