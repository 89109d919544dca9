package api_test

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/mcpmock"
	"planchat/internal/risk"
)

// openPage is a page as its host in the browser uses it.
type openPage struct {
	*apiclient.Client
	id, path string
}

func pageOf(user *apiclient.Client, id string) openPage { return openPage{user, id, "/pages/" + id} }

// newPage gives a user an artifact called board, in a conversation of its own.
func newPage(app *apptest.App, user *apiclient.Client, handler string) (openPage, apiclient.Chat) {
	chat := user.NewChat()
	id := storePage(app, idOf(user), chat.ID, "board")
	app.Exec(`UPDATE artifact_versions SET handler = $2 WHERE artifact_id = $1`, id, handler)
	app.Exec(`UPDATE artifacts SET title = name WHERE id = $1`, id)
	return pageOf(user, id), chat
}

// pageCall is a call and its newest answer.
type pageCall struct {
	page    openPage
	request object

	Result   json.RawMessage
	Consent  *struct{ ID, Name string }
	Approval *apiclient.Approval
	Question *apiclient.Question
	Token    string
}

func (p openPage) call(service, tool string, arguments object) pageCall {
	return pageCall{page: p, request: object{"id": uuid.NewString(), "service": service, "tool": tool, "arguments": arguments}}.with(nil)
}

// with repeats the call with some fields changed.
func (c pageCall) with(fields object) pageCall {
	next, body := pageCall{page: c.page, request: c.request}, object{}
	for _, source := range []object{c.request, fields} {
		for name, value := range source {
			body[name] = value
		}
	}
	c.page.Must(http.MethodPost, c.page.path+"/call", body, &next)
	return next
}

func (c pageCall) decide(decision string) pageCall {
	return c.with(object{"token": c.Token, "decision": decision})
}

func (p openPage) allow(serviceID string, allowed bool) {
	p.Must(http.MethodPut, p.path+"/services", object{"service_id": serviceID, "allowed": allowed}, nil)
}

type handlerOutcome struct {
	Result, Events json.RawMessage
	Failure        string
}

func (p openPage) act(request object) (outcome handlerOutcome) {
	p.Must(http.MethodPost, p.path+"/actions", request, &outcome)
	return outcome
}

func (p openPage) values() string {
	return string(apiclient.Get[struct{ Values json.RawMessage }](p.Client, "/artifacts/"+p.id+"/state").Values)
}

// addViews gives a service a tool with a view, one whose view is missing, and one each for the view and the model alone.
func addViews(service *mcpmock.Server) {
	const uri = "ui://notes/board.html"
	ui := func(fields object) mcp.Meta { return mcp.Meta{"ui": fields} }
	service.AddView(uri, "<p>The board</p>", object{
		"connectDomains": []string{" WSS://Live.example.com/ ", "https://x.example.com; script-src *", "*", "https://*.com"}, "resourceDomains": []string{"*.cdn.example.com"},
	})
	run := func(context.Context, mcpmock.Request) (*mcp.CallToolResult, error) {
		result := mcpmock.Text("2 notes")
		result.StructuredContent, result.Meta = object{"notes": []string{"a\x00", "b"}}, mcp.Meta{"page": 1}
		return result, nil
	}
	service.Add(mcpmock.Tool{Name: "board", Risk: risk.ReadOnly, Meta: ui(object{"resourceUri": uri}), Run: run})
	service.Add(mcpmock.Tool{Name: "lost", Risk: risk.ReadOnly, Meta: mcp.Meta{"ui/resourceUri": "ui://notes/lost.html"}})
	service.Add(mcpmock.Tool{Name: "poll", Risk: risk.ReadOnly, Meta: ui(object{"visibility": []string{"app"}}), Run: run})
	service.Add(mcpmock.Tool{Name: "think", Risk: risk.ReadOnly, Meta: ui(object{"visibility": []string{"model"}})})
}
