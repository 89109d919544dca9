// Package gate is the one way to run a tool. It decides, asks the user if need be, journals the call and records its end.
package gate

import (
	"context"

	"planchat/internal/tool"
)

// Run is what a tool does. An error's text goes to the model and the user only if it is a [problem.Error].
type Run func(context.Context, tool.Call) (tool.Result, error)

// Inspect finds out what a call would do, and changes nothing.
type Inspect func(context.Context, tool.Call) (tool.Facts, error)

// Tool is a tool that is ready to run. Its function is hidden, so that nothing can call it around the gate.
type Tool struct {
	tool.Definition
	run     Run
	inspect Inspect
}

// Contained is the [Inspect] of a built-in tool that only ever touches its own conversation.
func Contained(context.Context, tool.Call) (tool.Facts, error) { return tool.Facts{}, nil }

// NewTool puts a function behind the gate. With no inspect, the tool has no price and may reach anywhere.
func NewTool(definition tool.Definition, run Run, inspect Inspect) Tool {
	return Tool{definition, run, inspect}
}
