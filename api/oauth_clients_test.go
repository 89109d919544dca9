package api_test

import (
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/auth"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
)

func consentTo(user *apiclient.Client, query string) (consent object) {
	user.T.Helper()
	user.Must(http.MethodPost, "/consent/read", object{"query": query}, &consent)
	return consent
}

func TestTheFourClientsCanRegisterAndAreNamedWithTheirHost(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t, apptest.NoWorker).SignedIn("ada")
	vscode := []string{"https://insiders.vscode.dev/redirect", "https://vscode.dev/redirect", "http://127.0.0.1/", "http://127.0.0.1:33418/"}
	for _, tc := range []struct {
		registered []string
		used, host string
		local      bool
	}{
		{[]string{"https://claude.ai/api/mcp/auth_callback"}, "https://claude.ai/api/mcp/auth_callback", "claude.ai", false},
		{[]string{"http://localhost:1111/callback"}, "http://localhost:2222/callback", "localhost", true},
		{[]string{"https://chatgpt.com/connector/oauth/abc?x=1"}, "https://chatgpt.com/connector/oauth/abc?x=1", "chatgpt.com", false},
		{[]string{"cursor://anysphere.cursor-mcp/oauth/callback"}, "cursor://anysphere.cursor-mcp/oauth/callback", "cursor://anysphere.cursor-mcp", true},
		{vscode, "https://vscode.dev/redirect", "vscode.dev", false},
		{vscode, "http://127.0.0.1:50123/", "127.0.0.1", true},
	} {
		client := ada.RegisterClient(object{"redirect_uris": tc.registered, "client_name": " My\u202e\x00 <b>app ", "logo_uri": "ignored"})
		used := url.Values{"redirect_uri": {tc.used}}
		apptest.Equal(t, tc.used, consentTo(ada, client.Query(used)),
			object{"client_name": "My <b>app", "client_host": "", "redirect_host": tc.host, "redirect_is_local": tc.local})
		back := ada.Consent(client.Query(used), "allow")
		apptest.Equal(t, "state, issuer and token", []any{back.Get("state"), back.Get("iss"), works(ada, client.Redeem(back.Get("code"), used))}, []any{"a b&c", ada.URL, true})
	}
}

func TestRegistrationRefusesWhatIsUnsafeOrTooMuch(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.NoWorker)
	refused := func(what string, metadata any, status int, code string) apiclient.Response {
		response := app.Visitor().DoAtRoot(http.MethodPost, "/oauth/register", metadata)
		var refusal struct{ Error string }
		_ = json.Unmarshal(response.Body, &refusal)
		apptest.Equal(t, what, []any{response.Status, refusal.Error}, []any{status, code})
		return response
	}
	for _, uri := range []string{
		"", "/callback", "http://client.example/", "http://localhost.client.example/", "javascript://client.example/%0Aalert(1)", "data:text/html,hi",
		"https://client.example/#x", "https://claude.ai@client.example/", `https://client.example\.claude.ai/`, "https://clаude.ai/", "https://cl%D0%B0ude.ai/", "https:///x",
	} {
		refused(uri, object{"redirect_uris": []string{uri}}, 400, "invalid_redirect_uri")
	}
	sound := []string{apiclient.RedirectURI}
	refused("no redirect URI", object{}, 400, "invalid_redirect_uri")
	refused("no JSON", strings.NewReader("{"), 400, "invalid_client_metadata")
	refused("too large", object{"redirect_uris": sound, "client_name": strings.Repeat("x", 40_000)}, 400, "invalid_client_metadata")
	refused("another grant", object{"redirect_uris": sound, "grant_types": []string{"implicit"}}, 400, "invalid_client_metadata")
	refused("another method", object{"redirect_uris": sound, "token_endpoint_auth_method": "tls_client_auth"}, 400, "invalid_client_metadata")

	app.Visitor().RegisterClient(nil)
	app.Exec(`UPDATE rate_limits SET attempts = 299`)
	app.Visitor().RegisterClient(nil)
	limited := refused("the 301st in an hour", object{"redirect_uris": sound}, 429, "temporarily_unavailable")
	apptest.Equal(t, "it says when to come back", limited.Header.Get("Retry-After") != "", true)
}

func TestOnlyASoundRequestGetsACode(t *testing.T) {
	t.Parallel()
	ada := apptest.Start(t, apptest.NoWorker).SignedIn("ada")
	client := ada.RegisterClient(object{"redirect_uris": []string{apiclient.RedirectURI, "http://127.0.0.1/cb"}})

	// These can't be answered, since there is no address that is known to be the client's.
	for _, tc := range []struct {
		changes url.Values
		want    string
	}{
		{url.Values{"client_id": {"unknown"}}, "client_unknown"},
		{url.Values{"redirect_uri": nil}, "redirect_unknown"},
		{url.Values{"redirect_uri": {apiclient.RedirectURI + "/more"}}, "redirect_unknown"},
		{url.Values{"redirect_uri": {"https://client.example:8443/callback"}}, "redirect_unknown"},
		{url.Values{"redirect_uri": {"http://127.0.0.1:1234/other"}}, "redirect_unknown"},
		{url.Values{"redirect_uri": {"http://127.0.0.1:1@other.example/cb"}}, "redirect_unknown"},
		{url.Values{"redirect_uri": {apiclient.RedirectURI, "https://other.example/"}}, "invalid_request"},
	} {
		ada.Refused(422, tc.want, http.MethodPost, "/consent", object{"query": client.Query(tc.changes), "decision": "allow"})
	}

	for _, tc := range []struct {
		changes        url.Values
		decision, want string
	}{
		{nil, "deny", "access_denied"},
		{url.Values{"code_challenge_method": {"plain"}}, "allow", "invalid_request"},
		{url.Values{"code_challenge_method": nil}, "allow", "invalid_request"},
		{url.Values{"code_challenge": nil}, "allow", "invalid_request"},
		{url.Values{"response_type": {"token"}}, "allow", "unsupported_response_type"},
		{url.Values{"resource": nil, "scope": {"openid offline_access"}}, "allow", ""},
	} {
		query := client.Query(tc.changes)
		back := ada.Consent(query, tc.decision)
		apptest.Equal(t, query, []any{back.Get("error"), back.Has("code"), back.Get("state")}, []any{tc.want, tc.want == "", "a b&c"})
		apptest.Equal(t, "the page knows beforehand", consentTo(ada, query)["fault"] != nil, tc.want != "" && tc.decision == "allow")
	}
	ada.With("Sec-Fetch-Site", "cross-site").Refused(403, "cross_origin", http.MethodPost, "/consent", object{"query": client.Query(nil), "decision": "allow"})
}

func TestAClientCanBeNamedByItsMetadataDocument(t *testing.T) {
	t.Parallel()
	var fetches atomic.Int32
	changes := map[string]object{
		"/client.json": {},
		"/either":      {"token_endpoint_auth_method": "private_key_jwt", "token_endpoint_auth_methods_supported": []string{"none", "private_key_jwt"}},
		"/borrowed":    {"client_id": "https://example.com/client.json"},
		"/secret":      {"token_endpoint_auth_method": "client_secret_basic"},
		"/unsafe":      {"redirect_uris": []string{"http://client.example/"}},
		"/huge":        {"client_name": strings.Repeat("x", 40_000)},
	}
	net := apptest.NewInternet(t)
	net.Move("inside.example.com", "127.0.0.1")
	net.Host("example.com").HandleFunc("/", func(w http.ResponseWriter, r *http.Request) {
		fetches.Add(1)
		if changes[r.URL.Path] == nil {
			http.Redirect(w, r, "/client.json", http.StatusFound)
			return
		}
		document := object{"client_id": "https://" + r.Host + r.URL.Path, "client_name": "ChatGPT", "redirect_uris": []string{apiclient.RedirectURI}}
		maps.Copy(document, changes[r.URL.Path])
		_ = json.NewEncoder(w).Encode(document)
	})
	app := apptest.Start(t, apptest.NoWorker, net.Connect)
	ada := app.SignedIn("ada")
	client := ada.OAuthClient("https://example.com/client.json")

	app.Visitor().Refused(401, "unauthenticated", http.MethodPost, "/consent/read", object{"query": client.Query(nil)})
	wantRefusal(t, "before any user has seen it", client.Refresh("x"), 401, "invalid_client")
	apptest.Equal(t, "fetches for a visitor", fetches.Load(), 0)

	apptest.Equal(t, "the consent", consentTo(ada, client.Query(nil)),
		object{"client_name": "ChatGPT", "client_host": "example.com", "redirect_host": "client.example", "redirect_is_local": false})
	connected := connectMCP(t, bySDK(t, ada, auth.AuthorizationCodeHandlerConfig{
		ClientIDMetadataDocumentConfig: &auth.ClientIDMetadataDocumentConfig{URL: client.ID},
	}), statelessRevision, nil)
	apptest.Equal(t, "it has tools", connected.tools()["call_tool"] != nil, true)
	apptest.Equal(t, "fetches so far", fetches.Load(), 1)
	app.Exec(`UPDATE oauth_clients SET fetched_at = fetched_at - interval '11 minutes'`)
	ada.Refused(422, "redirect_unknown", http.MethodPost, "/consent/read", object{"query": client.Query(url.Values{"redirect_uri": {"https://other.example/"}})})
	apptest.Equal(t, "fetches once it is stale", fetches.Load(), 2)
	ada.OAuthClient("https://example.com/either").Connect(ada)

	for id, why := range map[string]string{
		"https://example.com/borrowed":           "not its own address",
		"https://example.com/secret":             "method none",
		"https://example.com/unsafe":             "must be https",
		"https://example.com/huge":               "at most 32 KiB",
		"https://example.com/moved":              "status 302",
		"https://example.com/a/../client.json":   "plain path",
		"https://example.com":                    "plain path",
		"https://inside.example.com/client.json": "not on the public internet",
	} {
		response := ada.Refused(422, "client_document_invalid", http.MethodPost, "/consent/read", object{"query": ada.OAuthClient(id).Query(nil)})
		apptest.Contains(t, id, string(response.Body), why)
	}
}
