package process

import (
	"fmt"
	"slices"
	"syscall"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/mcpmock"
	"planchat/internal/scripted"
	"planchat/test/harness"
)

// One crash meets calls in every state, since a restart takes seconds.
func TestACrashRepeatsOnlyWhatIsSafeAndLosesNoApprovalOrReport(t *testing.T) {
	t.Parallel()
	notes := mcpmock.Start(t, mcpmock.Options{})
	site := harness.NewSite(t, fmt.Sprintf(`apps = [{ name = "notes", mcp = { url = %q, auth = "none" } }]`, notes.URL))
	server := site.Serve()
	ada := site.User("ada@example.com")
	events, direct, delegated := ada.Events(), ada.NewChat(), ada.NewChat()
	holds := map[string]*mcpmock.Hold{"add_note": notes.Hold("add_note"), "set_status": notes.Hold("set_status"), "echo": notes.Hold("echo")}

	t.Log("a write, an idempotent write and a read are running, and a deletion waits for approval")
	site.Model.Queue(scripted.Use("notes", "add_note", `{"text":"a"}`).Use("notes", "set_status", `{"text":"a"}`).
		Use("notes", "echo", `{"text":"a"}`).Use("notes", "delete_note", `{"id":"a"}`))
	reply := direct.Send("Go").ReplyID
	for range 3 {
		if approval := events.NextApproval(); approval.Tool != "delete_note" {
			ada.Allow(approval)
		}
	}
	for name, hold := range holds {
		apptest.Await(t, name, hold.Arrived)
	}

	t.Log("two workers are in mid-answer, and a third waits for approval")
	writing := map[string]*scripted.Hold{"one": scripted.NewHold(), "two": scripted.NewHold()}
	site.Model.Answer(scripted.Delegating(func(task string, request scripted.Request) scripted.Reply {
		switch {
		case task != "ask":
			return scripted.Say("Did ").Wait(writing[task]).Say(task)
		case request.FollowsCalls():
			return scripted.Say(request.Results()...)
		default:
			return scripted.Use("notes", "unannotated", "{}")
		}
	}, "one", "two", "ask"))
	delegated.Send("Delegate")
	events.NextApproval()
	for task, hold := range writing {
		apptest.Await(t, "worker "+task, hold.Reached())
	}

	server.Stop(syscall.SIGKILL)
	for _, hold := range holds {
		hold.Release()
	}
	for _, hold := range writing {
		hold.Release()
	}
	site.Serve()
	events.Resume(ada)
	open := ada.Approvals()
	apptest.Equal(t, "open approvals", len(open), 2)
	for _, approval := range open {
		ada.Allow(approval)
	}

	finished := events.WaitFinished(reply)
	apptest.Equal(t, "the calls", finished.CallStatuses(), []string{"unknown", "done", "done", "done"})
	apptest.Contains(t, "the write's result", ada.Details(finished.Calls()[0]).Result, "Outcome unknown", "was not sent again")
	events.WaitIdle(delegated)
	apptest.Equal(t, "reports", delegated.Reports(), []string{"done: Did one", "done: Did two", "done: unannotated done"})
	var arrived []string
	for _, call := range notes.Calls("") {
		arrived = append(arrived, call.Tool)
	}
	slices.Sort(arrived)
	apptest.Equal(t, "what the service got", arrived, []string{"add_note", "delete_note", "echo", "echo", "set_status", "set_status", "unannotated"})
}
