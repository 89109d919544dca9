package turn

import (
	"context"
	"errors"
	"log/slog"
	"strings"

	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/llm"
	"planchat/internal/problem"
)

const (
	// maxBrokenTries bounds the tries at a step whose provider keeps breaking off.
	maxBrokenTries = 3
	// maxTries also bounds those that crashes and deploys cut short, in case the step is what causes them.
	maxTries = 10
)

var (
	errUnwanted    = errors.New("the step is no longer wanted")
	errInterrupted = problem.New(problem.Conflict, "interrupted", "The answer was interrupted %d times, so it was given up.", maxTries)
)

// judge says how a model call ends its reply, or that it does not and must be made again.
func judge(step *conversation.Step, response llm.Response, err error) (outcome conversation.Outcome, final bool) {
	failure, fromProvider := errors.AsType[*llm.Error](err)
	refusal, refused := problem.As(err)
	switch {
	case err == nil:
		return answered(response), true
	case errors.Is(err, errUnwanted):
		return conversation.Outcome{Status: conversation.Stopped}, true
	case fromProvider:
		return failed(failure.Code, failure.Message), !failure.Retryable || step.Tries >= maxBrokenTries
	case refused:
		return failed(refusal.Code, refusal.Message), true
	case errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) || database.IsOutage(err):
		return conversation.Outcome{}, false
	default:
		slog.Error("a reply failed", "message", step.ReplyID, "error", err)
		return failed("internal", "Something went wrong on the server. Its log has the cause."), true
	}
}

func answered(response llm.Response) conversation.Outcome {
	outcome := conversation.Outcome{Status: conversation.Done, Extras: string(response.Extras)}
	switch {
	case response.Truncated:
		outcome.Error = &conversation.MessageError{Code: "output_limit", Message: "The answer was cut off at the model's output limit."}
	case strings.TrimSpace(response.Text) == "":
		return failed("empty_answer", "The model ended without an answer.")
	}
	return outcome
}

func failed(code, message string) conversation.Outcome {
	return conversation.Outcome{Status: conversation.Failed, Error: &conversation.MessageError{Code: code, Message: message}}
}
