package temporal

import (
	"context"
	"log/slog"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/interceptor"

	"planchat/internal/telemetry"
)

// sdkLogger moves all but the SDK's errors to the debug level. It logs each failed poll and
// retried activity, where planchat logs once that something is wrong.
type sdkLogger struct{}

func (sdkLogger) Debug(string, ...any)            {}
func (sdkLogger) Info(message string, kv ...any)  { slog.Debug(message, kv...) }
func (sdkLogger) Warn(message string, kv ...any)  { slog.Debug(message, kv...) }
func (sdkLogger) Error(message string, kv ...any) { slog.Error(message, kv...) }

// tagActivities has every line that an activity logs name its workflow.
type tagActivities struct {
	interceptor.WorkerInterceptorBase
}

func (*tagActivities) InterceptActivity(_ context.Context, next interceptor.ActivityInboundInterceptor) interceptor.ActivityInboundInterceptor {
	return &taggedActivity{interceptor.ActivityInboundInterceptorBase{Next: next}}
}

type taggedActivity struct {
	interceptor.ActivityInboundInterceptorBase
}

func (a *taggedActivity) ExecuteActivity(ctx context.Context, in *interceptor.ExecuteActivityInput) (any, error) {
	return a.Next.ExecuteActivity(telemetry.Tag(ctx, slog.String("workflow_id", activity.GetInfo(ctx).WorkflowExecution.ID)), in)
}
