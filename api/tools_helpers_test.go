package api_test

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/mcpmock"
	"planchat/internal/scripted"
	"planchat/temporal"
)

// chatListed is the last line of every list_services.
const chatListed = `{"name":"chat","kind":"planchat","description":"This chat itself: search and read the user's earlier conversations; their models and profile"}`

// desk is one user with an open conversation and a service called notes.
type desk struct {
	*apptest.App
	t      *testing.T
	notes  *mcpmock.Server
	ada    *apiclient.Client
	events *apiclient.Stream
	chat   apiclient.Chat
}

func openDesk(t *testing.T, changes ...func(*apptest.Settings)) *desk {
	t.Helper()
	return openDeskWith(t, mcpmock.Options{}, changes...)
}

func openDeskWith(t *testing.T, options mcpmock.Options, changes ...func(*apptest.Settings)) *desk {
	t.Helper()
	d := &desk{t: t, notes: mcpmock.Start(t, options)}
	d.App = apptest.Start(t, append([]func(*apptest.Settings){apptest.Service("notes", d.notes.URL)}, changes...)...)
	d.ada = d.User("ada")
	d.events, d.chat = d.ada.Events(), d.ada.NewChat()
	return d
}

func use(tool, arguments string) scripted.Reply { return scripted.Use("notes", tool, arguments) }

// begin starts a turn in which the model takes these steps, and then says that it is done. It returns the reply's id.
func (d *desk) begin(steps ...scripted.Reply) string {
	d.t.Helper()
	return d.beginWith(nil, steps...)
}

func (d *desk) beginWith(fields object, steps ...scripted.Reply) string {
	d.t.Helper()
	d.Model.Queue(append(steps, scripted.Say("Done."))...)
	return d.chat.Send("Go", fields).ReplyID
}

// turn is [desk.begin] for a turn that needs nothing from the user.
func (d *desk) turn(steps ...scripted.Reply) apiclient.Message {
	d.t.Helper()
	return d.events.WaitFinished(d.begin(steps...))
}

// wantCalls waits for a reply to end, and checks how its calls did.
func (d *desk) wantCalls(replyID string, statuses ...string) apiclient.Message {
	d.t.Helper()
	reply := d.events.WaitFinished(replyID)
	apptest.Equal(d.t, "the calls' statuses", reply.CallStatuses(), statuses)
	return reply
}

// lastResult is the newest result that the model was shown.
func (d *desk) lastResult() string {
	results := d.Model.Last().Results()
	return results[len(results)-1]
}

// sent returns the arguments of each call that reached a tool.
func (d *desk) sent(tool string) (arguments []string) {
	for _, call := range d.notes.Calls(tool) {
		arguments = append(arguments, string(call.Arguments))
	}
	return arguments
}

func (d *desk) setPolicy(tool, policy string) {
	d.t.Helper()
	d.ada.Must(http.MethodPut, "/tool-policies", object{"service_id": "app:notes", "tool": tool, "policy": policy}, nil)
}

func conversationWorkflow(chat apiclient.Chat) string {
	return temporal.ConversationWorkflowID(chat.ID)
}

// hangingUp returns the URL of a server that drops every connection.
func hangingUp(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	t.Cleanup(server.Close)
	return server.URL
}
