package workflows

import (
	"github.com/google/uuid"
	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/workflow"
)

// WorkerID names the workflow of a worker.
func WorkerID(id uuid.UUID) string { return "worker/" + id.String() }

// Worker does one task for a conversation. Its last step stores its report, which rings the conversation's doorbell.
func Worker(ctx workflow.Context, in ConversationInput) error {
	return converse(ctx, in, Worker)
}

// startWorker starts a child that outlives this run.
func startWorker(ctx workflow.Context, in ConversationInput, id uuid.UUID) {
	in.ID = id
	ctx = workflow.WithChildOptions(ctx, workflow.ChildWorkflowOptions{
		WorkflowID: WorkerID(id), ParentClosePolicy: enums.PARENT_CLOSE_POLICY_ABANDON, TypedSearchAttributes: workflow.GetTypedSearchAttributes(ctx),
	})
	// It fails if a doorbell has started the worker first. Any other failure leaves it stalled, and the sweep starts it.
	if err := workflow.ExecuteChildWorkflow(ctx, "Worker", in).GetChildWorkflowExecution().Get(ctx, nil); err != nil {
		workflow.GetLogger(ctx).Info("did not start a worker", "worker", id, "error", err)
	}
}
