package workflows

import (
	"github.com/google/uuid"
	"go.temporal.io/sdk/workflow"

	"planchat/activities"
)

// calls are the tool calls that a run has in flight. It neither ends nor continues as new while there are any.
// A call that waits for the user is not in flight: its answer rings the doorbell.
type calls struct {
	in        ConversationInput
	running   map[uuid.UUID]bool
	someEnded bool
}

func newCalls(in ConversationInput) *calls { return &calls{in: in, running: map[uuid.UUID]bool{}} }

func (c *calls) none() bool { return len(c.running) == 0 }

// start runs calls side by side. An activity may be tried again freely, since the journal keeps a call from being sent twice.
func (c *calls) start(ctx workflow.Context, ids []uuid.UUID) {
	for _, id := range ids {
		if c.running[id] {
			continue
		}
		c.running[id] = true
		workflow.Go(ctx, func(ctx workflow.Context) {
			var ran activities.Ran
			// After an error the call is still unfinished, so the next step names it again.
			if err := workflow.ExecuteActivity(untilDone(ctx, maxStepTime), act.RunCall, id).Get(ctx, &ran); err == nil && ran.Spawned {
				startWorker(ctx, c.in, id)
			}
			delete(c.running, id)
			c.someEnded = true
		})
	}
}
