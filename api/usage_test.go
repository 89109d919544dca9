package api_test

import (
	"math"
	"net/http"
	"strings"
	"testing"
	"time"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/config"
	"planchat/internal/scripted"
)

type usageReport struct {
	Limits []allowance
	Models []struct {
		Model        string
		Calls        int
		InputTokens  int `json:"input_tokens"`
		OutputTokens int `json:"output_tokens"`
		Cost         *float64
	}
}

type allowance struct {
	Per, Unit          string
	Amount, Used, Left float64
	LiftsAt            *time.Time `json:"lifts_at"`
}

func usageOf(c *apiclient.Client) usageReport { return apiclient.Get[usageReport](c, "/usage") }

func tokensPerHour(tokens int64) func(*apptest.Settings) {
	return func(s *apptest.Settings) { s.Budgets = append(s.Budgets, config.Budget{Per: "hour", Tokens: &tokens}) }
}

func TestRepliesTitlesSummariesAndWorkersAllCount(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, tokensPerHour(1_000_000), func(s *apptest.Settings) {
		s.Chat.Titles = true
		s.Providers[0].Models[0].ContextWindow = 8000
		s.Budgets = append(s.Budgets, config.Budget{Per: "month", Cost: new(20.0)})
	})
	app.Model.Answer(func(request scripted.Request) scripted.Reply {
		if request.LastUserText() == "Delegate" && len(request.Results()) == 0 {
			return scripted.Call("spawn_agent", `{"type":"worker","task":"Count"}`)
		}
		return scripted.Say("Fine")
	})
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	chat.Send(strings.Repeat("long ", 2500))
	events.Wait("the title", func(e apiclient.Event) bool { return e.Conversation.Title == "Fine" })
	events.WaitFinished(chat.Send(strings.Repeat("more ", 2500)).ReplyID)
	events.WaitFinished(chat.Send("Delegate").ReplyID)
	apptest.Eventually(t, "the report is answered", func() bool { return chat.Get().Status == "idle" })
	apptest.Equal(t, "what made calls", apptest.Value[[]string](app, `
		SELECT array_agg(DISTINCT CASE WHEN conversation_id = $1 THEN purpose ELSE 'worker' END) FROM model_calls`, chat.ID),
		[]string{"reply", "summary", "title", "worker"})

	chat.Client.Must(http.MethodDelete, chat.Path, nil, nil)
	requests, input := app.Model.Requests(), 0
	for _, request := range requests {
		input += request.Tokens()
	}
	got := usageOf(ada)
	model := got.Models[0]
	apptest.Equal(t, "the model's calls and input, after the chat is deleted", []any{model.Model, model.Calls, model.InputTokens}, []any{apptest.Model, len(requests), input})
	tokens := float64(input + model.OutputTokens)
	apptest.Equal(t, "the limit of tokens", got.Limits[0], allowance{Per: "hour", Unit: "tokens", Amount: 1e6, Used: tokens, Left: 1e6 - tokens})
	if cost := float64(2*input+10*model.OutputTokens) / 1e6; math.Abs(got.Limits[1].Used-cost)+math.Abs(*model.Cost-cost) > 1e-9 {
		t.Errorf("the cost is %v and %v, want %v", got.Limits[1].Used, *model.Cost, cost)
	}
	other := usageOf(app.User("ben"))
	apptest.Equal(t, "another user's", []any{other.Limits[0].Used, len(other.Models)}, []any{0.0, 0})
}

func TestAtTheLimitNoModelIsCalledAndTheReplySaysWhenItLifts(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, tokensPerHour(10), func(s *apptest.Settings) { s.Chat.Titles = true })
	ada, ben := app.User("ada"), app.User("ben")
	ada.Must(http.MethodPatch, "/me", object{"time_zone": "Asia/Tokyo"}, nil)
	events, chat := ada.Events(), ada.NewChat()
	apptest.Equal(t, "the reply that crosses the limit", events.WaitFinished(chat.Send("One").ReplyID).Status, "done")
	temporal := app.Temporal()
	apptest.Eventually(t, "the title is given up", func() bool {
		return temporal.GetWorkflow(t.Context(), "title/"+chat.ID, "").Get(t.Context(), nil) == nil
	})

	refused := events.WaitFinished(chat.Send("Two").ReplyID)
	apptest.Equal(t, "the next reply", []string{refused.Status, refused.Error.Code}, []string{"failed", "budget_exceeded"})
	apptest.Equal(t, "calls to the model", len(app.Model.Requests()), 1)
	limit := usageOf(ada).Limits[0]
	apptest.Equal(t, "what is left", limit.Left, 0)
	apptest.Equal(t, "it lifts an hour after the call", limit.LiftsAt.Sub(apptest.Value[time.Time](app, `SELECT created_at FROM model_calls`)), time.Hour)
	inTokyo := limit.LiftsAt.Add(time.Minute - 1).In(time.FixedZone("", 9*3600)).Format("15:04")
	apptest.Contains(t, "the message", refused.Error.Message, "10 tokens per hour", inTokyo+" (Asia/Tokyo)")
	stored := apiclient.Get[apiclient.List[struct {
		Error struct {
			RetryAt time.Time `json:"retry_at"`
		}
	}]](ada, chat.Path+"/messages").Items[3]
	if off := stored.Error.RetryAt.Sub(*limit.LiftsAt).Abs(); off > time.Minute {
		t.Errorf("retry_at is %s away from lifts_at", off)
	}

	apptest.Equal(t, "another user's reply", ben.Events().WaitFinished(ben.NewChat().Send("Hi").ReplyID).Status, "done")
	app.Exec(`UPDATE model_calls SET created_at = created_at - interval '1 hour'`)
	apptest.Equal(t, "an hour later", events.WaitFinished(chat.Regenerate(refused.ID).ReplyID).Text(), "You said: Two")
}

func TestTheLimitEndsATurnBetweenItsStepsAndItsWorkersReportIt(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, tokensPerHour(10))
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	reply := events.WaitFinished(chat.Send(`[[call]] spawn_agent {"type":"worker","task":"Count"}`).ReplyID)
	apptest.Equal(t, "the reply's error", reply.Error.Code, "budget_exceeded")
	apptest.Eventually(t, "the worker has reported", func() bool { return chat.Get().Status == "idle" })
	apptest.Contains(t, "the report", chat.Messages()[2].Parts[0].Text, "did not finish", "10 tokens per hour")
	apptest.Equal(t, "calls to the model", len(app.Model.Requests()), 1)
}

func TestARunningOrStoppedCallCountsByEstimateAndARefusedOneNotAtAll(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, tokensPerHour(1_000_000))
	ada := app.User("ada")
	events, chat := ada.Events(), ada.NewChat()
	used := func() int { return int(usageOf(ada).Limits[0].Used) }

	events.WaitFinished(chat.Send("[[fail]]").ReplyID)
	apptest.Equal(t, "after a refusal", []int{used(), len(usageOf(ada).Models)}, []int{0, 0})

	t.Log("the provider's count replaces the estimate")
	held := chat.Send("[[say]] a [[hold]] counted").ReplyID
	apptest.Eventually(t, "the running call counts", func() bool { return used() > 0 })
	app.Model.Hold("counted").Release()
	counted := events.WaitFinished(held).Usage
	apptest.Equal(t, "the finished call", []any{used(), counted.Estimated}, []any{app.Model.Last().Tokens() + 1, false})

	stopped := chat.Send("[[say]] 123456789012 [[hold]] never").ReplyID
	events.WaitText(stopped, "123456789012")
	chat.Stop()
	estimate := events.WaitFinished(stopped).Usage
	apptest.Equal(t, "the stopped call", []any{estimate.InputTokens > 0, estimate.OutputTokens, estimate.Cost > 0, estimate.Estimated}, []any{true, 3, true, true})

	t.Log("a provider may bill a prompt before it has sent a byte")
	asked := make(chan struct{})
	app.Model.Answer(func(request scripted.Request) scripted.Reply {
		close(asked)
		<-request.Done
		return scripted.Say("Too late")
	})
	silent := chat.Send("Think").ReplyID
	apptest.Await(t, "the request", asked)
	chat.Stop()
	apptest.Equal(t, "the prompt counts", events.WaitFinished(silent).Usage.InputTokens > estimate.InputTokens, true)
}
