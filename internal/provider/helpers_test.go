package provider_test

import (
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/google/uuid"

	"planchat/internal/apptest/testdb"
	"planchat/internal/config"
	"planchat/internal/database"
	"planchat/internal/llm"
	"planchat/internal/problem"
	"planchat/internal/provider"
	"planchat/internal/scripted"
	"planchat/internal/secret"
)

const apiKey = "sk-0123456789abcdefghij"

var hello = llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Text: "Hello"}}}

// world is a registry on a database with an admin and a user.
type world struct {
	*provider.Registry
	t          *testing.T
	db         *database.DB
	box        *secret.Box
	options    provider.Options
	admin, ada provider.Actor
}

func newWorld(t *testing.T) *world {
	t.Parallel()
	w := &world{t: t, db: testdb.New(t), box: must(secret.NewBox(secret.NewKey())), options: provider.Options{RetryDelay: time.Millisecond}}
	w.admin, w.ada = w.user(true), w.user(false)
	w.restart(func(*config.Config) {})
	return w
}

func (w *world) restart(edit func(*config.Config)) {
	cfg := config.Default()
	edit(&cfg)
	w.Registry = must(provider.NewRegistry(w.db, cfg, w.box, w.options))
	w.t.Cleanup(w.Close)
}

func (w *world) user(admin bool) provider.Actor {
	id := uuid.New()
	must(w.db.Exec(w.t.Context(), `INSERT INTO users (id, email, name, admin) VALUES ($1, $2, '', $3)`, id, id.String()+"@example.com", admin))
	return provider.Actor{ID: id, Admin: admin}
}

func (w *world) share(name, baseURL string) provider.Provider {
	return must(w.Create(w.t.Context(), w.admin, provider.Settings{Name: &name, BaseURL: &baseURL, APIKey: new(apiKey)}, true))
}

func (w *world) ask(as provider.Actor, ref string) (llm.Response, error) {
	model, err := w.Resolve(w.t.Context(), as.ID, ref)
	if err != nil {
		return llm.Response{}, err
	}
	return model.Stream(w.t.Context(), hello, nil)
}

// wantModels checks the user's picker, and that the first ref is their default.
func (w *world) wantModels(as provider.Actor, want ...string) {
	w.t.Helper()
	models, defaultRef, err := w.Models(w.t.Context(), as.ID)
	var refs []string
	for _, model := range models {
		refs = append(refs, model.Ref)
	}
	if err != nil || !slices.Equal(refs, want) || (len(want) > 0 && defaultRef != want[0]) {
		w.t.Errorf("models = %v with the default %q, %v, want %v", refs, defaultRef, err, want)
	}
}

func (w *world) entry(of provider.Provider, modelID string) provider.Entry {
	entries := must(w.Entries(w.t.Context(), w.admin, of.ID))
	return entries[slices.IndexFunc(entries, func(entry provider.Entry) bool { return entry.ModelID == modelID })]
}

// upstream is a provider that wants apiKey, and whose list of models the test can replace.
type upstream struct {
	*scripted.Model
	URL string

	mu   sync.Mutex // guards list
	list string
}

func serve(t *testing.T, models ...string) *upstream {
	u := &upstream{Model: scripted.New(scripted.Options{APIKey: apiKey, Models: models})}
	server := httptest.NewServer(u)
	t.Cleanup(server.Close)
	u.URL = server.URL + "/v1"
	return u
}

func (u *upstream) lists(body string) {
	u.mu.Lock()
	defer u.mu.Unlock()
	u.list = body
}

func (u *upstream) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	u.mu.Lock()
	list := u.list
	u.mu.Unlock()
	if list != "" && r.Method == http.MethodGet {
		_, _ = w.Write([]byte(list))
		return
	}
	u.Model.ServeHTTP(w, r)
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// codeOf takes a call's results, and returns the code of its problem.
func codeOf[T any](_ T, err error) string {
	if known, ok := problem.As(err); ok {
		return known.Code
	}
	if err != nil {
		return err.Error()
	}
	return "no error"
}

func want[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}
