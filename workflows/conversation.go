package workflows

import (
	"time"

	"github.com/google/uuid"
	"go.temporal.io/sdk/workflow"

	"planchat/internal/conversation"
)

// Doorbell is the signal that something has happened. It carries nothing: the next step reads the database.
const Doorbell = "doorbell"

// maxStepTime leaves room for a long answer from a slow local model.
const maxStepTime = 6 * time.Hour

// ConversationInput starts a [Conversation] or a [Worker].
type ConversationInput struct {
	ID uuid.UUID `json:"id"`
	// IdleTimeout is how long the workflow stays open with nothing to do.
	IdleTimeout time.Duration `json:"idle_timeout"`
	// MaxHistory, if set, continues as new at that many events, before Temporal suggests it.
	MaxHistory int `json:"max_history,omitempty"`
}

// Conversation answers a conversation's messages, in order.
// It ends when idle, and the next doorbell starts it again. It keeps no state, so a new run loses nothing.
func Conversation(ctx workflow.Context, in ConversationInput) error {
	return converse(ctx, in, Conversation)
}

// converse alternates between the model and its tool calls. story is the workflow to continue as.
func converse(ctx workflow.Context, in ConversationInput, story any) error {
	doorbell, calls := workflow.GetSignalChannel(ctx, Doorbell), newCalls(in)
	for {
		drain(doorbell)
		calls.someEnded = false
		if calls.none() && in.historyIsLong(ctx) {
			return workflow.NewContinueAsNewError(ctx, story, in)
		}
		var next conversation.Next
		if err := workflow.ExecuteActivity(untilDone(ctx, maxStepTime), act.Advance, in.ID).Get(ctx, &next); err != nil {
			return err
		}
		calls.start(ctx, next.Calls)

		switch {
		case next.More || calls.someEnded:
		case !calls.none():
			if err := workflow.Await(ctx, func() bool { return calls.someEnded || doorbell.Len() > 0 }); err != nil {
				return err
			}
		case next.Ended || !rings(ctx, doorbell, in.IdleTimeout):
			return nil
		}
	}
}

func (in ConversationInput) historyIsLong(ctx workflow.Context) bool {
	info := workflow.GetInfo(ctx)
	return info.GetContinueAsNewSuggested() || in.MaxHistory > 0 && info.GetCurrentHistoryLength() >= in.MaxHistory
}

// drain forgets the rings so far. The step that follows sees all that they were about.
func drain(doorbell workflow.ReceiveChannel) {
	for doorbell.Len() > 0 {
		doorbell.ReceiveAsync(nil)
	}
}

// rings waits for the doorbell, and reports false if it stays silent. A ring at the very end still counts.
func rings(ctx workflow.Context, doorbell workflow.ReceiveChannel, limit time.Duration) bool {
	if doorbell.Len() > 0 {
		return true
	}
	rang, _ := doorbell.ReceiveWithTimeout(ctx, limit, nil)
	return rang || doorbell.Len() > 0
}
