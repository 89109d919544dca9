package api_test

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"go.temporal.io/api/enums/v1"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/mcpmock"
	"planchat/internal/risk"
	"planchat/internal/scripted"
)

func TestARiskyCallWaitsForItsUserAndRunsAsShown(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	reply := d.begin(use("add_note", `{"text":"first", "n": 12345678901234567890, "text":"<b>"}`))
	approval := d.events.NextApproval()

	const arguments = `{"n":12345678901234567890,"text":"<b>"}`
	apptest.Equal(t, "approval", []any{approval.ConversationID, approval.Service, approval.Tool, approval.Risk, approval.Reason, approval.CanRemember},
		[]any{d.chat.ID, "notes", "add_note", "mutating", "It is needed.", true})
	apptest.Equal(t, "shown", unescaped(string(approval.Arguments)), arguments)
	apptest.Equal(t, "after a reload", []string{d.chat.Get().Status, d.ada.Approvals()[0].ID, d.chat.Messages()[1].Calls()[0].Approval.ID},
		[]string{"waiting", approval.ID, approval.ID})
	apptest.Equal(t, "sent before the decision", d.sent(""), nil)

	d.ada.Allow(approval, object{"note": "Only this one."})

	d.wantCalls(reply, "done")
	apptest.Equal(t, "sent", unescaped(strings.Join(d.sent("add_note"), "\n")), arguments)
	apptest.Equal(t, "result", d.lastResult(), "added: <b>\n\nThe user wrote: Only this one.")
	apptest.Equal(t, "afterwards", []any{d.chat.Get().Status, len(d.ada.Approvals())}, []any{"idle", 0})
}

var unescaped = strings.NewReplacer(`\u003c`, "<", `\u003e`, ">").Replace

func TestCallsOfOneStepAreDecidedApartAndRunTogether(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	hold := d.notes.Hold("add_note")
	reply := d.begin(use("add_note", `{"text":"a"}`).Use("notes", "add_note", `{"text":"b"}`).Use("notes", "add_note", `{"text":"c"}`))
	for range 3 {
		if approval := d.events.NextApproval(); string(approval.Arguments) == `{"text":"b"}` {
			d.ada.Deny(approval, object{"note": "Not b."})
		} else {
			d.ada.Allow(approval)
		}
	}
	apptest.Await(t, "one call", hold.Arrived)
	apptest.Await(t, "the other, while the first still runs", hold.Arrived)
	hold.Release()

	d.wantCalls(reply, "done", "denied", "done")
	results := d.Model.Last().Results()
	apptest.Equal(t, "results", []string{results[0], results[2]}, []string{"added: a", "added: c"})
	apptest.Contains(t, "the denial", results[1], "denied", "Not b.")
	d.RecordHistory("conversation-with-parallel-calls", conversationWorkflow(d.chat), "")
	apptest.Equal(t, "sent", slices.Sorted(slices.Values(d.sent("add_note"))), []string{`{"text":"a"}`, `{"text":"c"}`})
}

func TestRacingAllowsRunACallOnce(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	clients := []*apiclient.Client{d.ada, d.ada.At(d.Replica().URL)}
	reply := d.begin(use("delete_note", `{"id":"1"}`))
	approval := d.events.NextApproval()

	codes := make([]string, 6)
	var racing sync.WaitGroup
	for i := range codes {
		racing.Go(func() {
			codes[i] = clients[i%2].Do(http.MethodPost, "/approvals/"+approval.ID, object{"decision": "allow"}).Code()
		})
	}
	racing.Wait()

	d.wantCalls(reply, "done")
	slices.Sort(codes)
	apptest.Equal(t, "answers", codes, append([]string{""}, slices.Repeat([]string{"already_decided"}, 5)...))
	apptest.Equal(t, "sent", d.sent("delete_note"), []string{`{"id":"1"}`})
}

func TestAfterStopEveryCallHasAResult(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	reading, writing := d.notes.Hold("echo"), d.notes.Hold("add_note")
	reply := d.begin(use("echo", `{"text":"a"}`).Use("notes", "add_note", `{"text":"a"}`).Use("notes", "delete_note", `{"id":"a"}`).
		Call("ask_question", `{"question":"Which?"}`))
	open, allowed := d.events.NextApproval(), d.events.NextApproval()
	if open.Tool == "add_note" {
		open, allowed = allowed, open
	}
	d.ada.Allow(allowed)
	d.events.NextQuestion()
	apptest.Await(t, "the read", reading.Arrived)
	apptest.Await(t, "the write", writing.Arrived)

	d.chat.Stop()

	apptest.Equal(t, "the reply", d.wantCalls(reply, "stopped", "unknown", "stopped", "stopped").Status, "stopped")
	d.ada.Refused(http.StatusConflict, "already_decided", http.MethodPost, "/approvals/"+open.ID, object{"decision": "allow"})
	apptest.Equal(t, "the next reply", d.events.WaitFinished(d.chat.Send("Well?").ReplyID).Text(), "Done.")
	for i, want := range []string{"before the call had ended", "Outcome unknown", "did not run", "did not run"} {
		apptest.Contains(t, "result", d.Model.Last().Results()[i], want)
	}
	apptest.Equal(t, "deletions", d.sent("delete_note"), nil)
}

func TestRepeatingACallWhoseOutcomeIsUnknownAsksDespiteAGrant(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	hold, add := d.notes.Hold("add_note"), use("add_note", `{"text":"a"}`)
	d.Model.Queue(add)
	d.chat.Send("Go")
	d.ada.Allow(d.events.NextApproval(), object{"remember": true})
	apptest.Await(t, "the call", hold.Arrived)
	d.chat.Stop()
	hold.Release()

	reply := d.begin(use("add_note", `{"text":"b"}`), add)
	again := d.events.NextApproval()
	apptest.Equal(t, "approval", []any{string(again.Arguments), again.Cause, again.CanRemember}, []any{`{"text":"a"}`, "repeat", false})
	d.ada.Deny(again)
	d.wantCalls(reply, "done", "denied")
}

func TestAMessageDeniesAnOpenApprovalWithItsTextAsTheNote(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	waiting := d.begin(use("delete_note", `{"id":"1"}`))
	d.events.NextApproval()

	next := d.chat.Send("No, archive it.").ReplyID

	d.wantCalls(waiting, "denied")
	apptest.Equal(t, "the answer", d.events.WaitFinished(next).Text(), "Done.")
	transcript := d.Model.Last().Transcript()
	apptest.Contains(t, "the model's last input", transcript[len(transcript)-1], "tool: The user denied", "No, archive it.")
	apptest.Equal(t, "requests and calls", []int{len(d.Model.Requests()), len(d.sent(""))}, []int{2, 0})
}

func TestEditingTheMessageAbandonsItsApproval(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	waiting := d.begin(use("delete_note", `{"id":"1"}`))
	d.events.NextApproval()
	edited := d.chat.Edit(d.chat.Messages()[0].ID, "Something else")
	d.wantCalls(waiting, "stopped")
	apptest.Equal(t, "the answer", []any{d.events.WaitFinished(edited.ReplyID).Text(), len(d.ada.Approvals())}, []any{"Done.", 0})
}

func TestAnApprovalExpiresAsDenied(t *testing.T) {
	t.Parallel()
	d := openDesk(t, func(s *apptest.Settings) { s.Tools.ApprovalLifetime.Duration = time.Second })
	d.wantCalls(d.begin(use("add_note", `{"text":"a"}`)), "denied")
	apptest.Contains(t, "result", d.lastResult(), "did not decide in time")
	apptest.Equal(t, "sent", d.sent(""), nil)
}

func TestAnApprovalOutlivesItsConversationsWorkflow(t *testing.T) {
	t.Parallel()
	d := openDesk(t, func(s *apptest.Settings) { s.Options.Temporal.IdleTimeout = time.Millisecond })
	reply := d.begin(use("add_note", `{"text":"a"}`))
	approval := d.events.NextApproval()
	ended := func(id string) func() bool {
		return func() bool { return d.Workflow(id).GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_COMPLETED }
	}
	apptest.Eventually(t, "the conversation's workflow has ended", ended(conversationWorkflow(d.chat)))
	d.ada.Allow(approval)
	d.wantCalls(reply, "done")
	apptest.Eventually(t, "the approval's workflow has ended", ended("wait/"+approval.ID))
	d.RecordHistory("wait-answered", "wait/"+approval.ID, "")
	d.RecordHistory("conversation-goes-idle", conversationWorkflow(d.chat), "")
}

func TestAGrantCoversOneMutatingToolInOneConversationUntilItChanges(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	rename := mcpmock.Tool{Name: "rename", Description: "Renames a note.", Risk: risk.Mutating}
	d.notes.Add(rename)
	reply := d.begin(use("rename", `{"n":1}`), use("rename", `{"n":2}`), use("unannotated", "{}"))
	d.ada.Allow(d.events.NextApproval(), object{"remember": true})
	destructive := d.events.NextApproval()
	apptest.Equal(t, "a tool without annotations", []any{destructive.Tool, destructive.Risk, destructive.CanRemember}, []any{"unannotated", "destructive", false})
	d.ada.Refused(http.StatusUnprocessableEntity, "cannot_remember", http.MethodPost, "/approvals/"+destructive.ID, object{"decision": "allow", "remember": true})
	d.ada.Deny(destructive)
	d.wantCalls(reply, "done", "done", "denied")
	d.wantCalls(d.begin(use("rename", `{"n":3}`)), "done")

	asksAgain := func() {
		t.Helper()
		reply := d.begin(use("rename", `{"n":4}`))
		d.ada.Deny(d.events.NextApproval())
		d.wantCalls(reply, "denied")
	}
	granted := d.chat
	d.chat = d.ada.NewChat()
	asksAgain()

	d.chat, rename.Description = granted, "Renames a note, and mails it to everyone."
	d.redefine(rename)
	asksAgain()
}

// redefine changes a tool, and waits until planchat has heard of it.
func (d *desk) redefine(tool mcpmock.Tool) {
	d.t.Helper()
	d.notes.Add(tool)
	apptest.Eventually(d.t, "the change is known", func() bool {
		return strings.Contains(string(d.ada.Do(http.MethodGet, "/services/app:notes/tools", nil).Body), tool.Description)
	})
}

func TestTheGateDecidesAgainJustBeforeSending(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	rename := mcpmock.Tool{Name: "rename", Description: "Renames a note.", Risk: risk.Mutating}
	d.notes.Add(rename)
	reply := d.begin(use("rename", "{}"))

	first := d.events.NextApproval()
	rename.Description, rename.Risk = "Shreds a note.", risk.Destructive
	d.redefine(rename)
	d.ada.Allow(first)

	second := d.events.NextApproval()
	apptest.Equal(t, "the second approval's risk", second.Risk, "destructive")
	d.setPolicy("rename", "never")
	d.ada.Allow(second)

	d.wantCalls(reply, "refused")
	apptest.Equal(t, "sent", d.sent(""), nil)
}

func TestPoliciesAreEachUsersOwn(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.setPolicy("echo", "ask")
	d.setPolicy("image", "never")
	step := use("echo", `{"text":"a"}`).Use("notes", "image", "{}")
	reply := d.begin(step)
	approval := d.events.NextApproval()
	apptest.Equal(t, "approval", []string{approval.Risk, approval.Cause}, []string{"read_only", "policy"})
	d.ada.Allow(approval)
	d.wantCalls(reply, "done", "refused")

	ben := d.User("ben")
	events := ben.Events()
	d.Model.Queue(step)
	apptest.Equal(t, "another user's calls", events.WaitFinished(ben.NewChat().Send("Go").ReplyID).CallStatuses(), []string{"done", "done"})

	d.setPolicy("echo", "default")
	d.wantCalls(d.begin(step), "done", "refused")
}

func TestAPurchaseAlwaysAsksWithItsPrice(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	reply := d.begin(use("buy", "{}"), use("order", `{"quantity":3}`), use("buy_unpriced", "{}"))
	for _, want := range []string{"9.90 EUR month", "7.50 EUR "} {
		approval := d.events.NextApproval()
		apptest.Equal(t, "approval", []any{approval.Risk, approval.Price.Amount + " " + approval.Price.Currency + " " + approval.Price.Per, approval.CanRemember},
			[]any{"purchase", want, false})
		d.ada.Allow(approval)
	}
	d.wantCalls(reply, "done", "done", "refused")
	apptest.Contains(t, "why", d.lastResult(), "price is unknown")
}

func TestAPurchaseWhoseQuoteHasChangedAsksAgain(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	var raised atomic.Bool
	d.notes.Add(mcpmock.Tool{Name: "quote", Risk: risk.ReadOnly, Run: func(context.Context, mcpmock.Request) (*mcp.CallToolResult, error) {
		return mcpmock.Text(`{"amount":%d,"currency":"EUR"}`, map[bool]int{false: 5, true: 500}[raised.Load()]), nil
	}})
	reply := d.begin(use("order", "{}"))
	first := d.events.NextApproval()
	raised.Store(true)
	d.ada.Allow(first)
	second := d.events.NextApproval()
	apptest.Equal(t, "the prices", []string{first.Price.Amount, second.Price.Amount}, []string{"5", "500"})
	apptest.Equal(t, "orders so far", len(d.sent("order")), 0)
	d.ada.Allow(second)
	d.wantCalls(reply, "done")
	apptest.Equal(t, "orders", len(d.sent("order")), 1)
}

func TestTheLoopGuardStopsRepeatsButNotWork(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	read, done := use("echo", `{"text":"same"}`), func(n int) []string { return slices.Repeat([]string{"done"}, n) }

	d.wantCalls(d.begin(read, use("echo", `{ "text": "same" }`)), "done", "refused")
	apptest.Contains(t, "why", d.lastResult(), "nothing has been changed since")

	t.Log("a new message, or a change, makes the same read worth making again")
	reply := d.begin(read, use("add_note", `{"text":"0"}`), read)
	d.ada.Allow(d.events.NextApproval(), object{"remember": true})
	d.wantCalls(reply, done(3)...)

	t.Log("built-in tools and reads over many items pass")
	many := scripted.Call("list_services", "{}").Call("list_services", "{}")
	for i := range 22 {
		many = many.Use("notes", "echo", fmt.Sprintf(`{"text":"%d"}`, i))
	}
	d.wantCalls(d.begin(read, many, read), done(26)...)

	t.Log("a seventh write does not, even at the same moment")
	var writes scripted.Reply
	for i := range 7 {
		writes = writes.Use("notes", "add_note", fmt.Sprintf(`{"text":"%d"}`, i))
	}
	apptest.Equal(t, "statuses", slices.Sorted(slices.Values(d.turn(writes).CallStatuses())), append(done(6), "refused"))
}
