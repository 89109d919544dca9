package workflows_test

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"
	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/log"
	"go.temporal.io/sdk/testsuite"
	"go.temporal.io/sdk/workflow"

	"planchat/activities"
	"planchat/internal/conversation"
	"planchat/workflows"
)

// stage runs a workflow on a simulated clock, and notes at which minute each activity ran.
type stage struct {
	*testsuite.TestWorkflowEnvironment
	began time.Time

	mu  sync.Mutex // guards ran
	ran []string
}

func newStage() *stage {
	var suite testsuite.WorkflowTestSuite
	suite.SetLogger(log.NewStructuredLogger(slog.New(slog.DiscardHandler)))
	env := suite.NewTestWorkflowEnvironment()
	env.SetTestTimeout(time.Minute)
	return &stage{TestWorkflowEnvironment: env, began: env.Now()}
}

// play has an activity give these answers, and after them its zero value.
func play[T any](s *stage, name string, answers ...T) {
	s.RegisterActivityWithOptions(func(context.Context, uuid.UUID) (answer T, _ error) {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.ran = append(s.ran, name+" at "+s.Now().Sub(s.began).Round(time.Minute).String())
		if len(answers) > 0 {
			answer, answers = answers[0], answers[1:]
		}
		return answer, nil
	}, activity.RegisterOptions{Name: name})
}

func (s *stage) ringAt(after time.Duration) {
	s.RegisterDelayedCallback(func() { s.SignalWorkflow(workflows.Doorbell, nil) }, after)
}

func (s *stage) want(t *testing.T, ended time.Duration, ran ...string) {
	t.Helper()
	if got := s.Now().Sub(s.began).Round(time.Minute); s.GetWorkflowError() != nil || got != ended || !slices.Equal(s.ran, ran) {
		t.Errorf("ended at %s with %v after %q, want at %s after %q", got, s.GetWorkflowError(), s.ran, ended, ran)
	}
}

var input = workflows.ConversationInput{ID: uuid.New(), IdleTimeout: 10 * time.Minute}

func TestAConversationTakesItsStepsAndEndsOnceIdle(t *testing.T) {
	s := newStage()
	play(s, "Advance", conversation.Next{More: true}, conversation.Next{Calls: []uuid.UUID{uuid.New()}})
	play[activities.Ran](s, "RunCall")
	s.ringAt(9 * time.Minute)
	s.ExecuteWorkflow(workflows.Conversation, input)
	s.want(t, 19*time.Minute, "Advance at 0s", "Advance at 0s", "RunCall at 0s", "Advance at 0s", "Advance at 9m0s")
}

func TestAConversationContinuesAsNewWhenTemporalSuggestsIt(t *testing.T) {
	s := newStage()
	play[conversation.Next](s, "Advance")
	s.RegisterDelayedCallback(func() { s.SetContinueAsNewSuggested(true) }, time.Minute)
	s.ringAt(2 * time.Minute)
	s.ExecuteWorkflow(workflows.Conversation, input)
	if !workflow.IsContinueAsNewError(s.GetWorkflowError()) {
		t.Errorf("ended with %v, want it to continue as new", s.GetWorkflowError())
	}
}

func TestAWorkerEndsWithItsReport(t *testing.T) {
	s := newStage()
	play(s, "Advance", conversation.Next{Ended: true})
	s.ExecuteWorkflow(workflows.Worker, input)
	s.want(t, 0, "Advance at 0s")
}

func TestAWaitDoesNothingUntilItExpiresOrIsAnswered(t *testing.T) {
	const week = 7 * 24 * time.Hour
	expired := newStage()
	play(expired, "ExpireWait", week)
	expired.ExecuteWorkflow(workflows.Wait, uuid.New())
	expired.want(t, week, "ExpireWait at 0s", "ExpireWait at 168h0m0s")

	answered := newStage()
	play(answered, "ExpireWait", week)
	answered.ringAt(time.Hour)
	answered.ExecuteWorkflow(workflows.Wait, uuid.New())
	answered.want(t, time.Hour, "ExpireWait at 0s", "ExpireWait at 1h0m0s")
}
