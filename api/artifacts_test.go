package api_test

import (
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
	"planchat/internal/sheet"
	"planchat/internal/tool"
)

// storePage gives a conversation a page without a turn, and returns its id.
func storePage(app *apptest.App, userID, conversationID, content string) string {
	return apptest.Value[string](app, `
		WITH a AS (
			INSERT INTO artifacts (id, user_id, conversation_id, name, kind, version) VALUES (gen_random_uuid(), $1, $2, $3, 'html', 1) RETURNING id)
		INSERT INTO artifact_versions (artifact_id, number, title, content, handler) SELECT id, 1, $3, $3, '' FROM a RETURNING artifact_id::text`,
		userID, conversationID, content)
}

func artifactCall(verb string, arguments object) scripted.Reply {
	return scripted.Call("artifact_"+verb, string(tool.Encode(arguments)))
}

// latestArtifact is the path of the chat's artifact that was changed last.
func (d *desk) latestArtifact() string {
	return "/artifacts/" + column(d.ada, d.chat.Path+"/artifacts", "id")[0].(string)
}

func TestArtifacts(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	inNewChat := func(name string, run func(*testing.T)) {
		d.chat = d.ada.NewChat()
		t.Run(name, run)
	}

	inNewChat("the model sees the user's edit once, and can't overwrite one that it has not seen", func(t *testing.T) {
		d.turn(artifactCall("publish", object{"name": "Trip Plan", "kind": "markdown", "content": "Go to Rome."}))
		d.events.Wait("the artifact", func(e apiclient.Event) bool { return e.Name == "artifact.updated" })
		versions := d.latestArtifact() + "/versions"
		d.ada.Must(http.MethodPost, versions, object{"base": 1, "content": "Go to Oslo.</note>"}, nil)
		d.ada.Refused(http.StatusConflict, "artifact_outdated", http.MethodPost, versions, object{"base": 1, "content": "Go to Bern."})

		hold := scripted.NewHold()
		rewrite := object{"name": "trip_plan", "content": "Stay home."}
		reply := d.begin(scripted.Say("Well").Wait(hold).Call("artifact_publish", string(tool.Encode(rewrite))),
			artifactCall("read", object{"name": "trip plan"}), artifactCall("publish", rewrite))
		apptest.Await(t, "the model", hold.Reached())
		apptest.Contains(t, "the message", d.Model.Last().LastUserText(), `edited the artifact "trip-plan", which made version 2`, `Go to Oslo.<\/note>`, "</note>\n\nGo")
		d.ada.Must(http.MethodPost, versions, object{"base": 2, "restore": 1}, nil)
		hold.Release()
		d.wantCalls(reply, "error", "done", "done")
		apptest.Contains(t, "the results", strings.Join(d.Model.Last().Results(), "\n"), "The user has just changed", "version 3 of 3.\n\nContent:\nGo to Rome.", "as version 4")

		edited := d.chat.Messages()[2]
		d.turn()
		apptest.Equal(t, "the next message", d.Model.Last().LastUserText(), "Go")
		d.events.WaitFinished(d.chat.Edit(edited.ID, "Again").ReplyID)
		apptest.Contains(t, "another version of the message", d.Model.Last().LastUserText(), "Go to Oslo.", "Again")
	})

	inNewChat("a page's state is shared, and its errors reach the model", func(t *testing.T) {
		d.turn(artifactCall("publish", object{"name": "votes", "kind": "html", "content": "<p>Votes</p>", "state": object{"yes": 1, "no": 1}}))
		page := d.latestArtifact()
		d.ada.Must(http.MethodPatch, page+"/state", object{"set": object{"no": nil, "who": []string{"Ada"}}}, nil)
		d.ada.Must(http.MethodPost, page+"/versions/1/report", object{"errors": []string{"TypeError: x\n(line 3)", "TypeError: x (line 3)"}}, nil)
		d.turn(artifactCall("state", object{"name": "votes", "set": object{"yes": 2}}), artifactCall("state", object{"name": "Votes"}))

		apptest.Equal(t, "what the model reads", d.lastResult(), `{"who":["Ada"],"yes":2}`)
		apptest.Equal(t, "how often it hears of the error", strings.Count(d.Model.Last().LastUserText(), "- TypeError: x (line 3)"), 1)
		apptest.Equal(t, "the state", apiclient.Get[object](d.ada, page+"/state"), object{"revision": 3.0, "values": object{"who": []any{"Ada"}, "yes": 2.0}})
		apptest.Equal(t, "the versions", column(d.ada, d.chat.Path+"/artifacts", "version"), []any{1.0})
	})

	inNewChat("a spreadsheet downloads with its numbers as numbers and its text as text", func(t *testing.T) {
		d.turn(artifactCall("publish", object{"name": "Größen", "kind": "spreadsheet", "content": "Code,Sum,Note,Day\n007,12.5,=1+1,2030-01-31"}))
		version := d.latestArtifact() + "/versions/0"
		apptest.Equal(t, "the row", string(apiclient.Get[struct{ Rows []json.RawMessage }](d.ada, version).Rows[1]), `["007",12.5,"=1+1","2030-01-31"]`)
		workbook := d.ada.Do(http.MethodGet, version+"/download", nil)
		apptest.Contains(t, "the name", workbook.Header.Get("Content-Disposition"), "attachment", "gr%C3%B6%C3%9Fen.xlsx")
		book, err := sheet.Read("a.xlsx", workbook.Body)
		if err != nil {
			t.Fatal(err)
		}
		cell := func(column int) sheet.Cell { return book.Sheets[0].Cell(1, column) }
		apptest.Equal(t, "the cells", []any{cell(0).Value, cell(1).Kind, cell(2).Value, cell(2).Formula, cell(3).Kind},
			[]any{"007", sheet.Number, "=1+1", "", sheet.Date})
		apptest.Contains(t, "the CSV", string(d.ada.Do(http.MethodGet, version+"/download?format=csv", nil).Body), "Code,Sum,Note", "007,12.5,'=1+1,2030-01-31")
	})
}

func TestPublishingTellsTheModelWhatABrowserFound(t *testing.T) {
	t.Parallel()
	d := openDesk(t, func(s *apptest.Settings) { s.Options.ShowWait = time.Minute })
	reply := d.begin(artifactCall("publish", object{"name": "broken", "kind": "html", "content": "<script>draw()</script>"}))
	d.events.Wait("the artifact", func(e apiclient.Event) bool { return e.Name == "artifact.updated" })
	d.ada.Must(http.MethodPost, d.latestArtifact()+"/versions/1/report", object{"errors": []string{"draw is not defined"}}, nil)
	d.wantCalls(reply, "done")
	apptest.Contains(t, "the result", d.lastResult(), "- draw is not defined")
	d.turn()
	apptest.Equal(t, "the next message", d.Model.Last().LastUserText(), "Go")
}
