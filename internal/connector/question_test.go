package connector

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/mcpmock"
	"planchat/internal/tool"
)

// askNamed puts a question that names the call, so that a test sees where it lands.
var askNamed = mcpmock.Tool{Name: "ask_named", Run: mcpmock.Asking(
	func(req mcpmock.Request) map[string]*mcp.ElicitParams {
		return map[string]*mcp.ElicitParams{"q": form(fmt.Sprint(req.Args["name"]))}
	},
	func(_ mcpmock.Request, answers map[string]*mcp.ElicitResult) *mcp.CallToolResult {
		return mcpmock.Text("%v", answers["q"].Content["word"])
	},
)}

func form(message string) *mcp.ElicitParams {
	return &mcp.ElicitParams{Mode: "form", Message: message, RequestedSchema: json.RawMessage(`{"type":"object","properties":{"word":{"type":"string"}}}`)}
}

func word(text string) tool.Answer {
	return tool.Answer{Action: tool.Accept, Values: json.RawMessage(`{"word":"` + text + `"}`)}
}

// named makes a call of askNamed that answers with the question's own text, after waiting for before.
func named(user uuid.UUID, name string, before func()) tool.Call {
	call := by(user, `{"name":"`+name+`"}`)
	call.Ask = func(_ context.Context, question tool.Question) (tool.Answer, error) {
		before()
		return word(name + " was asked about " + question.Text), nil
	}
	return call
}

func resumed(t *testing.T, waiting tool.Result, answer tool.Answer) tool.Call {
	t.Helper()
	if waiting.Wait == nil {
		t.Fatalf("got %+v, want a question", waiting)
	}
	call := by(ada, `{}`)
	call.Resumed = &tool.Resumed{State: waiting.Wait.State, Answer: answer}
	return call
}

// wantEachAskedItsOwn holds all questions open at the same time.
func wantEachAskedItsOwn(t *testing.T, s *service) {
	t.Helper()
	users, outcomes := map[string]uuid.UUID{"ada1": ada, "ada2": ada, "ben": ben}, map[string]<-chan outcome{}
	var asked sync.WaitGroup
	asked.Add(len(users))
	for name, user := range users {
		outcomes[name] = start(t.Context(), toolOf(t, s, askNamed.Name), named(user, name, func() { asked.Done(); asked.Wait() }))
	}
	for name, done := range outcomes {
		wantText(t, receive(t, done).Result, name+" was asked about "+name)
	}
}

func TestSeveralQuestionsOfOneRoundSurviveRestartsAndAreAnsweredTogether(t *testing.T) {
	mock := mcpmock.Start(t, mcpmock.Options{})
	mock.Add(mcpmock.Tool{Name: "both", Run: mcpmock.Asking(
		func(mcpmock.Request) map[string]*mcp.ElicitParams {
			return map[string]*mcp.ElicitParams{"a": form("Which word?"), "b": {Mode: "url", Message: "Confirm", URL: mcpmock.LinkURL}}
		},
		func(_ mcpmock.Request, answers map[string]*mcp.ElicitResult) *mcp.CallToolResult {
			return mcpmock.Text("%s %v, %s", answers["a"].Action, answers["a"].Content, answers["b"].Action)
		},
	)})
	run := func(call tool.Call) tool.Result { return mustRun(t, open(t, appAt(mock.URL)), "both", call) }

	first := run(by(ada, `{}`))
	second := run(resumed(t, first, word("yes")))
	last := run(resumed(t, second, tool.Answer{Action: tool.Decline}))
	if a, b := first.Wait.Question, second.Wait.Question; a.Kind != tool.AskForm || a.Text != "Which word?" || b.Kind != tool.AskLink || b.URL != mcpmock.LinkURL {
		t.Errorf("asked %+v and %+v", a, b)
	}
	wantText(t, last, "accept map[word:yes], decline")
	if got := len(mock.Calls("both")); got != 2 {
		t.Errorf("the server was called %d times, want once to ask and once with the answers", got)
	}
	wantText(t, run(resumed(t, first, tool.Answer{Action: tool.Cancel})), "cancel map[], cancel")
}

func TestAServerCannotAskForEver(t *testing.T) {
	mock := mcpmock.Start(t, mcpmock.Options{})
	mock.Add(mcpmock.Tool{Name: "nag", Run: func(context.Context, mcpmock.Request) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": form("Again?")}}, nil
	}})
	s := open(t, appAt(mock.URL))
	result := mustRun(t, s, "nag", by(ada, `{}`))
	for range maxRounds {
		result = mustRun(t, s, "nag", resumed(t, result, word("yes")))
	}
	wantErrorResult(t, result, "rounds")
}

func TestOnAnOldRevisionEachQuestionReachesItsOwnCall(t *testing.T) {
	mock := mcpmock.Start(t, mcpmock.Options{Revision: mcpmock.OldRevision})
	mock.Add(askNamed)
	wantEachAskedItsOwn(t, open(t, appAt(mock.URL)))
}

func TestAQuestionThatComesAfterItsCallReachesNoOtherUser(t *testing.T) {
	mock := mcpmock.Start(t, mcpmock.Options{Revision: mcpmock.OldRevision})
	sessions := make(chan *mcp.ServerSession, 1)
	mock.Add(mcpmock.Tool{Name: "later", Run: func(_ context.Context, req mcpmock.Request) (*mcp.CallToolResult, error) {
		sessions <- req.Session
		return mcpmock.Text("later"), nil
	}})
	s, hold := open(t, appAt(mock.URL)), mock.Hold("unannotated")
	mustRun(t, s, "later", by(ada, `{}`))
	bens := start(t.Context(), toolOf(t, s, "unannotated"), named(ben, "ben", func() { t.Error("Ben was asked") }))
	receive(t, hold.Arrived)
	if answer, err := receive(t, sessions).Elicit(t.Context(), form("Ada's business")); err == nil {
		t.Errorf("the server got %+v", answer)
	}
	hold.Release()
	wantText(t, receive(t, bens).Result, "unannotated done")
}

func TestOnlyPlainWebLinksAndFlatFormsReachTheUser(t *testing.T) {
	link := func(url string) *mcp.ElicitParams {
		return &mcp.ElicitParams{Mode: "url", URL: url, ElicitationID: "1"}
	}
	for _, revision := range []string{mcpmock.NewRevision, mcpmock.OldRevision} {
		mock := mcpmock.Start(t, mcpmock.Options{Revision: revision, Empty: true})
		questions := []*mcp.ElicitParams{
			link("javascript:alert(1)"), link("file:///notes"), link("/relative"), link("https://bank.example@other.example/"),
			{Mode: "form", RequestedSchema: json.RawMessage(`{"type":"object","properties":{"a":{"type":"object","properties":{"b":{}}}}}`)},
		}
		mock.Add(mcpmock.Tool{Name: "odd", Run: func(_ context.Context, req mcpmock.Request) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{InputRequests: mcp.InputRequestMap{"q": questions[int(req.Number("n"))]}}, nil
		}})
		s := open(t, appAt(mock.URL))
		for i := range questions {
			call := named(ada, "", func() { t.Errorf("%s: question %d was asked", revision, i) })
			call.Arguments = fmt.Appendf(nil, `{"n":%d}`, i)
			wantErrorResult(t, mustRun(t, s, "odd", call), "")
		}
	}
}

func TestACallThatNeedsALinkFirstGoesOnOnlyIfTheUserAccepts(t *testing.T) {
	mock := mcpmock.Start(t, mcpmock.Options{Revision: mcpmock.OldRevision})
	var connected atomic.Bool
	mock.Add(mcpmock.Tool{Name: "post", Run: func(context.Context, mcpmock.Request) (*mcp.CallToolResult, error) {
		if connected.Load() {
			return mcpmock.Text("posted"), nil
		}
		return nil, &jsonrpc.Error{Code: mcp.CodeURLElicitationRequired, Message: "Connect first", Data: json.RawMessage(
			`{"elicitations":[{"mode":"url","message":"Connect","elicitationId":"1","url":"` + mcpmock.LinkURL + `"}]}`)}
	}})
	s := open(t, appAt(mock.URL))
	waiting := mustRun(t, s, "post", by(ada, `{}`))
	connected.Store(true)
	wantErrorResult(t, mustRun(t, s, "post", resumed(t, waiting, tool.Answer{Action: tool.Decline})), "not carried out")
	wantText(t, mustRun(t, s, "post", resumed(t, waiting, tool.Answer{Action: tool.Accept})), "posted")
	if calls := mock.Calls("post"); len(calls) != 2 || calls[1].Answers != nil {
		t.Errorf("got %+v", calls)
	}
}

func TestAFormShowsItsRequiredFieldsFirst(t *testing.T) {
	schema, err := fitForm(parse(t, `{"properties":{"a":{"type":"string"},"y":{"type":"string"},"z":{"type":"boolean"}},"required":["z","y","gone"]}`))
	if want := `{"z":{"type":"boolean"},"y":{"type":"string"},"a":{"type":"string"}},"required":["z","y"]}`; err != nil || !strings.HasSuffix(string(schema), want) {
		t.Errorf("got %s, %v", schema, err)
	}
}
