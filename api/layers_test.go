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
	"planchat/internal/turn"
)

// made creates something, and returns its id.
func made(c *apiclient.Client, path string, body object) string {
	var created struct{ ID string }
	c.Must(http.MethodPost, path, body, &created)
	return created.ID
}

type layer struct{ Kind, ID, Name string }

// shownMessage is what a message says of the workspace.
type shownMessage struct {
	Model       string
	AssistantID string `json:"assistant_id"`
	Prompt      struct{ ID, Service, Title, Content string }
	Layers      []layer
}

func shownMessages(c *apiclient.Client, chat apiclient.Chat) []shownMessage {
	return apiclient.Get[struct{ Items []shownMessage }](c, chat.Path+"/messages").Items
}

// instructionsIn returns what a system prompt has between the agent's own prompt and its last paragraph.
func instructionsIn(t *testing.T, request scripted.Request, agentsOwn string) string {
	t.Helper()
	rest, starts := strings.CutPrefix(request.Messages[0].Text, agentsOwn+"\n\n")
	instructions, _, ends := strings.Cut(rest, "\n\nThis chat is called ")
	if !starts || !ends {
		t.Fatalf("the system prompt is %q", request.Messages[0].Text)
	}
	return instructions
}

func TestTheModelGetsExactlyTheLayersThatAreSet(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada")
	events := ada.Events()
	agentsOwn, _, found := strings.Cut(systemPrompt(app, ada), "\n\n"+turn.DefaultInstructions)
	apptest.Equal(t, "the default follows the agent's own prompt", found && strings.HasPrefix(agentsOwn, "You are the assistant"), true)
	project, assistant := made(ada, "/projects", object{"name": "Launch"}), made(ada, "/assistants", object{"name": "Editor"})
	base, sheet := made(ada, "/knowledge-bases", object{"name": "Handbook"}), ada.Upload("prices.csv", []byte("Item,Price\nBread,3\n"))
	layers := []struct {
		text  string
		shown layer
	}{
		{"By the admin.", layer{}},
		{"By the user.\nOn two lines.", layer{Kind: "user"}},
		{"Of the project: 100% {{as typed}}.", layer{"project", project, "Launch"}},
		{"Of the assistant.", layer{"assistant", assistant, "Editor"}},
		{"", layer{"knowledge", base, "Handbook"}},
		{"", layer{Kind: "spreadsheets", Name: "prices.csv"}},
	}
	const knowledge, spreadsheets = 4, 5
	ada.Must(http.MethodPatch, "/projects/"+project, object{"prompt": layers[2].text}, nil)
	ada.Must(http.MethodPatch, "/assistants/"+assistant, object{"prompt": layers[3].text}, nil)
	projects := []string{made(ada, "/projects", object{"name": "Silent"}), project}
	assistants := []string{made(ada, "/assistants", object{"name": "Silent"}), assistant}

	// A mix has a bit for each layer. Those that agree in the admin's and the user's are answered at the same time.
	instructions, shown := map[int]string{}, map[int][]layer{}
	for ofUser := range 4 {
		app.Exec(`UPDATE users SET prompt_extension = $1, prompt = $2`, strings.Repeat(layers[0].text, ofUser&1), strings.Repeat(layers[1].text, ofUser>>1))
		chats, replies := map[int]apiclient.Chat{}, map[int]string{}
		for mix := ofUser; mix < 1<<len(layers); mix += 4 {
			fields := object{}
			if mix>>knowledge&1 == 1 {
				fields["knowledge_base_ids"] = []string{base}
			}
			if mix>>spreadsheets&1 == 1 {
				fields["file_ids"] = []string{sheet.ID}
			}
			chats[mix] = ada.Chat(made(ada, "/conversations", object{"project_id": projects[mix>>2&1], "assistant_id": assistants[mix>>3&1]}))
			replies[mix] = chats[mix].Send(fmt.Sprintf("Mix %06b", mix), fields).ReplyID
		}
		for mix, chat := range chats {
			events.WaitFinished(replies[mix])
			requests := app.Model.Requests()
			own := slices.IndexFunc(requests, func(r scripted.Request) bool { return strings.Contains(r.LastUserText(), fmt.Sprintf("Mix %06b", mix)) })
			instructions[mix], shown[mix] = instructionsIn(t, requests[own], agentsOwn), shownMessages(ada, chat)[1].Layers
		}
	}
	// The product writes these two, so each is taken from the prompt that has it alone.
	for _, i := range []int{knowledge, spreadsheets} {
		layers[i].text = instructions[1<<i]
		apptest.Contains(t, "the layer alone", layers[i].text, layers[i].shown.Name)
		apptest.Equal(t, "it has the default too", strings.Contains(layers[i].text, turn.DefaultInstructions), false)
	}

	for mix := range 1 << len(layers) {
		var texts []string
		var wantShown []layer
		for i, layer := range layers {
			if mix>>i&1 == 1 {
				texts, wantShown = append(texts, layer.text), append(wantShown, layer.shown)
			}
		}
		if wantShown = slices.DeleteFunc(wantShown, func(l layer) bool { return l.Kind == "" }); len(wantShown) == 0 {
			texts, wantShown = append(texts, turn.DefaultInstructions), nil
		}
		apptest.Equal(t, fmt.Sprintf("the prompt of mix %06b", mix), instructions[mix], strings.Join(texts, "\n\n"))
		apptest.Equal(t, fmt.Sprintf("the layers shown for mix %06b", mix), shown[mix], wantShown)
	}
}

func TestAnAssistantThatIsCalledOnAnswersThatTurnAlone(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, withProviders("other"))
	ada := app.User("ada")
	app.Exec(`UPDATE users SET prompt_extension = 'By the admin.'`)
	pirate := made(ada, "/assistants", object{"name": "Pirate", "prompt": " Say arr.\n", "model": "other/scripted"})
	ada.Must(http.MethodPut, "/assistants/"+pirate+"/tools", object{"tools": without("ask_question")}, nil)
	events, chat := ada.Events(), ada.NewChat()
	answeredByPirate := func(what string, want bool) {
		t.Helper()
		last := app.Model.Last()
		got := []bool{strings.Contains(last.Messages[0].Text, "admin.\n\nSay arr.\n\nThis"), lastProvider(ada, chat) == "other", !offers(last, "ask_question")}
		apptest.Equal(t, what+" has the assistant's prompt, model and tools", got, []bool{want, want, want})
	}

	events.WaitFinished(chat.Send("One").ReplyID)
	called := chat.Send("Two", object{"assistant_id": pirate})
	events.WaitFinished(called.ReplyID)
	answeredByPirate("the reply", true)
	apptest.Equal(t, "the message's assistant", shownMessages(ada, chat)[2].AssistantID, pirate)
	events.WaitFinished(chat.Regenerate(called.ReplyID).ReplyID)
	answeredByPirate("its new version", true)
	events.WaitFinished(chat.Edit(called.ID, "Two again").ReplyID)
	answeredByPirate("the reply to an edit", true)
	events.WaitFinished(chat.Send("Three").ReplyID)
	answeredByPirate("the next reply", false)

	app.Model.Queue(scripted.Call("spawn_agent", `{"type":"worker","task":"Count"}`))
	events.WaitFinished(chat.Send("Four", object{"assistant_id": pirate}).ReplyID)
	events.WaitIdle(chat)
	answeredByPirate("the reply to a worker's report", true)
	requests := app.Model.Requests()
	worker := requests[slices.IndexFunc(requests, func(r scripted.Request) bool { return strings.HasPrefix(r.Messages[0].Text, "You are a worker") })]
	apptest.Contains(t, "a worker has the admin's layer and none of the user's", worker.Messages[0].Text, "\n\nBy the admin.\n\nThis chat is called")

	chat = ada.Chat(made(ada, "/conversations", object{"assistant_id": pirate}))
	ada.Refused(http.StatusConflict, "assistant_bound", http.MethodPost, chat.Path+"/messages", object{"text": "Hi", "assistant_id": pirate})
	ada.Must(http.MethodDelete, "/assistants/"+pirate, nil, nil)
	events.WaitFinished(chat.Send("Still there?").ReplyID)
	answeredByPirate("a chat whose assistant is deleted", false)
}

// withProviders offers the scripted model under more providers' names.
func withProviders(names ...string) func(*apptest.Settings) {
	return func(s *apptest.Settings) {
		for _, name := range names {
			another := s.Providers[0]
			another.Name = name
			s.Providers, s.Secrets.ProviderKeys[name] = append(s.Providers, another), s.Secrets.ProviderKeys["test"]
		}
	}
}

func lastProvider(c *apiclient.Client, chat apiclient.Chat) string {
	messages := shownMessages(c, chat)
	return strings.TrimSuffix(messages[len(messages)-1].Model, "/scripted")
}

func without(builtin string) object { return object{"builtins_off": []string{builtin}} }

func offers(request scripted.Request, name string) bool {
	return slices.Contains(request.ToolNames(), name)
}

func TestModelAndToolsComeFromTheNearestLevelThatHasThem(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, withProviders("user", "project", "assistant", "message"))
	ada := app.User("ada")
	events := ada.Events()
	project, assistant := made(ada, "/projects", object{"name": "P"}), made(ada, "/assistants", object{"name": "A"})
	newChat := func() apiclient.Chat {
		return ada.Chat(made(ada, "/conversations", object{"project_id": project, "assistant_id": assistant}))
	}
	expect := func(chat apiclient.Chat, fields object, model string, off ...string) {
		t.Helper()
		events.WaitFinished(chat.Send("Hi", fields).ReplyID)
		last := app.Model.Last()
		missing := slices.DeleteFunc([]string{"ask_question", "spawn_agent", "load_skill", "list_agents"}, func(name string) bool { return offers(last, name) })
		apptest.Equal(t, "the model and the tools that are off", append([]string{lastProvider(ada, chat)}, missing...), append([]string{model}, off...))
	}

	ada.Must(http.MethodPatch, "/me/preferences", object{"model": " user/scripted ", "tools": without("ask_question")}, nil)
	expect(newChat(), nil, "user", "ask_question")
	ada.Must(http.MethodPatch, "/projects/"+project, object{"model": "project/scripted"}, nil)
	ada.Must(http.MethodPut, "/projects/"+project+"/tools", object{"tools": without("spawn_agent")}, nil)
	older := newChat()
	expect(older, nil, "project", "spawn_agent")
	ada.Must(http.MethodPatch, "/assistants/"+assistant, object{"model": "assistant/scripted"}, nil)
	ada.Must(http.MethodPut, "/assistants/"+assistant+"/tools", object{"tools": object{}}, nil)
	expect(older, nil, "project") // It keeps its model, and follows in the tools that it never chose.
	chat := newChat()
	expect(chat, nil, "assistant")
	expect(chat, object{"model": "message/scripted", "tools": without("list_agents")}, "message", "list_agents")
	expect(chat, nil, "message", "list_agents")

	ada.Refused(http.StatusUnprocessableEntity, "model_unavailable", http.MethodPatch, "/assistants/"+assistant, object{"model": "none/scripted"})
	app.Exec(`UPDATE assistants SET model = 'withdrawn/scripted'`)
	ada.Must(http.MethodPut, "/assistants/"+assistant+"/tools", object{}, nil)
	expect(newChat(), nil, "project", "spawn_agent")
}
