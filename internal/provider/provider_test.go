package provider_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"strings"
	"testing"

	"planchat/internal/config"
	"planchat/internal/llm"
	"planchat/internal/netguard"
	"planchat/internal/provider"
	"planchat/internal/scripted"
	"planchat/internal/secret"
)

func TestSecretsAreStoredEncryptedShownMaskedAndKeptByTheirMask(t *testing.T) {
	w, up, ctx := newWorld(t), serve(t), t.Context()
	saved := must(w.Create(ctx, w.admin, provider.Settings{
		Name: new(" Our  model "), BaseURL: &up.URL, APIKey: new(" Bearer " + apiKey + "\n"), Headers: map[string]string{"x-team ": " team-secret"},
	}, true))
	want(t, "what is shown", fmt.Sprint(saved.APIKey, saved.Headers), "••••••••ghijmap[X-Team:••••••••]")

	var row string
	if err := w.db.QueryRow(ctx, `SELECT p::text || encode(credentials, 'escape') FROM providers p`).Scan(&row); err != nil {
		t.Fatal(err)
	}
	if strings.Contains(row, apiKey) || strings.Contains(row, "team-secret") {
		t.Errorf("the row holds a secret: %s", row)
	}

	must(w.Update(ctx, w.admin, saved.ID, provider.Settings{BaseURL: &saved.BaseURL, APIKey: &saved.APIKey, Headers: saved.Headers}))
	must(w.Update(ctx, w.admin, saved.ID, provider.Settings{}))
	want(t, "half a mask", codeOf(w.Update(ctx, w.admin, saved.ID, provider.Settings{APIKey: new(saved.APIKey + "x")})), "api_key_invalid")
	must(w.ask(w.ada, "Our model/scripted"))
	want(t, "the header", up.Requests()[0].Header.Get("X-Team"), "team-secret")

	cleared := must(w.Update(ctx, w.admin, saved.ID, provider.Settings{APIKey: new(""), Headers: map[string]string{}}))
	want(t, "after clearing", fmt.Sprintf("%q %v %s", cleared.APIKey, cleared.Headers, cleared.SyncError.Code), `"" map[] provider_auth`)
}

func TestASavedKeyIsNeverSentToAnotherHost(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other host was called") }))
	defer other.Close()
	url := serve(t).URL
	w.restart(func(cfg *config.Config) {
		cfg.Providers, cfg.Secrets.ProviderKeys = []config.Provider{{Name: "file", BaseURL: url}}, map[string]string{"file": apiKey}
	})
	saved := w.share("ours", url)
	withHeader := must(w.Create(ctx, w.admin, provider.Settings{BaseURL: &url, Headers: map[string]string{"X-Key": "secret"}}, true))
	for _, p := range must(w.List(ctx, w.admin)) {
		for _, settings := range []provider.Settings{{BaseURL: &other.URL}, {BaseURL: &other.URL, APIKey: &p.APIKey, Headers: p.Headers}} {
			want(t, "testing "+p.Name, codeOf(w.Test(ctx, w.admin, &p.ID, settings, "")), "key_needed_again")
		}
	}
	want(t, "saving", codeOf(w.Update(ctx, w.admin, saved.ID, provider.Settings{BaseURL: &other.URL})), "key_needed_again")
	want(t, "saving with a new key alone", codeOf(w.Update(ctx, w.admin, withHeader.ID, provider.Settings{BaseURL: &other.URL, APIKey: new("k")})), "key_needed_again")

	moved := must(w.Update(ctx, w.admin, saved.ID, provider.Settings{BaseURL: &serve(t, "new").URL, APIKey: new(apiKey)}))
	want(t, "the moved provider's model", w.entry(moved, "new").Ref, "ours/new")
}

func TestTheServerDoesNotStartWithTheWrongEncryptionKey(t *testing.T) {
	w, ctx, url := newWorld(t), t.Context(), serve(t).URL
	check := func(box *secret.Box) string {
		return fmt.Sprint(secret.Check(ctx, w.db, box))
	}
	want(t, "with nothing stored", check(nil), "<nil>")
	w.share("ours", url)
	want(t, "with the key", check(w.box), "<nil>")
	want(t, "with no key", strings.Contains(check(nil), "is not set"), true)
	want(t, "with another key", strings.Contains(check(must(secret.NewBox(secret.NewKey()))), "is not the key"), true)

	w.box = nil
	w.restart(func(*config.Config) {})
	want(t, "saving a key without one", codeOf(w.Create(ctx, w.admin, provider.Settings{BaseURL: &url, APIKey: new(apiKey)}, true)), "no_encryption_key")
	want(t, "saving no key", codeOf(w.Create(ctx, w.admin, provider.Settings{BaseURL: &url}, true)), "no error")
}

// publish makes a model reachable through the guard at https://example.com, and inside.example.com a private host.
func (w *world) publish(model *scripted.Model) {
	server := httptest.NewTLSServer(model)
	w.t.Cleanup(server.Close)
	w.options.Guard = netguard.New(netguard.Options{
		TLS: server.Client().Transport.(*http.Transport).TLSClientConfig,
		Resolve: func(_ context.Context, _, host string) ([]netip.Addr, error) {
			return []netip.Addr{netip.MustParseAddr(map[bool]string{true: "93.184.215.14", false: "10.0.0.1"}[host == "example.com"])}, nil
		},
		Dial: func(ctx context.Context, network, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, network, server.Listener.Addr().String())
		},
	})
	w.restart(func(*config.Config) {})
}

func TestAProviderIsGuardedWhileItsOwnerIsNoAdmin(t *testing.T) {
	w, local, ctx := newWorld(t), serve(t), t.Context()
	w.publish(scripted.New(scripted.Options{}))
	for url, code := range map[string]string{local.URL: "address_not_public", "http://example.com": "https_required"} {
		want(t, "saving "+url, codeOf(w.Create(ctx, w.ada, provider.Settings{BaseURL: &url}, false)), code)
		want(t, "testing "+url, codeOf(w.Test(ctx, w.ada, nil, provider.Settings{BaseURL: &url}, "")), code)
	}
	want(t, "a name that points inside", codeOf(w.Test(ctx, w.ada, nil, provider.Settings{BaseURL: new("inside.example.com")}, "")), llm.CodeUnreachable)
	must(w.Create(ctx, w.ada, provider.Settings{Name: new("mine"), BaseURL: new("example.com/v1")}, false))
	want(t, "a public provider's answer", must(w.ask(w.ada, "~mine/scripted")).Text, "You said: Hello")

	must(w.Create(ctx, w.admin, provider.Settings{Name: new("local"), BaseURL: &local.URL, APIKey: new(apiKey)}, false))
	must(w.ask(w.admin, "~local/scripted"))
	must(w.db.Exec(ctx, `UPDATE users SET admin = false`))
	want(t, "after the owner's demotion", codeOf(w.ask(w.admin, "~local/scripted")), netguard.ErrNotPublic.Message)
	want(t, "requests to the private address", len(local.Requests()), 1)
}

func TestAPersonalProviderIsItsOwnersAloneAndTakesNoOnesName(t *testing.T) {
	w, shared, personal, ctx := newWorld(t), serve(t), scripted.New(scripted.Options{}), t.Context()
	w.publish(personal)
	settings := provider.Settings{Name: new("main"), BaseURL: new("example.com")}
	mine, ours := must(w.Create(ctx, w.ada, settings, false)), w.share("main", shared.URL)
	w.wantModels(w.ada, "main/scripted", "~main/scripted")
	w.wantModels(w.admin, "main/scripted")
	must(w.ask(w.ada, "main/scripted"))
	want(t, "requests to the shared and the personal one", fmt.Sprint(len(shared.Requests()), len(personal.Requests())), "1 0")

	want(t, "an admin using it", codeOf(w.ask(w.admin, "~main/scripted")), "model_unavailable")
	want(t, "an admin reading it", codeOf(w.Get(ctx, w.admin, mine.ID)), "not_found")
	want(t, "a user reading a shared one", codeOf(w.Get(ctx, w.ada, ours.ID)), "not_found")
	want(t, "a user testing a shared one", codeOf(w.Test(ctx, w.ada, &ours.ID, provider.Settings{}, "")), "not_found")
	want(t, "a user editing a shared model", codeOf(w.UpdateEntry(ctx, w.ada, mine.ID, w.entry(ours, "scripted").ID, provider.EntryChange{})), "not_found")
	want(t, "a user sharing one", codeOf(w.Create(ctx, w.ada, settings, true)), "admins_only")

	w.restart(func(cfg *config.Config) { cfg.Models.PersonalProviders = false })
	w.wantModels(w.ada, "main/scripted")
	want(t, "using it when forbidden", codeOf(w.ask(w.ada, "~main/scripted")), "model_unavailable")
	want(t, "adding one when forbidden", codeOf(w.Create(ctx, w.ada, settings, false)), "personal_providers_off")
	want(t, "testing one when forbidden", codeOf(w.Test(ctx, w.ada, nil, settings, "")), "personal_providers_off")
	want(t, "syncing it when forbidden", codeOf(w.Sync(ctx, w.ada, mine.ID)), "personal_providers_off")
	want(t, "why it is idle", must(w.Get(ctx, w.ada, mine.ID)).Inactive.Code, "personal_providers_off")
	want(t, "removing it when forbidden", w.Delete(ctx, w.ada, mine.ID), nil)
}

func TestBadSettingsAreRefusedByName(t *testing.T) {
	w, url := newWorld(t), serve(t).URL
	w.restart(func(cfg *config.Config) { cfg.Providers = []config.Provider{{Name: "file", BaseURL: url}} })
	w.share("ours", url)
	for code, cases := range map[string][]provider.Settings{
		"provider_name_taken":   {{Name: new("OURS")}, {Name: new("File")}},
		"provider_name_invalid": {{Name: new("a/b")}, {Name: new("~a")}, {Name: new(strings.Repeat("x", 61))}},
		"preset_unknown":        {{Preset: new("other")}},
		"api_key_invalid":       {{APIKey: new("a\nb")}, {APIKey: new("sk-…abcd")}},
		"header_invalid": {
			{Headers: map[string]string{"host": "x"}}, {Headers: map[string]string{"a b": "x"}},
			{Headers: map[string]string{"A": "x\r\nB: y"}}, {Headers: map[string]string{"A": "x", "a": "y"}},
		},
	} {
		for i, settings := range cases {
			settings.BaseURL = &url
			want(t, fmt.Sprint("case ", i), codeOf(w.Create(t.Context(), w.admin, settings, true)), code)
		}
	}
}

func TestAConnectionCanBeTestedBeforeItIsSaved(t *testing.T) {
	w, up, ctx := newWorld(t), serve(t, "a", "b"), t.Context()
	good := provider.Settings{BaseURL: &up.URL, APIKey: new(apiKey)}
	want(t, "models found", must(w.Test(ctx, w.admin, nil, good, "")), 2)
	want(t, "asking a model", codeOf(w.Test(ctx, w.admin, nil, good, "a")), "no error")
	want(t, "asking an unknown one", codeOf(w.Test(ctx, w.admin, nil, good, "c")), llm.CodeProvider)
	_, err := w.Test(ctx, w.admin, nil, provider.Settings{BaseURL: &up.URL, APIKey: new("sk-mistyped")}, "")
	want(t, "a wrong key", err.Error(), "The provider did not accept the API key: This key is unknown: [hidden]")
	want(t, "providers saved", len(must(w.List(ctx, w.admin))), 0)
}

func TestEachPresetSpeaksItsProvidersDialect(t *testing.T) {
	w := newWorld(t)
	for preset, expected := range map[string]string{
		"openai":     "/v1/models Authorization, /v1/chat/completions Authorization max_completion_tokens",
		"openrouter": "/api/v1/key Authorization, /api/v1/models Authorization, /api/v1/chat/completions Authorization max_tokens",
		"anthropic":  "/v1/models?limit=1000 X-Api-Key Anthropic-Version, /v1/chat/completions Authorization max_tokens",
		"gemini":     "/v1beta/openai/models Authorization, /v1beta/openai/chat/completions Authorization max_tokens",
		"azure":      "/openai/v1/models Api-Key, /openai/v1/chat/completions Api-Key max_completion_tokens",
		"ollama":     "/v1/models Authorization, /v1/chat/completions Authorization max_tokens",
	} {
		var seen []string
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			line := r.URL.String()
			for _, name := range []string{"Authorization", "Api-Key", "X-Api-Key", "Anthropic-Version"} {
				if r.Header.Get(name) != "" {
					line += " " + name
				}
			}
			seen = append(seen, strings.TrimSpace(line+" "+string(regexp.MustCompile(`max_\w+`).Find(must(io.ReadAll(r.Body))))))
			fmt.Fprint(w, `{"data":[],"choices":[{"message":{"content":"OK"}}]}`)
		}))
		for _, model := range []string{"", "m"} {
			must(w.Test(t.Context(), w.admin, nil, provider.Settings{Preset: &preset, BaseURL: &server.URL, APIKey: new(apiKey)}, model))
		}
		server.Close()
		want(t, preset, strings.Join(seen, ", "), expected)
	}
}
