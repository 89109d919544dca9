package provider_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/llm"
	"planchat/internal/provider"
	"planchat/internal/scripted"
)

func TestTheDefaultIsTheConfigsChoiceElseTheFirstModel(t *testing.T) {
	w := newWorld(t)
	want(t, "with no provider", codeOf(w.ask(w.ada, "")), provider.ErrNoModel.Code)
	w.wantModels(w.ada)
	w.share("ours", serve(t, "text-embedding-3-small", "z", "vendor/a:free").URL)
	w.wantModels(w.ada, "ours/z", "ours/vendor/a:free")
	for configured, expected := range map[string]string{"": "ours/z", "gone/x": "ours/z", "ours/vendor/a:free": "ours/vendor/a:free"} {
		w.restart(func(cfg *config.Config) { cfg.Chat.DefaultModel = configured })
		want(t, "the default for "+configured, must(w.Resolve(t.Context(), w.ada.ID, "")).Ref, expected)
	}
	for _, ref := range []string{"ours", "ours/", "ours/y", "ours/text-embedding-3-small", "/", "~ours/z", "ou\x00rs/z", "ours/\xff"} {
		want(t, fmt.Sprintf("%q", ref), codeOf(w.ask(w.ada, ref)), provider.ErrUnavailable.Code)
	}
}

func TestAConfiguredModelNeedsNoDatabaseAndCostsWhatItsPricesSay(t *testing.T) {
	up, cfg := serve(t, "gpt-4o"), config.Default()
	cfg.Secrets.ProviderKeys = map[string]string{"file": apiKey}
	cfg.Providers = []config.Provider{{Name: "file", BaseURL: up.URL, Models: []config.Model{
		{ID: "gpt-4o", Tools: new(false), InputPrice: new(2e6), OutputPrice: new(10e6)},
	}}}
	model := must(must(provider.NewRegistry(nil, cfg, nil, provider.Options{})).Resolve(t.Context(), uuid.New(), ""))
	want(t, "the guessed traits", fmt.Sprint(model.Vision, model.ContextWindow), "true 128000")

	usage := must(model.Stream(t.Context(), llm.Request{Messages: hello.Messages, Tools: []llm.Tool{{Name: "f"}}}, nil)).Usage
	want(t, "tokens in and out, and the cost", fmt.Sprint(usage.InputTokens, usage.OutputTokens, *usage.Cost), "2 3 34")
	want(t, "tools offered to a model that takes none", len(up.Requests()[0].Tools), 0)
}

func TestAConfiguredProviderWithoutModelsIsAskedForThem(t *testing.T) {
	w, up, ctx := newWorld(t), serve(t, "a", "b"), t.Context()
	w.share("file", up.URL)
	up.lists("<html>")
	w.restart(func(cfg *config.Config) {
		cfg.Providers, cfg.Secrets.ProviderKeys = []config.Provider{{Name: "file", BaseURL: up.URL}}, map[string]string{"file": apiKey}
	})
	w.wantModels(w.ada)
	want(t, "a named model while the list fails", codeOf(w.ask(w.ada, "file/a")), "no error")
	providers := must(w.List(ctx, w.admin))
	want(t, "why there is no list", providers[0].SyncError.Code, llm.CodeProvider)
	want(t, "why the stored one of that name is idle", providers[1].Inactive.Code, "provider_name_taken")

	up.lists("")
	must(w.Sync(ctx, w.admin, providers[0].ID))
	w.wantModels(w.ada, "file/a", "file/b")
	want(t, "a model that is not listed", codeOf(w.ask(w.ada, "file/c")), "model_unavailable")
	want(t, "changing it", codeOf(w.Update(ctx, w.admin, providers[0].ID, provider.Settings{})), "provider_read_only")
	want(t, "providers that a user sees", len(must(w.List(ctx, w.ada))), 0)
}

func TestASyncTakesWhatTheListSaysAndKeepsEveryEdit(t *testing.T) {
	w, up, ctx := newWorld(t), serve(t), t.Context()
	up.lists(`{"data":[{"id":"a","name":"A\u0000","context_length":100,"pricing":{"prompt":"0.000001"}},{"id":"a"},{"id":"b"},{"id":"c"},{"id":"d"}]}`)
	ours := w.share("ours", up.URL)
	edit := func(model string, change provider.EntryChange) provider.Entry {
		return must(w.UpdateEntry(ctx, w.admin, ours.ID, w.entry(ours, model).ID, change))
	}
	edit("a", provider.EntryChange{Facts: provider.Facts{ContextWindow: new(50)}})
	edit("a", provider.EntryChange{Facts: provider.Facts{Vision: new(true)}})
	edit("b", provider.EntryChange{Enabled: new(false)})
	edit("c", provider.EntryChange{Facts: provider.Facts{Name: new("See")}})
	byHand := must(w.AddEntry(ctx, w.admin, ours.ID, " mine ", provider.Facts{}))
	want(t, "adding a listed model", codeOf(w.AddEntry(ctx, w.admin, ours.ID, "a", provider.Facts{})), "model_exists")

	up.lists(`{"data":[{"id":"a","name":"A","context_length":200,"pricing":{"prompt":"0.000002"}},{"id":"b"},{"id":"new"}]}`)
	synced := must(w.Sync(ctx, w.admin, ours.ID))
	want(t, "all and enabled models", fmt.Sprint(synced.ModelCount, synced.EnabledCount), "4 2")
	w.wantModels(w.ada, "ours/mine", "ours/a")
	a := w.entry(ours, "a")
	want(t, "a's traits", fmt.Sprint(a.Name, a.ContextWindow, a.Vision, *a.InputPrice), "A50 true 2")
	a = edit("a", provider.EntryChange{Reset: true})
	want(t, "after a reset", fmt.Sprint(a.ContextWindow, a.Vision, a.Edited), "200 false false")

	up.lists("<html>")
	want(t, "a failed sync", codeOf(w.Sync(ctx, w.admin, ours.ID)), llm.CodeProvider)
	w.wantModels(w.ada, "ours/mine", "ours/a")

	up.lists(`{"data":[{"id":"c"}]}`)
	must(w.Sync(ctx, w.admin, ours.ID))
	want(t, "the name of a model that came back", w.entry(ours, "c").Name, "See")
	want(t, "removing a listed model", codeOf(0, w.DeleteEntry(ctx, w.admin, ours.ID, w.entry(ours, "c").ID)), "model_listed")
	want(t, "removing one added by hand", w.DeleteEntry(ctx, w.admin, ours.ID, byHand.ID), nil)
	w.wantModels(w.ada, "ours/c")
}

func TestHundredsOfModelsCanBeNarrowedToAFew(t *testing.T) {
	w, ctx := newWorld(t), t.Context()
	ours := w.share("ours", serve(t, strings.Fields(scripted.Count(400))...).URL)
	want(t, "enabled at first", ours.EnabledCount, 400)
	want(t, "switching all off", w.EnableEntries(ctx, w.admin, ours.ID, nil, false), nil)
	want(t, "switching none on", w.EnableEntries(ctx, w.admin, ours.ID, []uuid.UUID{}, true), nil)
	want(t, "switching two on", w.EnableEntries(ctx, w.admin, ours.ID, []uuid.UUID{w.entry(ours, "9").ID, w.entry(ours, "300").ID}, true), nil)
	w.wantModels(w.ada, "ours/9", "ours/300")
	want(t, "one that is off", codeOf(w.ask(w.ada, "ours/1")), "model_unavailable")
}
