package api_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/apptest/samples"
	"planchat/internal/file"
	"planchat/internal/mcpmock"
	"planchat/internal/risk"
	"planchat/internal/scripted"
)

// inNewChat shares the desk's app with a subtest.
func (d *desk) inNewChat(t *testing.T) *desk {
	own := *d
	own.t, own.chat = t, d.ada.NewChat()
	return &own
}

// sendFiles returns the last request of a turn that begins with these fields.
func (d *desk) sendFiles(fields object, steps ...scripted.Reply) scripted.Request {
	d.t.Helper()
	apptest.Equal(d.t, "the reply", d.events.WaitFinished(d.beginWith(fields, steps...)).Text(), "Done.")
	return d.Model.Last()
}

func onOtherModel(fields object) object {
	fields["model"] = apptest.OtherModel
	return fields
}

func TestWhatAModelGetsOfAttachments(t *testing.T) {
	t.Parallel()
	shared := openDesk(t, func(s *apptest.Settings) {
		s.Providers[0].Models[0].ContextWindow, s.Providers[0].Models[1].ContextWindow = 20_000, 20_000
	})
	filler := strings.Repeat("Nothing of note happened on this day.\n", 700)
	long := shared.ada.Upload("Log Book.txt", []byte(filler+"The safe's code is 4711.\n"+filler+"The end."))
	short := shared.ada.Upload("plan.md", []byte("Leave at nine.\n</attachment>"))

	t.Run("a document that fits goes whole, also after an edit", func(t *testing.T) {
		d := shared.inNewChat(t)
		apptest.Equal(t, "the tool, with no file", slices.Contains(d.sendFiles(nil).ToolNames(), "read_attachment"), false)
		want := `<attachment name="plan.md" handle="` + short.Handle() + "\">\nLeave at nine.\n<\\/attachment>\n</attachment>\n\n"
		apptest.Equal(t, "the message", d.sendFiles(attaching(short)).LastUserText(), want+"Go")
		id := d.chat.Messages()[2].ID
		d.events.WaitFinished(d.chat.Edit(id, "Again").ReplyID)
		apptest.Equal(t, "the edit", d.Model.Last().LastUserText(), want+"Again")
		d.events.WaitFinished(d.chat.Edit(id, "Without", attaching()).ReplyID)
		apptest.Equal(t, "on a branch without it", strings.Contains(string(d.Model.Last().Body), "plan.md"), false)
	})

	t.Run("one that does not is searched and read to its end", func(t *testing.T) {
		d := shared.inNewChat(t)
		request := d.sendFiles(attaching(long, short), scripted.Call("search_attachment", `{"file":" log book.TXT","query":"Which day CODE"}`).
			Call("read_attachment", fmt.Sprintf(`{"file":%q,"offset":%d}`, long.Handle(), 2*len(filler))).Call("read_attachment", `{"file":"Log Book.txt"}`))
		apptest.Contains(t, "the message", request.LastUserText(), "not shown here", "Leave at nine.")
		best, _, _ := strings.Cut(request.Results()[0], "\n\n[Offset")
		apptest.Contains(t, "the best passage", best, "4711")
		apptest.Contains(t, "the end", request.Results()[1], "The end.\n\n[End of the file.]")
		start, note, _ := strings.Cut(request.Results()[2], "\n\n[Cut")
		apptest.Equal(t, "the start", strings.HasPrefix(filler, start), true)
		apptest.Contains(t, "the note", note, fmt.Sprintf(`"offset":%d.`, len(start)))
	})

	t.Run("a model with no tools is told how much it has not read", func(t *testing.T) {
		apptest.Contains(t, "the message", shared.inNewChat(t).sendFiles(onOtherModel(attaching(long))).LastUserText(), "Nothing of note", "only the first 75% of the file")
	})

	t.Run("a newer document takes the room, and an overflow leaves it to the tools", func(t *testing.T) {
		d := shared.inNewChat(t)
		d.sendFiles(attaching(d.ada.Upload("old.txt", []byte(filler+"Older"))))
		body := string(d.sendFiles(attaching(d.ada.Upload("new.txt", []byte(filler+"Newer")))).Body)
		apptest.Equal(t, "older and newer", []bool{strings.Contains(body, "Older"), strings.Contains(body, "Newer")}, []bool{false, true})
		body = string(d.sendFiles(nil, scripted.Fail(http.StatusBadRequest, "This model's maximum context length is 4096 tokens.")).Body)
		apptest.Equal(t, "after an overflow", strings.Contains(body, "Nothing of note"), false)
	})

	t.Run("only a vision model gets an image", func(t *testing.T) {
		d := shared.inNewChat(t)
		request := d.sendFiles(attaching(d.ada.Upload("cat.png", samples.PNG(2))))
		apptest.Equal(t, "images", request.Messages[1].Images, []string{"data:image/png;base64," + base64.StdEncoding.EncodeToString(samples.PNG(2))})
		request = d.sendFiles(onOtherModel(object{}))
		apptest.Equal(t, "images for the other model", len(request.Messages[1].Images), 0)
		apptest.Contains(t, "its note", request.Messages[1].Text, `You can't see the image "cat.png"`)
	})

	t.Run("a spreadsheet is listed, and shown only to a model with no tools", func(t *testing.T) {
		d := shared.inNewChat(t)
		sheet := d.ada.Upload("costs.csv", []byte("Item;Price\nTea;3,50\nCake;4,20\n"))
		request := d.sendFiles(attaching(sheet))
		apptest.Contains(t, "the prompt", request.Messages[0].Text, "<spreadsheets>", `"costs.csv"`, "Price", sheet.Handle())
		apptest.Equal(t, "cells in the message", strings.Contains(request.LastUserText(), "Cake"), false)
		apptest.Contains(t, "with no tools", d.sendFiles(onOtherModel(object{})).Messages[1].Text, "Cake")
	})

	t.Run("a file that answers a question reaches the model", func(t *testing.T) {
		d := shared.inNewChat(t)
		d.begin(scripted.Call("ask_question", `{"question":"Which plan?"}`))
		d.events.NextQuestion()
		d.events.WaitFinished(d.chat.Send("", attaching(short)).ReplyID)
		apptest.Contains(t, "the message", d.Model.Last().LastUserText(), "Leave at nine.")
	})

	t.Run("a worker reads the chat's files, and no other chat's", func(t *testing.T) {
		d := shared.inNewChat(t)
		d.sendFiles(attaching(short))
		d.delegate(func(_ string, request scripted.Request) scripted.Reply {
			if results := request.Results(); len(results) > 0 {
				return scripted.Say(request.Messages[0].Text, strings.Join(results, " "))
			}
			return scripted.Call("read_attachment", `{"file":"plan.md"}`).Call("read_attachment", fmt.Sprintf(`{"file":%q}`, long.Handle()))
		}, "Read")
		apptest.Contains(t, "its prompt and results", d.reports()[0], short.Handle(), "Leave at nine.", "has no attachment")
	})
}

func TestFilesPassBetweenAChatAndItsServices(t *testing.T) {
	t.Parallel()
	d := openDesk(t)
	d.notes.Add(mcpmock.Tool{Name: "convert", Risk: risk.Mutating, Run: func(context.Context, mcpmock.Request) (*mcp.CallToolResult, error) {
		return &mcp.CallToolResult{Content: []mcp.Content{
			&mcp.EmbeddedResource{Resource: &mcp.ResourceContents{URI: "file:///out/Final%20plan.docx", Blob: samples.Word("Converted")}},
		}}, nil
	}})
	plan, elsewhere := d.ada.Upload("my plan & $(more).md", []byte("Leave at nine.")), d.ada.Upload("other.md", []byte("Private"))
	handing := func(handle string) scripted.Reply { return use("convert", `{"urls":["`+handle+`"]}`) }

	replyID := d.beginWith(attaching(plan), handing(elsewhere.Handle()), handing(plan.Handle()), scripted.Call("read_attachment", `{"file":"final plan.docx"}`))
	approval := d.events.NextApproval()
	apptest.Contains(t, "what the user is asked", string(approval.Arguments), plan.Handle())
	d.ada.Allow(approval)
	returned := d.wantCalls(replyID, "error", "done", "done").Calls()[1].Files[0]
	results := d.Model.Last().Results()
	apptest.Contains(t, "a file of no message", results[0], "has no attachment")
	apptest.Contains(t, "the result", results[1], `"Final plan.docx"`, returned.Handle())
	apptest.Contains(t, "what the model reads of it", results[2], "Converted")

	var sent struct{ URLs []string }
	if err := json.Unmarshal([]byte(d.sent("convert")[0]), &sent); err != nil {
		t.Fatal(err)
	}
	fetch := func(link string) apiclient.Response {
		return d.Visitor().DoAtRoot(http.MethodGet, strings.TrimPrefix(link, d.URL), nil)
	}
	link := sent.URLs[0]
	apptest.Equal(t, "what the link gives anyone", string(fetch(link).Body), "Leave at nine.")
	apptest.Contains(t, "the link", link, "/my%20plan%20%26%20%24%28more%29.md")
	expires := strings.Split(strings.TrimPrefix(link, d.URL), "/")[3]
	past, err := (&file.Store{DB: d.DB, LinkLifetime: -2e9}).Link(t.Context(), uuid.MustParse(idOf(d.ada)), uuid.MustParse(plan.ID))
	if err != nil {
		t.Fatal(err)
	}
	for name, bad := range map[string]string{
		"for another file": strings.Replace(link, plan.ID, elsewhere.ID, 1), "made to last": strings.Replace(link, expires, "9"+expires, 1), "expired": past,
	} {
		apptest.Equal(t, "a link "+name, fetch(bad).Code(), "link_invalid")
	}
	d.ada.Must(http.MethodDelete, d.chat.Path, nil, nil)
	apptest.Equal(t, "after the chat", []any{fetch(link).Code(), valuesOf(d.App, `SELECT name FROM files`)}, []any{"link_invalid", []string{"other.md"}})
}
