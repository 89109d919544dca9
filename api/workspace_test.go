package api_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/mcpmock"
)

func TestProjectsAndAssistants(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.NoWorker)
	for _, noun := range []string{"project", "assistant"} {
		path, key := "/"+noun+"s", noun+"_id"

		t.Run(noun+"s list the pinned first, and then the last updated", func(t *testing.T) {
			ada := app.User("lister-" + noun)
			ids := map[string]string{}
			for _, name := range []string{"Pinned", "Talked in", "Edited", "Old", "New"} {
				ids[name] = made(ada, path, object{"name": "  " + name + "\n"})
			}
			ada.Must(http.MethodPatch, path+"/"+ids["Pinned"], object{"pinned": true}, nil)
			ada.Must(http.MethodPatch, path+"/"+ids["Edited"], object{"description": "100% DONE"}, nil)
			ada.Must(http.MethodPatch, path+"/"+ids["Old"], object{"pinned": false}, nil)
			ada.Chat(made(ada, "/conversations", object{key: ids["Talked in"]})).Send("Hi")

			var names []string
			for cursor, more := "", true; more; more = cursor != "" {
				page := apiclient.Get[struct {
					Items      []struct{ Name string }
					NextCursor string `json:"next_cursor"`
				}](ada, path+"?limit=1&cursor="+cursor)
				names, cursor = append(names, page.Items[0].Name), page.NextCursor
			}
			apptest.Equal(t, "the order", names, []string{"Pinned", "Talked in", "Edited", "New", "Old"})
			apptest.Equal(t, "a search", column(ada, path+"?q="+url.QueryEscape("% done "), "name"), []any{"Edited"})
		})

		t.Run("deleting "+noun+"s keeps their chats, and tells other tabs", func(t *testing.T) {
			ada := app.User("deleter-" + noun)
			events, id := ada.Events(), made(ada, path, object{"name": "Short-lived"})
			chat := ada.Chat(made(ada, "/conversations", object{key: id}))
			chat.Send("Keep me")
			ada.NewChat()
			apptest.Equal(t, "its chats", column(ada, "/conversations?"+key+"="+id, "id"), []any{chat.ID})

			ada.Must(http.MethodDelete, path+"/"+id, nil, nil)
			apptest.Equal(t, "the chat", []any{apiclient.Get[object](ada, chat.Path)[key], chat.Texts()[0]}, []any{nil, "Keep me"})
			for _, name := range []string{noun + ".changed", noun + ".deleted"} {
				events.Next(name, func(e apiclient.Event) bool { return e.Name == name })
			}
		})

		t.Run(noun+"s refuse bad input, and strangers' chats", func(t *testing.T) {
			ada, ben := app.User("careless-"+noun), app.User("stranger-"+noun)
			id := made(ada, path, object{"name": "Long", "prompt": strings.Repeat("😀", 10_000)})
			ada.Refused(422, "name_empty", http.MethodPost, path, object{})
			ada.Refused(422, "name_empty", http.MethodPost, path, object{"name": " \x00"})
			apptest.Equal(t, "too long a prompt", ada.Do(http.MethodPatch, path+"/"+id, object{"prompt": strings.Repeat("a", 10_001)}).Status, 422)
			ada.Refused(422, "tools_invalid", http.MethodPut, path+"/"+id+"/tools", object{"tools": without("\x00")})
			apptest.Equal(t, "what is left", column(ada, path, "name"), []any{"Long"})
			ben.Refused(404, "not_found", http.MethodPost, "/conversations", object{key: id})
			if chat := ben.NewChat(); noun == "project" {
				ben.Refused(404, "not_found", http.MethodPut, chat.Path+"/project", object{key: id})
			} else {
				ben.Refused(404, "not_found", http.MethodPost, chat.Path+"/messages", object{"text": "Hi", key: id})
			}

			app.Exec(`INSERT INTO `+noun+`s (id, user_id, name) SELECT gen_random_uuid(), $1, 'Many' FROM generate_series(1, 999)`, idOf(ada))
			ada.Refused(409, "workspace_full", http.MethodPost, path, object{"name": "One more"})
		})
	}

	t.Run("a chat moves into a project and out again", func(t *testing.T) {
		ada := app.User("mover")
		project, chat := made(ada, "/projects", object{"name": "Launch"}), ada.NewChat()
		places := func() []int {
			return []int{len(column(ada, "/conversations?project_id="+project, "id")), len(column(ada, "/conversations?no_project=true", "id"))}
		}
		ada.Must(http.MethodPut, chat.Path+"/project", object{"project_id": project}, nil)
		apptest.Equal(t, "chats in the project, and in none", places(), []int{1, 0})
		ada.Must(http.MethodPut, chat.Path+"/project", object{}, nil)
		apptest.Equal(t, "chats in the project, and in none", places(), []int{0, 1})
	})

	t.Run("an avatar is an emoji or a plain image", func(t *testing.T) {
		ada := app.User("painter")
		for avatar, want := range map[string]int{
			"👩🏽‍💻": 201, "data:image/png;base64,iVBORw0KGgo=": 201,
			"data:image/jpeg;base64,iVBORw0KGgo=": 422, "data:image/svg+xml;base64,PHN2Zy8+": 422, "https://example.com/a.png": 422,
		} {
			apptest.Equal(t, avatar, ada.Do(http.MethodPost, "/assistants", object{"name": "A", "avatar": avatar}).Status, want)
		}
	})

	t.Run("the user's own prompt has 5,000 characters", func(t *testing.T) {
		ada := app.User("writer")
		for length, want := range map[int]int{5000: 200, 5001: 422} {
			apptest.Equal(t, "the status", ada.Do(http.MethodPatch, "/me/preferences", object{"prompt": strings.Repeat("ü", length)}).Status, want)
		}
	})
}

func TestAPromptGoesBeforeTheMessage(t *testing.T) {
	t.Parallel()
	modern, old := mcpmock.Start(t, mcpmock.Options{}), mcpmock.Start(t, mcpmock.Options{Revision: mcpmock.OldRevision})
	for _, service := range []*mcpmock.Server{modern, old} {
		service.AddPrompt(&mcp.Prompt{Name: "review", Title: "Review a note", Arguments: []*mcp.PromptArgument{{Name: "id", Required: true}, {Name: "tone"}}}, "Review %s. %s")
		service.AddPrompt(&mcp.Prompt{Name: "silent"}, " ")
	}
	app := apptest.Start(t, apptest.Service("modern", modern.URL), apptest.Service("old", old.URL), apptest.Service("plain", mcpmock.Start(t, mcpmock.Options{}).URL))
	ada := app.User("ada")
	events := ada.Events()
	answered := func(sent apiclient.Accepted) string {
		events.WaitFinished(sent.ReplyID)
		return app.Model.Last().Messages[1].Text
	}

	t.Run("a saved one", func(t *testing.T) {
		id := made(ada, "/prompts", object{"title": "Translate", "shortcut": " /To Français ", "content": "Translate into {{ language }}.\n"})
		apptest.Equal(t, "the shortcut and the blanks", append(column(ada, "/prompts", "shortcut"), column(ada, "/prompts", "blanks")...), []any{"to-français", []any{"language"}})
		chat, named := ada.NewChat(), object{"prompt": object{"id": id, "arguments": object{"language": "French"}}}
		sent := chat.Send("Good day", named)
		apptest.Equal(t, "the model's message", answered(sent), "Translate into French.\n\nGood day")
		apptest.Equal(t, "the chat's title", chat.Get().Title, "Translate: Good day")
		apptest.Equal(t, "with no text of its own", answered(ada.NewChat().Send(" ", named)), "Translate into French.")
		app.User("ben").Refused(404, "not_found", http.MethodPost, chat.Path+"/messages", object{"text": "Hi", "prompt": object{"id": id}})

		ada.Refused(409, "shortcut_taken", http.MethodPost, "/prompts", object{"title": "Other", "shortcut": "TO-FRANÇAIS", "content": "x"})
		ada.Refused(422, "shortcut_invalid", http.MethodPatch, "/prompts/"+id, object{"shortcut": "a/b"})
		ada.Refused(422, "content_empty", http.MethodPost, "/prompts", object{"title": "Other", "shortcut": "other"})
		ada.Must(http.MethodDelete, "/prompts/"+id, nil, nil)
		record := shownMessages(ada, chat)[0].Prompt
		apptest.Equal(t, "the record", []string{record.ID, record.Title, record.Content}, []string{id, "Translate", "Translate into French."})

		apptest.Equal(t, "an edit", answered(chat.Edit(sent.ID, "Translate into French.\n\nGood night")), "Translate into French.\n\nGood night")
		apptest.Equal(t, "the record after an edit of the rest", shownMessages(ada, chat)[0].Prompt, record)
		answered(chat.Edit(sent.ID, "Translate into Dutch.\n\nGood night"))
		apptest.Equal(t, "the record after an edit of the prompt", shownMessages(ada, chat)[0].Prompt.Title, "")
	})

	for _, name := range []string{"modern", "old"} {
		t.Run("of a service that is "+name, func(t *testing.T) {
			service, chat := "app:"+name, ada.NewChat()
			naming := func(name string, arguments object) object {
				return object{"text": "Be quick", "prompt": object{"service_id": service, "name": name, "arguments": arguments}}
			}
			apptest.Equal(t, "its prompts", column(ada, "/services/"+service+"/prompts", "title"), []any{"Review a note", "silent"})
			ada.Refused(422, "argument_missing", http.MethodPost, chat.Path+"/messages", naming("review", object{"id": " "}))
			ada.Refused(404, "not_found", http.MethodPost, chat.Path+"/messages", naming("other", object{}))
			ada.Refused(502, "prompt_without_text", http.MethodPost, chat.Path+"/messages", naming("silent", object{}))
			apptest.Equal(t, "the model's message", answered(chat.Send("Be quick", naming("review", object{"id": " 7 "}))), "Review 7.\n\nBe quick")
			record := shownMessages(ada, chat)[0].Prompt
			apptest.Equal(t, "the record", []string{record.Service, record.Title}, []string{name, "Review a note"})
		})
	}
	apptest.Equal(t, "a service that has none", len(column(ada, "/services/app:plain/prompts", "name")), 0)
	ada.Refused(422, "prompt_invalid", http.MethodPost, ada.NewChat().Path+"/messages", object{"text": "Hi", "prompt": object{}})
}
