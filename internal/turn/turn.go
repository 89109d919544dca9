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

	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/llm"
	"planchat/internal/provider"
	"planchat/internal/usage"
)

// ErrAgain means that a step was cut short in an expected way, and has been handed back.
var ErrAgain = errors.New("the step must be taken again")

// Runner makes the model calls of conversations.
type Runner struct {
	DB            *database.DB
	Conversations *conversation.Store
	Models        *provider.Registry
	// Prompt builds the system prompt.
	Prompt Prompt
}

// Next is what a conversation needs after a step. It goes into workflow histories, so it only ever gains fields.
type Next struct {
	// More is set if there is another step to take right away.
	More bool `json:"more,omitempty"`
}

// Advance takes the next step of the conversation's oldest unfinished reply, if it has one.
// An error means that the step has to be taken again. Ending ctx hands the step back, with its text saved.
func (r *Runner) Advance(ctx context.Context, conversationID uuid.UUID) (Next, error) {
	step, err := r.Conversations.Claim(ctx, conversationID)
	if errors.Is(err, conversation.ErrIdle) {
		return Next{}, nil
	} else if err != nil {
		return Next{}, fmt.Errorf("claim a step: %w", err)
	}
	defer step.Close()

	response, err := r.askModel(ctx, step)
	outcome, final := judge(step, response, err)
	if !final {
		return Next{}, release(ctx, step, err)
	}
	return r.finish(ctx, step, outcome)
}

// askModel streams the model's answer into the step, until it is whole or no longer wanted.
func (r *Runner) askModel(ctx context.Context, step *conversation.Step) (llm.Response, error) {
	if step.StopRequested {
		return llm.Response{}, errUnwanted
	}
	if step.Tries > maxTries {
		return llm.Response{}, errInterrupted
	}
	model, request, err := r.prepare(ctx, step)
	if err != nil {
		return llm.Response{}, err
	}
	wanted, cancel := whileWanted(ctx, step.Unwanted)
	defer cancel()
	call := usage.Call{
		ID: step.ModelCallID, UserID: step.UserID, ConversationID: &step.ConversationID, MessageID: &step.ReplyID,
		Purpose: usage.Reply, Model: model.Ref,
	}
	response, err := call.Stream(wanted, model, request, func(delta llm.Delta) {
		if delta.Reasoning {
			step.Write(conversation.PartReasoning, delta.Text)
		} else {
			step.Write(conversation.PartText, delta.Text)
		}
	})
	r.record(ctx, &call)
	if err != nil && wanted.Err() != nil {
		err = context.Cause(wanted)
	}
	return response, err
}

// prepare outwaits the database, so that an outage uses up none of the step's tries.
func (r *Runner) prepare(ctx context.Context, step *conversation.Step) (model provider.Model, request llm.Request, err error) {
	err = database.Outwait(ctx, func(ctx context.Context) error {
		if model, err = r.Models.Resolve(ctx, step.UserID, step.Model); err != nil {
			return err
		}
		system, err := r.Prompt.build(ctx, step)
		request = llm.Request{Messages: transcript(system, step.Branch)}
		return err
	})
	return model, request, err
}

func (r *Runner) finish(ctx context.Context, step *conversation.Step, outcome conversation.Outcome) (next Next, err error) {
	err = database.Outwait(ctx, func(ctx context.Context) error {
		next.More, err = step.Finish(ctx, outcome)
		return err
	})
	if errors.Is(err, conversation.ErrSuperseded) {
		return Next{More: true}, nil // Looking again is always safe.
	}
	return next, err
}

func release(ctx context.Context, step *conversation.Step, cause error) error {
	slog.Info("a step was cut short, and will be taken again", "message", step.ReplyID, "try", step.Tries, "cause", cause)
	if err := database.Outwait(ctx, step.Release); err != nil && !errors.Is(err, conversation.ErrSuperseded) {
		return fmt.Errorf("hand a step back: %w", err)
	}
	return ErrAgain
}

// record never fails its caller: an answer is worth more than its statistics.
func (r *Runner) record(ctx context.Context, call *usage.Call) {
	if err := database.Outwait(ctx, func(ctx context.Context) error { return call.Record(ctx, r.DB) }); err != nil {
		slog.Error("lost the usage of a model call", "model_call", call.ID, "error", err)
	}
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
