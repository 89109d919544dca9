package main

import (
	"context"
	_ "embed"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/mcpmock"
	"planchat/internal/risk"
)

const (
	serverField = `"server":{"type":"string","enum":["web-1","web-2","db-1"]}`
	byServer    = `{"type":"object","properties":{` + serverField + `},"required":["server"]}`
	byDomain    = `{"type":"object","properties":{"domain":{"type":"string"}},"required":["domain"]}`
	restartForm = `{"type":"object","required":["day","window"],"properties":{
		"day":{"type":"string","format":"date","title":"Day"},
		"window":{"type":"string","title":"Window (UTC)","enum":["02:00–04:00","12:00–14:00","22:00–24:00"]},
		"notify":{"type":"boolean","title":"Announce it on the status page","default":true}}}`
)

const disksURI = "ui://hosting/disks.html"

//go:embed disks.html
var disksView string

type server struct {
	Name      string `json:"name"`
	CPU       int    `json:"cpu_percent"`
	Disk      int    `json:"disk_percent"`
	DiskAlert int    `json:"disk_alert_percent"`

	updates int
	log     []string
}

type snapshot struct {
	Name string `json:"name"`
	GB   int    `json:"gb"`
}

// hosting is the demo's service: a made-up provider, whose servers exist in memory until the demo ends.
type hosting struct {
	// checkPace is the time that each step of a check takes.
	checkPace time.Duration

	// mu guards the rest.
	mu        sync.Mutex
	servers   []server
	snapshots []snapshot
	domains   []string
}

func newHosting(checkPace time.Duration) *mcpmock.Server {
	slowQuery := "WARN  slow query, 4.1 s: SELECT * FROM orders WHERE customer_id = $1 (sequential scan of 2310554 rows)"
	h := &hosting{
		checkPace: checkPace,
		servers: []server{
			{Name: "web-1", CPU: 23, Disk: 41, DiskAlert: 80, log: []string{"09:12:31 INFO  release 4.18 started", "09:13:02 WARN  GET /account took 4.3 s"}},
			{Name: "web-2", CPU: 19, Disk: 38, DiskAlert: 80, updates: 3, log: []string{"09:12:44 INFO  release 4.18 started"}},
			{Name: "db-1", CPU: 94, Disk: 86, DiskAlert: 80, updates: 1, log: []string{
				"09:00:00 INFO  checkpoint complete", "09:12:07 INFO  migration of release 4.18: DROP INDEX orders_customer_id",
				"09:13:02 " + slowQuery, "09:13:09 " + slowQuery,
			}},
		},
		snapshots: []snapshot{{"before-upgrade", 60}, {"import-test", 35}, {"last-night", 65}},
	}
	service := mcpmock.New(mcpmock.Options{Empty: true, Forget: true})
	for _, tool := range []mcpmock.Tool{
		{Name: "list_servers", Description: "Lists the servers, with their load and disk use.", Risk: risk.ReadOnly, Run: h.locked(h.listServers)},
		{
			Name: "show_disks", Description: "Shows the servers' disks and their alerts.", Risk: risk.ReadOnly, Run: h.locked(h.listServers),
			Meta: mcp.Meta{"ui": object{"resourceUri": disksURI}},
		},
		{Name: "read_log", Description: "Reads the latest lines of a server's log.", Risk: risk.ReadOnly, Schema: byServer, Run: h.locked(h.readLog)},
		{Name: "read_traffic", Description: "Reads the shop's requests, orders and response times of this morning.", Risk: risk.ReadOnly, Run: h.locked(readTraffic)},
		{Name: "check_server", Description: "Checks a server's disk, updates, certificates and backups.", Risk: risk.ReadOnly, Schema: byServer, Run: h.check},
		{
			Name: "set_disk_alert", Description: "Sets how full a server's disk may get before an alert.", Risk: risk.Mutating, Idempotent: true, Run: h.locked(h.setAlert),
			Schema: `{"type":"object","properties":{` + serverField + `,"percent":{"type":"integer","minimum":1,"maximum":99}},"required":["server","percent"]}`,
		},
		{Name: "schedule_restart", Description: "Books a restart of a server, and asks when.", Risk: risk.Mutating, Schema: byServer, Run: mcpmock.Asking(askWhen, bookRestart)},
		{Name: "list_snapshots", Description: "Lists the snapshots on the database's disk.", Risk: risk.ReadOnly, Run: h.locked(h.listSnapshots)},
		{
			Name: "delete_snapshot", Description: "Deletes a snapshot for good.", Risk: risk.Destructive, Run: h.locked(h.deleteSnapshot),
			Schema: `{"type":"object","properties":{"name":{"type":"string"}},"required":["name"]}`,
		},
		{Name: "quote_domain", Description: "Tells what a domain costs.", Risk: risk.ReadOnly, Schema: byDomain, Run: quoteDomain},
		{
			Name: "register_domain", Description: "Registers a domain.", Risk: risk.Purchase, Schema: byDomain, Run: h.locked(h.registerDomain),
			Meta: mcp.Meta{"ai.plan/purchase": map[string]any{"quote_tool": "quote_domain"}},
		},
	} {
		service.Add(tool)
	}
	addStatusPrompt(service)
	service.AddView(disksURI, disksView, nil)
	return service
}

type object = map[string]any

func asJSON(value any) string {
	text, _ := json.Marshal(value) // It is plain data.
	return string(text)
}

func (h *hosting) locked(run func(arguments object) (any, error)) func(context.Context, mcpmock.Request) (*mcp.CallToolResult, error) {
	return func(_ context.Context, req mcpmock.Request) (*mcp.CallToolResult, error) {
		h.mu.Lock()
		defer h.mu.Unlock()
		result, err := run(req.Args)
		return mcpmock.Text("%s", asJSON(result)), err
	}
}

// server always finds one, since the schemas admit no other names.
func (h *hosting) server(name any) *server {
	return &h.servers[slices.IndexFunc(h.servers, func(s server) bool { return s.Name == name })]
}

func (h *hosting) listServers(object) (any, error) { return h.servers, nil }

func (h *hosting) listSnapshots(object) (any, error) { return h.snapshots, nil }

func (h *hosting) readLog(arguments object) (any, error) {
	return h.server(arguments["server"]).log, nil
}

func (h *hosting) setAlert(arguments object) (any, error) {
	s := h.server(arguments["server"])
	was := s.DiskAlert
	s.DiskAlert = int(arguments["percent"].(float64))
	return object{"server": s.Name, "was": was, "now": s.DiskAlert}, nil
}

func (h *hosting) deleteSnapshot(arguments object) (any, error) {
	const gbPerPercent = 5
	i := slices.IndexFunc(h.snapshots, func(s snapshot) bool { return s.Name == arguments["name"] })
	if i < 0 {
		return nil, fmt.Errorf("there is no snapshot %q", arguments["name"])
	}
	gone, database := h.snapshots[i], h.server("db-1")
	h.snapshots = slices.Delete(h.snapshots, i, i+1)
	database.Disk -= gone.GB / gbPerPercent
	return object{"deleted": gone.Name, "freed_gb": gone.GB, "disk_percent": database.Disk}, nil
}

func (h *hosting) registerDomain(arguments object) (any, error) {
	domain := strings.ToLower(arguments["domain"].(string))
	if slices.Contains(h.domains, domain) {
		return nil, fmt.Errorf("%s is yours already, so nothing was charged", domain)
	}
	h.domains = append(h.domains, domain)
	return object{"domain": domain, "renews": time.Now().AddDate(1, 0, 0).Format(time.DateOnly)}, nil
}

func quoteDomain(context.Context, mcpmock.Request) (*mcp.CallToolResult, error) {
	return mcpmock.Text(`{"amount":"14.90","currency":"EUR","per":"year"}`), nil
}

// check takes another time for each server, so that workers report one by one.
func (h *hosting) check(ctx context.Context, req mcpmock.Request) (*mcp.CallToolResult, error) {
	h.mu.Lock()
	checked := *h.server(req.Args["server"])
	h.mu.Unlock()
	steps := []string{"Disk", "Updates", "Certificates", "Backups"}
	for done, step := range steps {
		req.Progress(ctx, float64(done), float64(len(steps)), step)
		select {
		case <-time.After(h.checkPace * time.Duration(2+checked.updates)):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
	return mcpmock.Text("%s", asJSON(object{
		"server": checked.Name, "disk_percent": checked.Disk, "disk_alert": checked.Disk > checked.DiskAlert,
		"pending_updates": checked.updates, "certificates": "valid", "backups": "complete",
	})), nil
}

func askWhen(req mcpmock.Request) map[string]*mcp.ElicitParams {
	return map[string]*mcp.ElicitParams{"when": {
		Mode: "form", Message: fmt.Sprintf("When may %s be down for about two minutes?", req.Args["server"]), RequestedSchema: json.RawMessage(restartForm),
	}}
}

func bookRestart(req mcpmock.Request, answers map[string]*mcp.ElicitResult) *mcp.CallToolResult {
	when := answers["when"]
	return mcpmock.Text("%s", asJSON(object{"server": req.Args["server"], "booked": when.Action == "accept", "when": when.Content}))
}
