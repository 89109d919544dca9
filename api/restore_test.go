package api_test

import (
	"fmt"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/toolcall"
)

func TestAfterARestoreAClientsAndAPagesCallsAskAgain(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	client := d.client("/connector/mcp", statelessRevision, byHand())
	page, _ := newPage(d.App, d.ada, "")
	page.allow("app:notes", true)

	client.send(notesCall("add_note", note("allowed")))
	d.ada.Allow(d.ada.Approvals()[0])
	ticket := client.send(notesCall("add_note", note("open"))).RequestState
	allowed, open := page.call("notes", "add_note", note("allowed")), page.call("notes", "add_note", note("open"))
	d.ada.Allow(*allowed.Approval)

	asking, err := toolcall.AskAgain(t.Context(), d.DB)
	apptest.Equal(t, "calls that will ask", []any{asking, err}, []any{4, nil})

	// These answers may have been sent after the backup too, and had the calls run.
	wantFailure(t, "the client's old answer", outcomeOf(client.send(answering(notesCall("add_note", note("open")), ticket, "accept"))), "may have run")
	apptest.Contains(t, "the page's old answer", string(open.decide("allow").Result), "may have run")
	for _, text := range []string{"allowed", "open"} {
		apptest.Contains(t, "the client's dialog", fmt.Sprint(client.send(notesCall("add_note", note(text))).InputRequests["user"]), "restored from a backup")
	}
	allowed = allowed.with(nil)
	apptest.Equal(t, "why the page's calls ask", []string{allowed.Approval.Cause, open.with(nil).Approval.Cause}, []string{"restored", "restored"})
	apptest.Equal(t, "sent unasked", d.sent("add_note"), nil)
	apptest.Contains(t, "a call that is allowed anew", string(allowed.decide("allow").Result), "added: allowed")
}
