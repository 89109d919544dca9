package api_test

import (
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/scripted"
)

func TestAnotherVersionStopsTheWorkersOfTheOneItReplaces(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	spawned := d.delegate(oneStep(addNote), "a")
	d.events.NextApproval()

	t.Log("a new version of a later reply leaves them alone")
	later := d.events.WaitFinished(d.chat.Send("Meanwhile").ReplyID)
	d.events.WaitFinished(d.chat.Regenerate(later.ID).ReplyID)
	apptest.Equal(t, "open approvals", len(d.ada.Approvals()), 1)

	d.events.WaitFinished(d.chat.Regenerate(spawned.ID).ReplyID)
	apptest.Equal(t, "open approvals, status and reports", []any{len(d.ada.Approvals()), d.chat.Get().Status, len(d.chat.Reports())}, []any{0, "idle", 0})
}

func TestAnEditStopsTheReplyThatWouldActOnTheOldWords(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	hold := scripted.NewHold()
	d.Model.Queue(scripted.Say("I will.").Wait(hold).Use("notes", "delete_note", `{"id":"1"}`), scripted.Say("Kept."))
	sent := d.chat.Send("Delete it")
	apptest.Await(t, "the model call", hold.Reached())

	edited := d.chat.Edit(sent.ID, "Keep it")
	hold.Release()

	apptest.Equal(t, "the old reply", d.wantCalls(sent.ReplyID).Status, "stopped")
	apptest.Equal(t, "the new reply", d.events.WaitFinished(edited.ReplyID).Text(), "Kept.")
}

func TestAfterStopTheModelKnowsThatNoReportWillCome(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.delegate(oneStep(addNote), "a")
	d.events.NextApproval()
	d.chat.Stop()

	d.events.WaitFinished(d.chat.Send("Go on").ReplyID)

	apptest.Contains(t, "the spawn's result", d.lastResult(), "no report will come")
}
