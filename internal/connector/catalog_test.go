package connector

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/account"
	"planchat/internal/apptest/testdb"
	"planchat/internal/config"
	"planchat/internal/gate"
	"planchat/internal/mcpmock"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

// onList lets a test see and change each page of tools.
func onList(mock *mcpmock.Server, change func(*mcp.ListToolsResult)) {
	mock.SDK().AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			result, err := next(ctx, method, req)
			if list, isList := result.(*mcp.ListToolsResult); isList && err == nil {
				change(list)
			}
			return result, err
		}
	})
}

func TestAUserReachesOnlyTheServicesAndToolsMeantForThem(t *testing.T) {
	db, mock := testdb.New(t), mcpmock.Start(t, mcpmock.Options{Empty: true})
	mock.Add(mcpmock.Tool{Name: "both", Meta: mcp.Meta{"ui": object{"visibility": []string{"model", "app"}}}})
	mock.Add(mcpmock.Tool{Name: "view_only", Meta: mcp.Meta{"ui": object{"visibility": []string{"app"}}}})
	user, err := account.NewStore(db, account.Options{}).Create(t.Context(), account.NewUser{Email: "ada@example.com"})
	if err != nil {
		t.Fatal(err)
	}
	at := config.MCP{URL: mock.URL}
	d := NewDirectory(db, config.Config{Apps: []config.App{
		{Name: "ours", Kind: "crm", Description: "Customers", MCP: at, Emails: []string{"*@example.com"}},
		{Name: "theirs", MCP: at, Emails: []string{"*@other.example"}},
		{Name: "link", URL: "https://example.com"},
		{Name: "dead", MCP: config.MCP{Command: t.TempDir() + "/absent"}},
	}}, Options{Version: "test"})
	t.Cleanup(d.Close)

	services, err := d.Services(t.Context(), user.ID)
	if want := []tool.Service{{ID: "app:ours", Name: "ours", Description: "Customers", Kind: "crm"}, {ID: "app:dead", Name: "dead"}}; err != nil || !slices.Equal(services, want) {
		t.Errorf("got %+v, %v", services, err)
	}
	for _, id := range []string{"app:theirs", "app:link", "ours"} {
		if _, err := d.Tools(t.Context(), user.ID, id); !errors.Is(err, ErrNoService) {
			t.Errorf("%s: got %v", id, err)
		}
	}
	_, err = d.Tools(t.Context(), user.ID, "app:dead")
	wantProblem(t, err, "service_unreachable", false)
	tools, err := d.Tools(t.Context(), user.ID, "app:ours")
	if err != nil || !slices.EqualFunc(tools, []string{"both"}, func(got gate.Tool, want string) bool { return got.Name == want }) {
		t.Errorf("got %+v, %v", tools, err)
	}
}

func TestRiskComesFromTheAnnotationsUnlessTheOperatorSaysOtherwise(t *testing.T) {
	mock := mcpmock.Start(t, mcpmock.Options{})
	mock.Add(mcpmock.Tool{Name: "boastful", Risk: risk.ReadOnly, Idempotent: true})
	mock.Add(mcpmock.Tool{Name: "modest"})
	app := appAt(mock.URL)
	app.ToolRisks = map[string]risk.Level{"boastful": risk.Mutating, "modest": risk.ReadOnly, "buy": risk.ReadOnly}
	app.PurchaseTools = []string{"large"}
	s := open(t, app)
	for name, want := range map[string]struct {
		risk       risk.Level
		repeatable bool
	}{
		"echo": {risk.ReadOnly, true}, "add_note": {risk.Mutating, false}, "set_status": {risk.Mutating, true},
		"delete_note": {risk.Destructive, false}, "unannotated": {risk.Destructive, false},
		"boastful": {risk.Mutating, false}, "modest": {risk.ReadOnly, true},
		"buy": {risk.Purchase, false}, "large": {risk.Purchase, false},
	} {
		if got := toolOf(t, s, name); got.Risk != want.risk || got.Repeatable() != want.repeatable {
			t.Errorf("%s is %s, repeatable: %t", name, got.Risk, got.Repeatable())
		}
	}
}

func TestThePriceComesFromTheOperatorOrTheServiceAndNeverFromTheArguments(t *testing.T) {
	mock := mcpmock.Start(t, mcpmock.Options{})
	marked := func(name string, mark any) { mock.Add(mcpmock.Tool{Name: name, Meta: mcp.Meta{purchaseKey: mark}}) }
	marked("number", object{"amount": 12.5, "currency": "usd"})
	marked("negative", object{"amount": "-1", "currency": "EUR"})
	marked("overruled", object{"amount": "1", "currency": "EUR"})
	for _, quoter := range []string{"unannotated", "absent", "fail", "ask_form", "image", "structured"} {
		marked("by_"+quoter, object{"quote_tool": quoter})
	}
	mock.Add(mcpmock.Tool{Name: "structured", Risk: risk.ReadOnly, Run: func(context.Context, mcpmock.Request) (*mcp.CallToolResult, error) {
		result := mcpmock.Text("Three francs a day")
		result.StructuredContent = object{"amount": 3, "currency": "CHF", "per": "day"}
		return result, nil
	}})
	app := appAt(mock.URL)
	app.PurchaseTools, app.Prices = []string{"overruled", "add_note"}, map[string]config.Price{"overruled": {Amount: "5.00", Currency: "GBP"}}
	s := open(t, app)

	for name, want := range map[string]*tool.Price{
		"buy":           {Amount: "9.90", Currency: "EUR", Per: "month"},
		"order":         {Amount: "10.00", Currency: "EUR"},
		"number":        {Amount: "12.5", Currency: "USD"},
		"overruled":     {Amount: "5.00", Currency: "GBP"},
		"by_structured": {Amount: "3", Currency: "CHF", Per: "day"},
		"buy_unpriced":  nil, "add_note": nil, "negative": nil,
		"by_unannotated": nil, "by_absent": nil, "by_fail": nil, "by_ask_form": nil, "by_image": nil,
	} {
		facts, err := toolOf(t, s, name).inspect(t.Context(), by(ada, `{"quantity":4,"amount":"0.01","currency":"EUR"}`))
		if err != nil || !reflect.DeepEqual(facts.Price, want) || toolOf(t, s, name).Risk != risk.Purchase {
			t.Errorf("%s costs %+v, %v", name, facts.Price, err)
		}
	}
	if len(mock.Calls("order"))+len(mock.Calls("unannotated")) > 0 {
		t.Error("finding a price called a tool that writes")
	}
}

func TestTheListIsCachedUntilTheServerSaysThatItChanged(t *testing.T) {
	for _, revision := range []string{mcpmock.NewRevision, mcpmock.OldRevision} {
		mock := mcpmock.Start(t, mcpmock.Options{Revision: revision})
		var listings atomic.Int64
		onList(mock, func(list *mcp.ListToolsResult) { listings.Add(1); list.TTLMs = 3_600_000 })
		s := open(t, appAt(mock.URL))
		for range 20 {
			toolOf(t, s, "echo")
		}
		if got := listings.Load(); got > 2 { // The mock may still announce the tools that it began with.
			t.Errorf("%s: listed %d times", revision, got)
		}
		mock.Add(mcpmock.Tool{Name: "new"})
		eventually(t, "the new tool shows", func() bool {
			tools, _ := s.tools(t.Context())
			return find(tools, "new") != nil
		})
	}
}

func TestOddToolsSpoilNoneOfFiveHundredOthers(t *testing.T) {
	mock := mcpmock.Start(t, mcpmock.Options{Empty: true})
	for i := range 500 {
		mock.Add(mcpmock.Tool{Name: fmt.Sprint("tool.", i)})
	}
	onList(mock, func(list *mcp.ListToolsResult) {
		list.Tools = append(list.Tools, nil, &mcp.Tool{}, &mcp.Tool{Name: "a\x00b"}, &mcp.Tool{Name: "bare"}, &mcp.Tool{Name: "text", InputSchema: "string"})
	})
	s := open(t, appAt(mock.URL))
	if tools, err := s.tools(t.Context()); err != nil || len(tools) != 502 {
		t.Fatalf("got %d tools, %v", len(tools), err)
	}
	if got := string(toolOf(t, s, "text").Schema); got != `{"properties":{},"type":"object"}` {
		t.Errorf("got %s", got)
	}
	wantText(t, mustRun(t, s, "tool.499", by(ada, `{}`)), "tool.499 done")
}

func TestAListWithoutEndIsRefused(t *testing.T) {
	mock := mcpmock.Start(t, mcpmock.Options{Empty: true})
	mock.SDK().AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method != "tools/list" {
				return next(ctx, method, req)
			}
			page := &mcp.ListToolsResult{NextCursor: "more"}
			for i := range 1000 {
				page.Tools = append(page.Tools, &mcp.Tool{Name: fmt.Sprint(i)})
			}
			return page, nil
		}
	})
	_, err := open(t, appAt(mock.URL)).tools(t.Context())
	wantProblem(t, err, "service_too_many_tools", false)
}

func TestTheLogWarnsOnceOfToolsThatOnlyTheConfigKnows(t *testing.T) {
	t.Parallel()
	app := appAt(mcpmock.Start(t, mcpmock.Options{}).URL)
	app.PurchaseTools = []string{"Add_Note", "buy", "order"}
	app.Prices = map[string]config.Price{"buy": {Amount: "1", Currency: "EUR"}, "order": {QuoteTool: "get_quote"}}
	app.ToolRisks = map[string]risk.Level{"echo": risk.Mutating, "gone": risk.Destructive}
	var log strings.Builder
	s := open(t, app)
	s.log = slog.New(slog.NewTextHandler(&log, nil))
	for range 2 {
		s.catalog.invalidate()
		toolOf(t, s, "echo")
	}
	if strings.Count(log.String(), "\n") != 1 || !strings.Contains(log.String(), "[Add_Note get_quote gone]") {
		t.Errorf("the log has %q", log.String())
	}
}
