// Package turn moves replies on, one model call at a time.
//
// It holds nothing between two calls: where a reply stands is in PostgreSQL. So a step may be
// made again, by any process, after any crash.
package turn

import (
	"context"
	"errors"
	"fmt"
	"log/slog"

	"github.com/google/uuid"

	"planchat/internal/agenttype"
	"planchat/internal/budget"
	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/file"
	"planchat/internal/llm"
	"planchat/internal/provider"
	"planchat/internal/telemetry"
	"planchat/internal/toolbox"
	"planchat/internal/usage"
)

// ErrAgain means that a step was cut short in an expected way, and has been handed back.
var ErrAgain = errors.New("the step must be taken again")

// Runner makes the model calls of conversations and their workers.
type Runner struct {
	DB            *database.DB
	Conversations *conversation.Store
	Models        *provider.Registry
	Agents        *agenttype.Catalog
	Budgets       *budget.Budgets
	Tools         *toolbox.Box
	Files         *file.Store
	// Prompt builds the system prompt.
	Prompt Prompt
}

// Advance takes the next step of an agent's oldest unfinished reply, if that is ready for one.
// An error means that the step has to be taken again. Ending ctx hands the step back, with its text saved.
func (r *Runner) Advance(ctx context.Context, agentID uuid.UUID) (conversation.Next, error) {
	step, runnable, err := r.Conversations.Claim(ctx, agentID)
	if err != nil {
		return conversation.Next{}, fmt.Errorf("claim a step: %w", err)
	}
	if step == nil {
		return conversation.Next{Calls: runnable}, nil
	}
	defer step.Close()
	ctx, end := telemetry.Step(telemetry.Resume(ctx, r.DB, step.ReplyID), step.ConversationID, step.AgentID, step.ReplyID)
	defer end()

	wanted, cancel := whileWanted(ctx, step.Unwanted)
	defer cancel()
	outcome, err := r.take(wanted, step)
	if err != nil {
		if wanted.Err() != nil {
			err = context.Cause(wanted)
		}
		var final bool
		if outcome, final = judge(ctx, step, err); !final {
			return conversation.Next{}, release(ctx, step, err)
		}
	}
	return finish(ctx, step, outcome)
}

// take is one step: the model answers or calls tools, unless older turns have to be summarised first.
func (r *Runner) take(ctx context.Context, step *conversation.Step) (conversation.Outcome, error) {
	agent, known := r.Agents.Type(step.AgentType)
	switch {
	case step.StopRequested:
		return conversation.Outcome{}, errUnwanted
	case step.Yields:
		return conversation.Outcome{Status: conversation.Done}, nil
	case !known:
		return conversation.Outcome{}, errUnknownType
	case step.Tries > maxTries:
		return conversation.Outcome{}, errInterrupted
	case step.Taken() >= agent.MaxSteps:
		return outOfSteps(agent.MaxSteps), nil
	}
	model, v, err := r.prepare(ctx, step)
	if err != nil {
		return conversation.Outcome{}, err
	}
	request := v.request()
	if cut, near := cutIfNear(v.context, request, model.ContextWindow); near {
		return r.summarise(ctx, step, model, cut, model.ContextWindow)
	}
	for {
		response, err := r.ask(ctx, step, usage.Reply, model, request, streamInto(step))
		leaner := false
		switch {
		case overflowed(err):
			// The window is smaller than it is said to be, or the text denser than estimated.
			window := min(model.ContextWindow, request.EstimateTokens())
			if leaner = v.showFewerDocuments(); leaner {
				break
			}
			if cut, possible := chooseCut(v.context, request, window); possible {
				return r.summarise(ctx, step, model, cut, window)
			}
			leaner = v.fitReports(window)
		case rejected(err) && len(v.images) > 0:
			// An image that the provider can't take would otherwise fail every later message too.
			v.images, leaner = nil, true
		}
		if !leaner || response.Text != "" || response.Reasoning != "" {
			return r.answered(response, model), err
		}
		request = v.request()
	}
}

// prepare outwaits the database, so that an outage uses up none of the step's tries.
func (r *Runner) prepare(ctx context.Context, step *conversation.Step) (model provider.Model, v view, err error) {
	err = database.Outwait(ctx, func(ctx context.Context) error {
		model, err = r.Models.Resolve(ctx, step.UserID, step.Model)
		return err
	})
	if err == nil && model.Tools {
		v.offered, err = r.Tools.Offer(ctx, step.Caller())
	}
	if err != nil {
		return model, v, err
	}
	v.context = step.Context
	v.fitReports(model.ContextWindow)
	err = database.Outwait(ctx, func(ctx context.Context) error {
		v.transcript = transcript{tools: model.Tools, images: r.images(ctx, step, model)}
		if v.system, err = r.Prompt.build(ctx, step, v.offered); err != nil {
			return err
		}
		return r.showDocuments(ctx, step, &v, model.ContextWindow)
	})
	return model, v, err
}

// ask makes one model call for a step, if its agent has tokens left.
func (r *Runner) ask(ctx context.Context, step *conversation.Step, purpose usage.Purpose, model provider.Model, request llm.Request, onDelta func(llm.Delta)) (llm.Response, error) {
	agent, _ := r.Agents.Type(step.AgentType)
	if err := database.Outwait(ctx, func(ctx context.Context) error {
		left, err := step.TokensLeft(ctx, agent.TokenBudget)
		if err == nil && left <= 0 {
			return errTokenBudget
		}
		return err
	}); err != nil {
		return llm.Response{}, err
	}
	call := usage.Call{UserID: step.UserID, ConversationID: &step.AgentID, MessageID: &step.ReplyID, TurnID: &step.TurnID, Purpose: purpose}
	return r.call(ctx, call, model, request, onDelta)
}

// call makes a model call if the user's budget allows it, and records what it took.
func (r *Runner) call(ctx context.Context, call usage.Call, model provider.Model, request llm.Request, onDelta func(llm.Delta)) (llm.Response, error) {
	if err := database.Outwait(ctx, func(ctx context.Context) error { return r.Budgets.Check(ctx, call.UserID) }); err != nil {
		return llm.Response{}, err
	}
	call.ID, call.Model = uuid.New(), model.Ref
	return call.Stream(ctx, r.DB, model, request, onDelta)
}

func streamInto(step *conversation.Step) func(llm.Delta) {
	return func(delta llm.Delta) {
		if delta.Reasoning {
			step.Write(conversation.PartReasoning, delta.Text)
		} else {
			step.Write(conversation.PartText, delta.Text)
		}
	}
}

func finish(ctx context.Context, step *conversation.Step, outcome conversation.Outcome) (next conversation.Next, err error) {
	err = database.Outwait(ctx, func(ctx context.Context) error {
		next, err = step.Finish(ctx, outcome)
		return err
	})
	if errors.Is(err, conversation.ErrSuperseded) {
		return conversation.Next{More: true}, nil // Looking again is always safe.
	}
	return next, err
}

func release(ctx context.Context, step *conversation.Step, cause error) error {
	slog.InfoContext(ctx, "a step was cut short, and will be taken again", "message", step.ReplyID, "try", step.Tries, "cause", forLog(cause))
	if err := database.Outwait(ctx, step.Release); err != nil && !errors.Is(err, conversation.ErrSuperseded) {
		return fmt.Errorf("hand a step back: %w", err)
	}
	return ErrAgain
}

func whileWanted(ctx context.Context, unwanted <-chan struct{}) (context.Context, func()) {
	wanted, cancel := context.WithCancelCause(ctx)
	go func() {
		select {
		case <-unwanted:
			cancel(errUnwanted)
		case <-wanted.Done():
		}
	}()
	return wanted, func() { cancel(nil) }
}
