package engine

import (
	"cmp"

	"github.com/hostconform/hostconform/fakehost/script"
)

// callTool ends the model's answer with a tool call, runs the tool, and ends the step.
func (r *run) callTool(c cue) {
	e := r.engine
	tool := c.Tool
	delegates := false
	if c.Delegate != nil {
		tool, delegates = r.subagentCall(*c.Delegate)
	}
	r.message.Call = e.newCall(*tool)
	r.message.Call.Delegation = delegates
	r.emit(ToolCalled)
	r.endAnswer(func() {
		r.intercept(r.toolCall(script.PointToolBefore, tool.Name, r.message.Call.Input, Result{}), func(before script.Call) {
			if e.config.Rules.StoresChangedInput && before.Input != nil {
				r.message.Call.Input = before.Input
			}
			name := cmp.Or(before.Tool, tool.Name)
			pass := func(point string, result Result, then func(Result)) {
				r.passResult(r.toolCall(point, name, before.Input, result), result, then)
			}
			after := func(result Result) { pass(script.PointToolAfter, result, r.endTool) }
			switch {
			case before.Error != "":
				r.endTool(Result{Error: e.newError(ByOther, before.Error)})
			case delegates && name == tool.Name:
				r.delegate(e.config.Rules.Subagents.Parse(before.Input), c.childID, after)
			default:
				pass(script.PointTool, e.scriptedResult(*tool), after)
			}
		})
	})
}

func (e *Engine) newCall(tool script.Tool) *ToolCall {
	call := &ToolCall{ID: e.ids.call(), Name: tool.Name, Input: tool.Input, Start: e.Now()}
	if call.Input == nil {
		call.Input = Object{}
	}
	return call
}

func (e *Engine) scriptedResult(tool script.Tool) Result {
	if tool.Error != "" {
		return Result{Error: e.newError(ByTool, tool.Error)}
	}
	return Result{Output: tool.Output}
}

func (r *run) toolCall(point, tool string, input Object, result Result) script.Call {
	call := r.call(point)
	call.CallID, call.Tool, call.Input = r.message.Call.ID, tool, input
	call.Title, call.Output, call.Metadata = result.Title, result.Output, result.Metadata
	if result.Error != nil {
		call.Error = result.Error.Message
	}
	return call
}

// passResult shows a tool's result to the test's code, and goes on with what comes back.
func (r *run) passResult(call script.Call, result Result, then func(Result)) {
	r.intercept(call, func(answer script.Call) {
		result.Title, result.Output, result.Metadata = answer.Title, answer.Output, answer.Metadata
		switch answer.Error {
		case call.Error:
		case "":
			result.Error = nil
		default:
			cause := ByOther
			if answer.Metadata["invalidInput"] == true {
				cause, result.Metadata = ByTool, nil
			}
			result.Error = r.engine.newError(cause, answer.Error)
		}
		then(result)
	})
}

func (r *run) endTool(result Result) {
	r.message.Call.Result, r.message.Call.End = result, r.engine.Now()
	r.emit(ToolEnded)
	r.endStep()
}

// ToolFailure is the result of a built-in tool that failed.
func ToolFailure(message string, metadata Object) Result {
	return Result{Error: &Error{Cause: ByTool, Message: message}, Metadata: metadata}
}
