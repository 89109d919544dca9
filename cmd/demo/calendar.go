package main

import (
	"context"
	"net/http"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/mcpmock"
	"planchat/internal/oauthmock"
	"planchat/internal/risk"
	"planchat/internal/scripted"
)

const (
	calendarName = "calendar"
	calendarPath = "/calendar/mcp"
)

// addCalendar serves a made-up calendar behind OAuth. root is the URL of routes.
func addCalendar(routes *http.ServeMux, root string) {
	calendar := mcpmock.New(mcpmock.Options{Empty: true, Forget: true})
	calendar.Add(mcpmock.Tool{
		Name: "list_events", Description: "Lists tomorrow's events.", Risk: risk.ReadOnly,
		Run: func(context.Context, mcpmock.Request) (*mcp.CallToolResult, error) {
			return mcpmock.Text("%s", asJSON([]object{{"at": "09:30", "title": "Stand-up"}, {"at": "14:00", "title": "Release 4.2"}})), nil
		},
	})
	calendar.Add(mcpmock.Tool{Name: "add_event", Description: "Adds an event.", Risk: risk.Mutating})
	calendar.Add(mcpmock.Tool{Name: "cancel_event", Description: "Cancels an event, and tells its guests.", Risk: risk.Destructive})
	login := oauthmock.New(oauthmock.Options{
		Issuer: root + "/calendar/login", Resource: root + calendarPath,
		Scopes: []string{"events:read"}, ToolScopes: map[string]string{"add_event": "events:write", "cancel_event": "events:write"},
	})
	login.Mount(routes)
	login.Guard(routes, calendar)
}

var readCalendar = play(
	func(s scene) scripted.Reply {
		return scripted.Call("call_tool", asJSON(object{"service": calendarName, "tool": "list_events", "arguments": object{}, "reason": s.text("why-events", nil)}))
	},
	telling("events"),
)
