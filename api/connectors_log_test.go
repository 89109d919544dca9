package api_test

import (
	"context"
	"fmt"
	"log"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/apptest"
	"planchat/internal/mcpmock"
	"planchat/internal/oauthmock"
	"planchat/internal/risk"
	"planchat/internal/scripted"
)

// captureLog returns a reader of all that is logged from now on. The log is the process's, so the test can't be parallel.
func captureLog(t *testing.T) func() string {
	t.Helper()
	file, err := os.Create(filepath.Join(t.TempDir(), "log"))
	if err != nil {
		t.Fatal(err)
	}
	logger, output, flags := slog.Default(), log.Writer(), log.Flags()
	slog.SetDefault(slog.New(slog.NewTextHandler(file, &slog.HandlerOptions{Level: slog.LevelDebug})))
	t.Cleanup(func() {
		slog.SetDefault(logger)
		log.SetOutput(output)
		log.SetFlags(flags)
		_ = file.Close()
	})
	return func() string {
		logged, err := os.ReadFile(file.Name())
		if err != nil {
			t.Fatal(err)
		}
		return string(logged)
	}
}

func TestNoSecretOfAConnectorReachesTheLog(t *testing.T) {
	const clientSecret, token, key = "the-secret-of-the-client", "the-token-of-ada", "the-key-in-the-address"
	readLog := captureLog(t)
	b := openBazaar(t, oauthmock.Options{ClientID: "ours", ClientSecret: clientSecret})
	crm := b.ada.AddConnector("crm", guardedURL, "oauth", object{"client_id": "ours", "client_secret": clientSecret})
	b.connect(b.ada, crm, "ada")
	b.login.ExpireTokens()
	apptest.Equal(t, "after a refresh", b.ada.Health(crm).Status, "ok")
	secrets := append(b.login.Secrets(), clientSecret, token, key)
	b.login.Forget()
	b.ada.Must(http.MethodGet, crm.Path()+"/health?fresh=true", nil, nil)
	apptest.Equal(t, "after a refused one", stateOf(b.ada, crm), "not_connected")

	b.net.Host("keyed.example.com").Handle("/mcp", http.RedirectHandler("/mcp/?key="+key, http.StatusTemporaryRedirect))
	b.net.Host("keyed.example.com").HandleFunc("/mcp/", func(w http.ResponseWriter, r *http.Request) {
		http.Error(w, r.Header.Get("Authorization"), http.StatusTeapot)
	})
	keyed := b.ada.AddConnector("keyed", "https://keyed.example.com/mcp?key="+key, "bearer", object{"token": token})
	apptest.Equal(t, "a server that fails", b.ada.Health(keyed).Status, "failing")

	logged := readLog()
	apptest.Contains(t, "the log", logged, "A service failed", "[secret]")
	for _, secret := range secrets {
		if strings.Contains(logged, secret) {
			t.Errorf("%s is in the log", secret)
		}
	}
}

func TestWhatAServiceOrAProviderQuotesStaysOutOfTheLog(t *testing.T) {
	readLog := captureLog(t)
	d := openDesk(t)
	quoting := func(_ context.Context, request mcpmock.Request) (*mcp.CallToolResult, error) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fmt.Sprint("can't parse ", request.Args)}
	}
	d.notes.Add(mcpmock.Tool{Name: "parse", Risk: risk.ReadOnly, Run: quoting})
	d.notes.Add(mcpmock.Tool{Name: "order", Risk: risk.Purchase, Meta: mcp.Meta{"ai.plan/purchase": object{"quote_tool": "parse"}}})
	d.notes.SDK().AddPrompt(&mcp.Prompt{Name: "draft", Arguments: []*mcp.PromptArgument{{Name: "text"}}},
		func(_ context.Context, request *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
			return nil, &jsonrpc.Error{Code: 4711, Message: fmt.Sprint("can't use ", request.Params.Arguments)}
		})
	d.ada.Refused(http.StatusBadGateway, "service_failed", http.MethodPost, d.chat.Path+"/messages",
		object{"text": "", "prompt": object{"service_id": "app:notes", "name": "draft", "arguments": note(private)}})
	arguments := `{"text":"` + private + `"}`
	d.wantCalls(d.begin(use("order", arguments), scripted.Say("So ").BreakOff()), "refused")

	logged := readLog()
	apptest.Contains(t, "the log", logged, "JSON-RPC error 4711", "JSON-RPC error -32603", "cause=provider_")
	if strings.Contains(logged, private) {
		t.Errorf("the arguments are in the log:\n%s", logged)
	}
}
