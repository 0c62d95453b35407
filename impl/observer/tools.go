package observer

import (
	"context"
	"errors"
	"strings"

	"github.com/hostconform/hostconform/impl/host"
)

// The names under which a model calls the tools.
const (
	ReportToolName  = "ObserverReport"
	MessageToolName = "SendMessage"
)

// Outcome is what became of a report or a message.
type Outcome string

// The outcomes. Only Queued and Failed mean that anything was sent.
const (
	// Queued means that the text waits for its reader, not that it has been read.
	Queued Outcome = "queued"
	// Failed means that the queue gave no confirmation.
	Failed        Outcome = "failed"
	NoSeam        Outcome = "no-seam"
	Empty         Outcome = "empty"
	NoPairing     Outcome = "no-pairing"
	NotRunning    Outcome = "not-running"
	SenderRefused Outcome = "sender-refused"
	TargetRefused Outcome = "target-refused"
)

// Verdict is a tool's answer: the outcome, and the sentence that the model reads.
type Verdict struct {
	Outcome Outcome
	Text    string
}

func (p Prompts) verdict(tool string, outcome Outcome, pairs ...any) Verdict {
	return Verdict{Outcome: outcome, Text: p.say(tool+"."+string(outcome), pairs...)}
}

// queueVerdict is the answer to an attempt to queue text for agent.
func (p Prompts) queueVerdict(tool, agent string, err error) Verdict {
	switch {
	case err == nil:
		return p.verdict(tool, Queued, "agent", agent)
	case errors.Is(err, host.ErrNoSeam):
		return p.verdict(tool, NoSeam)
	default:
		return p.verdict(tool, Failed, "error", host.Line(err.Error(), host.MaxErrorLine))
	}
}

// ToolSpec is what a host needs to offer a tool to a model.
type ToolSpec struct {
	Name, Description string
	// Parameters is a JSON Schema.
	Parameters map[string]any
}

// ReportTool is ObserverReport, for one observer run.
type ReportTool struct {
	// Pairing is nil for a run that observes nobody.
	Pairing *Pairing
	// Queue returns once the framed report is durably queued for the observed agent. It must not
	// wait for the agent to read it.
	Queue   func(ctx context.Context, framed string) error
	Prompts Prompts
}

// Spec describes the tool, whose one argument is the string "report".
func (t ReportTool) Spec() ToolSpec {
	report := map[string]any{"type": "string", "description": t.Prompts.say("report.argument")}
	return ToolSpec{
		Name:        ReportToolName,
		Description: t.Prompts.say("report.description"),
		Parameters: map[string]any{
			"type": "object", "properties": map[string]any{"report": report}, "required": []string{"report"},
		},
	}
}

// Call frames a report and queues it. A pairing that is no longer armed counts as none.
func (t ReportTool) Call(ctx context.Context, report string) Verdict {
	if t.Pairing == nil {
		return t.Prompts.verdict("report", NoPairing)
	}
	status, config := t.Pairing.Status(), t.Pairing.config
	switch {
	case status.State != Armed:
		return t.Prompts.verdict("report", NoPairing)
	case !status.ObservedRunning:
		return t.Prompts.verdict("report", NotRunning, "agent", config.Observed)
	case strings.TrimSpace(report) == "":
		return t.Prompts.verdict("report", Empty)
	}
	return t.Prompts.queueVerdict("report", config.Observed, t.Queue(ctx, FrameReport(config.Observer, report)))
}

// MessageGuard keeps observers out of SendMessage, in both directions.
type MessageGuard struct {
	Observers *Identities
	Prompts   Prompts
}

// Check returns the refusal of a message between two runs, or nil if it may be sent.
func (g MessageGuard) Check(from, to string) *Verdict {
	switch {
	case g.Observers.Has(from):
		return new(g.Prompts.verdict("message", SenderRefused))
	case g.Observers.Has(to):
		return new(g.Prompts.verdict("message", TargetRefused))
	default:
		return nil
	}
}
