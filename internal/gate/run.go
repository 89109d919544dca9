package gate

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/risk"
	"planchat/internal/telemetry"
	"planchat/internal/tool"
	"planchat/internal/toolcall"
	"planchat/internal/wake"
)

const (
	progressInterval = 250 * time.Millisecond
	// shutdownGrace lets a call that can't be repeated end before the process does.
	shutdownGrace = 4 * time.Second
)

var errUnwanted = errors.New("the call was stopped or taken over")

// run is one sending of a call that the journal has as running.
type run struct {
	*Gate
	call toolcall.Record
	plan plan

	progress atomic.Pointer[tool.Progress]
	// asking lets one question be open at a time.
	asking   sync.Mutex
	deadline *time.Timer
}

// toEnd sends the call and stores what comes of it. ctx ends when the process is about to.
func (r *run) toEnd(ctx context.Context) error {
	sending, cancel := context.WithCancelCause(context.WithoutCancel(ctx))
	var watching sync.WaitGroup
	defer watching.Wait()
	stored, done := context.WithCancel(context.WithoutCancel(ctx))
	defer done()
	defer cancel(nil)
	watching.Go(func() { r.watch(stored, cancel) })

	r.deadline = time.AfterFunc(r.Timeout, func() {
		cancel(problem.New(problem.Upstream, "call_timeout", "The tool did not answer within %s.", r.Timeout))
	})
	defer r.deadline.Stop()
	defer context.AfterFunc(ctx, func() {
		if r.plan.Repeatable() || wake.After(sending, shutdownGrace) {
			cancel(errInterrupted)
		}
	})()

	result, err := r.send(sending)
	if err != nil && sending.Err() != nil && !errors.Is(err, tool.ErrNotSent) {
		err = context.Cause(sending)
	}
	if errors.Is(err, errUnwanted) {
		return ErrAgain
	}
	return r.store(ctx, result, err)
}

func (r *run) send(ctx context.Context) (result tool.Result, err error) {
	ctx, end := telemetry.ToolCall{
		ID: r.call.ID, Origin: string(r.call.Origin), Service: r.plan.Service.ID, Tool: r.plan.Name, Risk: string(r.plan.Risk),
	}.Start(telemetry.Resume(ctx, r.Calls.DB, cmp.Or(r.call.ReplyID, r.call.ID)))
	defer func() { end(err != nil || result.IsError) }()
	defer recoverAs(&err)
	arguments, err := r.withLinks(ctx, r.call.Caller, r.plan)
	if err != nil {
		return result, errors.Join(tool.ErrNotSent, err)
	}
	return r.plan.run(ctx, tool.Call{
		Caller: r.call.Caller, ID: r.call.ID, Arguments: arguments, Resumed: r.plan.Resumed, Ask: r.ask, Progress: r.report,
	})
}

func (r *run) report(progress tool.Progress) {
	if progress != (tool.Progress{}) {
		progress.Message = cleantext.Shorten(cleantext.Line(progress.Message), 200)
		r.progress.Store(&progress)
	}
	if r.plan.BuiltIn() { // A service could keep a call open for ever.
		r.deadline.Reset(r.Timeout)
	}
}

func (r *run) store(ctx context.Context, result tool.Result, failure error) error {
	_, explained := problem.As(failure)
	// What only the shutdown or the database stood in the way of is sent again, where that is safe.
	again := failure != nil && r.plan.Repeatable() && (ctx.Err() != nil || r.plan.BuiltIn() && !explained && database.IsOutage(failure))
	var kept toolcall.Result
	if failure == nil && result.Wait == nil {
		kept = r.keep(ctx, result)
	}
	err := database.Outwait(ctx, func(ctx context.Context) error {
		return r.ifUnchanged(ctx, r.call, func(call *toolcall.Locked) error {
			switch {
			case again:
				call.Release()
			case failure != nil:
				r.endInFailure(ctx, call, failure)
			case result.Wait != nil:
				call.Suspend(*result.Wait)
			case result.IsError:
				call.End(toolcall.Errored, kept)
			default:
				call.End(toolcall.Done, kept)
			}
			return nil
		})
	})
	if err == nil && again {
		return ErrAgain
	}
	return err
}

func (r *run) endInFailure(ctx context.Context, call *toolcall.Locked, failure error) {
	refusal, explained := problem.As(failure)
	// A built-in tool that says why it failed has changed nothing.
	declined := r.plan.BuiltIn() && explained && !errors.Is(failure, errInterrupted)
	// Not being sent says nothing of a run before this one.
	unsent := errors.Is(failure, tool.ErrNotSent) && call.Tries == 1
	if unsent {
		call.Unsent()
	}
	blocked, isBlocked := errors.AsType[*tool.Blocked](failure)
	switch {
	case isBlocked && (unsent || r.plan.Risk == risk.ReadOnly):
		call.Block(blocked)
	case declined && refusal.Kind == problem.Forbidden:
		refuse(ctx, call, refusal)
	case declined || unsent || r.plan.Risk == risk.ReadOnly:
		call.End(toolcall.Errored, toolcall.Result{Text: "Error: " + explain(ctx, call.ID, failure)})
	default:
		call.EndUnknown(explain(ctx, call.ID, failure))
	}
}

// watch keeps the run's lease and stores its progress until ctx ends, and cancels the run once it is unwanted.
// Through an outage of the database, the call goes on.
func (r *run) watch(ctx context.Context, cancel context.CancelCauseFunc) {
	news, leave := r.Events.Watch(r.call.UserID)
	defer leave()
	news.Ring() // Stop may have come before this.
	renew, report := time.NewTicker(toolcall.Lease/4), time.NewTicker(progressInterval)
	defer renew.Stop()
	defer report.Stop()
	// Cancelling a query would cost its connection.
	query := context.WithoutCancel(ctx)
	for {
		wanted, err := true, error(nil)
		select {
		case <-ctx.Done():
			return
		case <-news:
			wanted, err = r.Calls.Wanted(query, r.call.ID, r.call.RunID)
		case <-renew.C:
			wanted, err = r.Calls.Renew(query, r.call.ID, r.call.RunID)
		case <-report.C:
			if progress := r.progress.Swap(nil); progress != nil {
				err = r.ifUnchanged(query, r.call, func(call *toolcall.Locked) error { call.Report(*progress); return nil })
			}
		}
		if err == nil && !wanted {
			cancel(errUnwanted)
			return
		}
	}
}

// ask puts a question to the user, and keeps the call open until it is answered or has expired.
func (r *run) ask(ctx context.Context, question tool.Question) (tool.Answer, error) {
	r.asking.Lock()
	defer r.asking.Unlock()
	r.deadline.Stop()
	defer r.deadline.Reset(r.Timeout)
	news, leave := r.Events.Watch(r.call.UserID)
	defer leave()

	var id uuid.UUID
	if err := r.ifUnchanged(ctx, r.call, func(call *toolcall.Locked) error { id = call.Hold(question); return nil }); err != nil {
		return tool.Answer{}, err
	}
	for {
		answer, err := r.Calls.HeldAnswer(ctx, id)
		switch {
		case answer != nil:
			return *answer, nil
		case err != nil && !database.IsOutage(err):
			return tool.Answer{}, err
		}
		select {
		case <-news:
		case <-time.After(toolcall.Lease):
		case <-ctx.Done():
			return tool.Answer{}, context.Cause(ctx)
		}
	}
}

// recoverAs makes a tool's panic the error of its call, which would otherwise be tried for ever.
func recoverAs(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("panic: %v\n%s", cause, debug.Stack())
	}
}
