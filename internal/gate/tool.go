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

// NewTool puts a function behind the gate. inspect may be nil.
func NewTool(definition tool.Definition, run Run, inspect Inspect) Tool {
	return Tool{definition, run, inspect}
}
