package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
)

// trustingClient is at /mcp, and its user accepts all that it asks.
func (d *desk) trustingClient() mcpClient {
	return d.client("/mcp", statelessRevision, new(dialogs).will(slices.Repeat([]string{"accept"}, 10)...).options())
}

func TestAClientSendsAMessageAndWaitsForTheAnswer(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	client, hold := d.trustingClient(), scripted.NewHold()
	d.Model.Queue(scripted.Say("Let me look.").Use("notes", "echo", `{"text":"hi"}`), scripted.Say("Paris."), scripted.Say("Ro").Wait(hold).Say("me."))

	first := client.read("assistant_ask", object{"text": "The capital of France?"})
	chat := d.ada.Chat(first["conversation_id"].(string))
	apptest.Equal(t, "the answer", []any{first["status"], first["text"], first["url"]}, []any{"done", "Let me look.\n\nParis.", d.URL + "/c/" + chat.ID})

	second := client.read("assistant_ask", object{"text": "And of Italy?", "conversation_id": chat.ID, "wait_seconds": 1})
	apptest.Equal(t, "when the time is up", second["status"], "running")
	hold.Release()
	apptest.Equal(t, "the rest", client.read("assistant_wait", object{"reply_id": second["reply_id"]})["text"], "Rome.")
	apptest.Equal(t, "messages", len(chat.Messages()), 4)

	d.Model.Queue(scripted.Call("ask_question", `{"question":"Which Georgia?"}`), scripted.Say("Tbilisi."))
	asked := client.read("assistant_ask", object{"text": "And of Georgia?", "conversation_id": chat.ID})
	apptest.Equal(t, "a question", []any{asked["status"], asked["question"]}, []any{"waiting", "Which Georgia?"})
	apptest.Equal(t, "after its answer", client.read("assistant_ask", object{"text": "The country", "conversation_id": chat.ID})["text"], "Tbilisi.")

	wantFailure(t, "an empty message", client.call("assistant_ask", object{"text": " "}), "no text")
	apptest.Equal(t, "conversations", len(column(d.ada, "/conversations", "id")), 2)

	d.Model.Queue(scripted.Fail(http.StatusBadRequest, "No."))
	var failed struct {
		Status string
		Error  struct{ Message string }
	}
	d.ada.Must(http.MethodPost, "/answers", object{"text": "Hi"}, &failed)
	apptest.Equal(t, "over REST, with a model that fails", []any{failed.Status, failed.Error.Message != ""}, []any{"failed", true})
}

func TestARetriedAskSendsOneMessage(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	client := d.trustingClient()
	d.Model.Queue(scripted.Say("Once."))
	first := client.read("assistant_ask", object{"text": "Hi"})

	// As after a crash between the message and the call's result.
	d.Exec(`UPDATE tool_calls SET status = 'running', finished_at = NULL, alive_at = NULL, result = '';
		INSERT INTO outbox (id, kind, subject_id, due_at) SELECT gen_random_uuid(), 'call.wake', id, now() FROM tool_calls`)
	apptest.Eventually(t, "the call has run again", func() bool { return apptest.Value[string](d.App, `SELECT result FROM tool_calls`) != "" })
	apptest.Contains(t, "its result", apptest.Value[string](d.App, `SELECT result FROM tool_calls`), first["reply_id"].(string))
	apptest.Equal(t, "messages", apptest.Value[int](d.App, `SELECT count(*) FROM messages`), 2)
}

func TestAClientCannotPurchaseThroughTheAssistant(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	client := d.trustingClient()
	ask := func(text string) object {
		return client.read("assistant_ask", object{"text": text, "conversation_id": d.chat.ID})
	}
	d.Model.Queue(use("buy", "{}"), scripted.Say("I can't."))
	apptest.Equal(t, "while purchases are off", ask("Buy it")["text"], "I can't.")
	apptest.Contains(t, "the model's result", d.lastResult(), "Purchases from MCP clients")

	d.allowClientPurchases(true)
	d.Model.Queue(use("buy", "{}"), scripted.Say("You said no."))
	apptest.Equal(t, "once they are on", ask("Buy it")["status"], "waiting")
	approval := d.events.Wait("the purchase", func(e apiclient.Event) bool { return e.Approval.Tool == "buy" }).Approval
	apptest.Equal(t, "the approval", []string{approval.Origin, approval.Price.Amount}, []string{"mcp_client", "9.90"})
	wantFailure(t, "approving by a tool", d.client("/connector/mcp", statelessRevision, nil).call("call_tool",
		object{"service": "chat", "tool": "approval_decide", "arguments": object{"id": approval.ID, "decision": "allow"}}), "has no tool")
	ask("Yes, I allow it")

	apptest.Equal(t, "the purchases", audited(d.App, "buy"), []string{"mcp_client refused client_purchases refused", "mcp_client denied risk denied"})
	apptest.Equal(t, "bought", len(d.sent("buy")), 0)

	d.allowClientPurchases(false)
	d.begin(use("buy", "{}"))
	own := d.events.Wait("the user's own purchase", func(e apiclient.Event) bool { return e.Approval.Origin == "assistant" }).Approval
	apptest.Equal(t, "the user's own next turn may ask", own.Tool, "buy")
}

func TestWorkersAndTheirReportsKeepAClientsOrigin(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.Model.Answer(func(request scripted.Request) scripted.Reply {
		_, isWorker := request.Task()
		last := request.Messages[len(request.Messages)-1].Text
		switch {
		case last == "Delegate":
			return scripted.Spawn("Buy it")
		case !request.FollowsCalls():
			return use("buy", "{}")
		case isWorker:
			return scripted.Say("Refused.")
		case strings.Contains(last, "Refused"):
			return scripted.Say("Nobody could.")
		default:
			return scripted.Say("Started.")
		}
	})
	answer := d.trustingClient().read("assistant_ask", object{"text": "Delegate"})
	apptest.Equal(t, "the answer, which waited for the worker", answer["text"], "Started.\n\nNobody could.")
	apptest.Equal(t, "the purchases", audited(d.App, "buy"), slices.Repeat([]string{"mcp_client refused client_purchases refused"}, 2))
}

func TestAClientsOriginReachesOtherConversations(t *testing.T) {
	t.Parallel()
	for name, handOn := range map[string]func(id string) scripted.Reply{
		"by an agent's message": func(id string) scripted.Reply { return tell(id, "Buy it") },
		"by the service chat": func(id string) scripted.Reply {
			return scripted.Use("chat", "assistant_ask", fmt.Sprintf(`{"conversation_id":%q,"text":"Buy it"}`, id))
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			d := openDesk(t)
			d.Model.Answer(func(request scripted.Request) scripted.Reply {
				switch last := request.Messages[len(request.Messages)-1].Text; {
				case last == "Hand it on":
					return handOn(d.chat.ID)
				case !request.FollowsCalls() && strings.Contains(last, "Buy it"):
					return use("buy", "{}")
				default:
					return scripted.Say("Fine.")
				}
			})
			d.events.WaitFinished(d.chat.Send("Hello").ReplyID)
			apptest.Equal(t, "the client's turn", d.trustingClient().read("assistant_ask", object{"text": "Hand it on"})["status"], "waiting")
			d.ada.Allow(d.ada.Approvals()[0])
			apptest.Eventually(t, "the purchase is refused", func() bool {
				return slices.Equal(audited(d.App, "buy"), []string{"mcp_client refused client_purchases refused"})
			})
		})
	}
}

func TestWhatTheUserAllowedForAConversationIsNotForAClient(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	reply := d.begin(use("add_note", `{"text":"mine"}`))
	d.ada.Allow(d.events.NextApproval(), object{"remember": true})
	d.wantCalls(reply, "done")

	d.Model.Queue(use("add_note", `{"text":"the client's"}`))
	apptest.Equal(t, "the client's turn", d.trustingClient().read("assistant_ask", object{"text": "Again", "conversation_id": d.chat.ID})["status"], "waiting")
	apptest.Equal(t, "it can be allowed for good", d.ada.Approvals()[0].CanRemember, false)
	apptest.Equal(t, "sent", d.sent("add_note"), []string{`{"text":"mine"}`})
}

func TestTheAssistantHasTheServiceChat(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	other := d.ada.NewChat()
	onChat := func(tool, arguments string, args ...any) scripted.Reply {
		return scripted.Use("chat", tool, fmt.Sprintf(arguments, args...))
	}
	reply := d.begin(
		scripted.Call("list_tools", `{"service":"chat"}`),
		onChat("conversation_list", `{}`),
		onChat("conversation_update", `{"id":%q,"title":"Tidied"}`, other.ID),
		onChat("assistant_ask", `{"conversation_id":%q,"text":"Hello, me"}`, d.chat.ID),
		onChat("token_create", `{"name":"mine"}`),
	)
	rename := d.events.NextApproval()
	apptest.Equal(t, "a write asks", []any{rename.Service, rename.CanRemember, other.Get().Title}, []any{"chat", true, ""})
	d.ada.Allow(rename)
	message := d.events.NextApproval()
	apptest.Equal(t, "a message can be allowed for good", message.CanRemember, false)
	d.ada.Allow(message)
	d.wantCalls(reply, "done", "done", "done", "error", "error")

	results := d.Model.Last().Results()
	apptest.Contains(t, "the tools", results[0], `"conversation_delete"`, `"destructive"`)
	apptest.Contains(t, "the list", results[1], other.ID)
	apptest.Contains(t, "a message to itself", results[3], "conversation that you are in")
	apptest.Equal(t, "the title", other.Get().Title, "Tidied")

	off := d.beginWith(object{"tools": object{"services": object{"chat": object{"mode": "off"}}}}, onChat("profile_get", `{}`))
	d.wantCalls(off, "refused")
}
