package gate

import (
	"context"
	"encoding/json"
	"errors"
	"log/slog"
	"time"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/file"
	"planchat/internal/problem"
	"planchat/internal/risk"
	"planchat/internal/tool"
	"planchat/internal/toolcall"
	"planchat/internal/wake"
)

// maxTries bounds the runs of a repeatable call that crashes keep cutting short.
const maxTries = 3

// ErrAgain means that a call was handed back or taken over, and must be looked at again.
var ErrAgain = errors.New("the call must be looked at again")

// Finder turns what a caller wrote into a tool and its arguments.
// A [problem.Error] is the call's result, and a forbidden one is a refusal.
type Finder interface {
	Find(ctx context.Context, caller tool.Caller, name string, arguments json.RawMessage) (Tool, json.RawMessage, error)
}

// Gate runs journalled calls.
type Gate struct {
	Calls  *toolcall.Store
	Tools  Finder
	Files  *file.Store
	Events *event.Log
	// Timeout bounds a call, not counting the time that it waits for the user. A built-in tool's progress starts it anew.
	Timeout time.Duration
}

// plan is a call that is ready for a decision.
type plan struct {
	Tool
	Arguments json.RawMessage
	Facts     tool.Facts
	Resumed   *tool.Resumed
}

// Run takes a call as far as it can go: to its result, or to a wait for the user.
// It is safe to repeat at any time, and must be repeated after an error.
func (g *Gate) Run(ctx context.Context, id uuid.UUID) error {
	call, err := g.unclaimed(ctx, id)
	if err != nil || call.Status != toolcall.Pending && call.Status != toolcall.Running {
		return toolcall.UnlessGone(err)
	}
	if call.Status == toolcall.Running && (!call.Repeatable || call.Tries >= maxTries) {
		return g.fail(ctx, call, errInterrupted)
	}
	p, err := g.prepare(ctx, call)
	if err != nil {
		return g.fail(ctx, call, err)
	}
	runID, err := g.admit(ctx, call, p)
	if err != nil {
		return g.fail(ctx, call, err)
	}
	if runID == uuid.Nil {
		return nil
	}
	call.Status, call.RunID = toolcall.Running, runID
	return (&run{Gate: g, call: call, plan: p}).toEnd(ctx)
}

// unclaimed loads a call once no living run has it. Temporal may have given up on one that is only cut off from it.
func (g *Gate) unclaimed(ctx context.Context, id uuid.UUID) (toolcall.Record, error) {
	for {
		call, err := g.Calls.Load(ctx, id)
		if err != nil || !call.Alive {
			return call, err
		}
		if !wake.After(ctx, toolcall.Lease/16) {
			return call, ErrAgain
		}
	}
}

func (g *Gate) prepare(ctx context.Context, call toolcall.Record) (p plan, err error) {
	defer recoverAs(&err)
	written, err := tool.Canonical([]byte(call.Arguments))
	if err != nil {
		return p, err
	}
	if p.Tool, p.Arguments, err = g.Tools.Find(ctx, call.Caller, call.Name, written); err != nil {
		return p, err
	}
	if misfit := tool.Misfit(p.Schema, p.Arguments); misfit != "" {
		return p, tool.Invalid("The arguments don't fit the schema of %s: %s.", p.Name, misfit)
	}
	if _, err := g.withLinks(ctx, call.Caller, p); err != nil { // Nobody is asked to allow a call that names no real file.
		return p, err
	}
	if call.RunID != uuid.Nil {
		if p.Resumed, err = g.Calls.Resumed(ctx, call.ID); err != nil {
			return p, err
		}
	}
	p.Facts = tool.Facts{Outside: true}
	if p.inspect != nil && !isOff(call, p.Definition) {
		p.Facts, err = p.inspect(ctx, tool.Call{Caller: call.Caller, ID: call.ID, Arguments: p.Arguments, Progress: func(tool.Progress) {}})
	}
	return p, err
}

// isOff also holds a worker to what the user has switched off since it began.
func isOff(call toolcall.Record, definition tool.Definition) bool {
	return !call.Choice.On(definition) || call.AgentID != call.ConversationID && !call.LatestChoice.On(definition)
}

// admit decides, and journals the decision. It returns the id of the run that may now send the call, or else zero.
func (g *Gate) admit(ctx context.Context, seen toolcall.Record, p plan) (runID uuid.UUID, err error) {
	err = g.ifUnchanged(ctx, seen, func(call *toolcall.Locked) error {
		known, err := loadStanding(ctx, call, p)
		if err != nil {
			return err
		}
		v := decide(situation{
			Caller: call.Caller, Tool: p.Definition, Facts: p.Facts, standing: known,
			Off: isOff(call.Record, p.Definition), Cleared: call.Cleared == p.fingerprint(), Restored: call.Cause == toolcall.Restored,
		})
		if call.Status == toolcall.Running && v.Decision != toolcall.Allowed {
			return errInterrupted // It was sent as something that it no longer is.
		}
		call.Bind(p.Definition, p.Arguments, p.signature())
		switch v.Decision {
		case toolcall.Refuse:
			refuse(ctx, call, problem.New(problem.Forbidden, v.Cause, "%s", v.Why))
		case toolcall.Asked:
			terms := toolcall.Terms{Fingerprint: p.fingerprint(), Cause: v.Cause, Price: p.Facts.Price}
			if v.Grantable {
				terms.Grant = p.definitionHash()
			}
			call.Ask(terms)
		case toolcall.Unasked, toolcall.Granted:
			call.Decide(v.Decision, "")
			fallthrough
		case toolcall.Allowed:
			runID = uuid.New()
			call.Start(runID, p.fingerprint())
		}
		return nil
	})
	return runID, err
}

var errInterrupted = problem.New(problem.Upstream, "interrupted", "The server was interrupted while the call ran.")

// fail ends a call that this run has not sent, unless the cause will pass.
func (g *Gate) fail(ctx context.Context, seen toolcall.Record, cause error) error {
	refusal, known := problem.As(cause)
	blocked, isBlocked := errors.AsType[*tool.Blocked](cause)
	switch {
	case ctx.Err() != nil:
		return ErrAgain
	case errors.Is(cause, ErrAgain), !known && database.IsOutage(cause):
		return cause
	}
	return g.ifUnchanged(ctx, seen, func(call *toolcall.Locked) error {
		switch {
		case call.Status == toolcall.Running && call.Risk != risk.ReadOnly:
			call.EndUnknown(errInterrupted.Message)
		case isBlocked:
			call.Block(blocked)
		case known && refusal.Kind == problem.Forbidden:
			refuse(ctx, call, refusal)
		default:
			call.End(toolcall.Errored, toolcall.Result{Text: "Error: " + explain(ctx, call.ID, cause)})
		}
		return nil
	})
}

func refuse(ctx context.Context, call *toolcall.Locked, why *problem.Error) {
	call.Decide(toolcall.Refuse, why.Code)
	call.End(toolcall.Refused, toolcall.Result{Text: "Refused: " + explain(ctx, call.ID, why)})
}

// ifUnchanged runs fn unless the call has been stopped, deleted or taken by another run since it was seen.
func (g *Gate) ifUnchanged(ctx context.Context, seen toolcall.Record, fn func(*toolcall.Locked) error) error {
	return toolcall.UnlessGone(g.Calls.Change(ctx, seen.ID, func(call *toolcall.Locked) error {
		if call.Status != seen.Status || call.RunID != seen.RunID {
			return ErrAgain
		}
		return fn(call)
	}))
}

// explain returns what the model and the user may know of an error.
func explain(ctx context.Context, callID uuid.UUID, err error) string {
	if known, ok := problem.As(err); ok {
		return cleantext.Shorten(cleantext.Clean(known.Message), 4000)
	}
	slog.ErrorContext(ctx, "a tool call failed", "call", callID, "error", err)
	return "Something went wrong on the server. Its log has the cause."
}
