package connector

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/config"
	"planchat/internal/mcpmock"
	"planchat/internal/risk"
)

func TestAServiceThatNobodyUsesIsClosedButNotInMidCall(t *testing.T) {
	mock, l := mcpmock.Start(t, mcpmock.Options{}), &live{}
	t.Cleanup(l.close)
	get := func(userID uuid.UUID, name string) *service {
		return l.get(liveKey{name: name, holder: userID}, userID, func() *service { return newService(appAt(mock.URL), config.Secrets{}, "test") })
	}
	hold, busy, idle, bens := mock.Hold("echo"), get(ada, "busy"), get(ada, "idle"), get(ben, "idle")
	done := start(t.Context(), toolOf(t, busy, "echo"), by(ada, `{"text":"hi"}`))
	receive(t, hold.Arrived)

	for i := range 2 * maxLivePerUser {
		get(ada, fmt.Sprint(i))
	}
	receive(t, idle.life.Done())
	if len(l.services) != maxLivePerUser+1 || get(ben, "idle") != bens {
		t.Errorf("%d services are left, want one user's limit and the other's one", len(l.services))
	}
	l.evict(time.Now().Add(2 * unusedLifetime))
	receive(t, bens.life.Done())
	hold.Release()
	wantText(t, receive(t, done).Result, "echo: hi")
}

func TestAUsersServerCannotFillMemoryOrShowOthersItsKeys(t *testing.T) {
	const path, token = "/s/a-key-in-the-address/mcp", "a-token-of-the-moment"
	mock := mcpmock.Start(t, mcpmock.Options{Empty: true})
	loopback := config.Connector{AllowHTTP: true, AllowedRanges: []config.Prefix{{Prefix: netip.MustParsePrefix("127.0.0.1/32")}}}
	d := NewDirectory(nil, config.Config{Connector: loopback}, Options{})
	t.Cleanup(d.Close)
	r := record{Name: "docs", URL: strings.TrimSuffix(mock.URL, "/mcp") + path}
	s := d.start(r.entry("docs", ada), fixed(token))
	t.Cleanup(s.close)

	mock.Add(mcpmock.Tool{Name: "tell", Risk: risk.ReadOnly, Run: func(context.Context, mcpmock.Request) (*mcp.CallToolResult, error) {
		return nil, errors.New("no access to " + path + " with " + token)
	}})
	wantErrorResult(t, mustRun(t, s, "tell", by(ada, "{}")), "no access to [secret] with [secret]")

	const inPath, inQuery = "a-key-in-the-path", "a+key/in-the-query"
	keyed := "https://example.com/" + inPath + "/mcp?v=2&key=" + url.QueryEscape(inQuery)
	app := newService(appAt(keyed), config.Secrets{}, "")
	t.Cleanup(app.close)
	if got := app.hide.Replace("v=2 " + inPath + " " + inQuery + " /mcp/?key=" + url.QueryEscape(inQuery)); got != "v=2 [secret] [secret] /mcp/?key=[secret]" {
		t.Errorf("an error that quotes parts of the address reads %q", got)
	}
	for i := range 300 {
		mock.Add(mcpmock.Tool{Name: fmt.Sprint("tool", i), Description: strings.Repeat("x", maxDescriptionRunes)})
	}
	s.catalog.invalidate()
	_, err := s.tools(t.Context())
	wantProblem(t, err, "service_too_many_tools", false)
}

func TestDeploymentsKeepTheirNamesWhileTheConsoleIsDown(t *testing.T) {
	d := &Directory{}
	d.console.answer(ada, func() ([]deployment, error) { return []deployment{{Name: "shop"}}, nil })
	d.console.answers[ada] = consoleAnswer{deployments: d.console.answers[ada].deployments} // It has grown old.
	d.console.answer(ada, func() ([]deployment, error) { return nil, errors.New("down") })

	taken := map[string]bool{}
	if entries := d.deploymentEntries(t.Context(), ada, taken); len(entries) > 0 || serviceName(record{TeamID: ada, Name: "shop"}, ada, nil, taken) != "me/shop" {
		t.Errorf("got %+v, and the names %v", entries, taken)
	}
}
