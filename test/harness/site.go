package harness

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
)

// Site is one installation: a data directory, a config, a port and a scripted model, which all outlive its processes.
type Site struct {
	// DataDir is as awkward as real ones get: long, with spaces, and below a private folder.
	DataDir string
	// Address is where [Site.Serve] listens.
	Address string
	Model   *scripted.Model

	t                    testing.TB
	configPath, modelURL string
}

// NewSite prepares an installation and starts no planchat yet. The settings are as for [Site.Configure].
func NewSite(t testing.TB, settings ...string) *Site {
	t.Helper()
	private := t.TempDir()
	s := &Site{
		DataDir:    filepath.Join(private, "my data"+strings.Repeat(" and more", 12)),
		Address:    FreeAddress(t),
		Model:      scripted.New(scripted.Options{}),
		t:          t,
		configPath: filepath.Join(private, "config.toml"),
	}
	model := httptest.NewServer(s.Model)
	t.Cleanup(model.Close)
	s.modelURL = model.URL
	s.Configure(settings...)
	return s
}

// Configure rewrites the config. Each setting is a line of TOML with a dotted key, such as `temporal.address = "..."`.
func (s *Site) Configure(settings ...string) {
	s.t.Helper()
	text := strings.Join(settings, "\n") + fmt.Sprintf(`
		chat.titles = false
		providers = [{ name = "local", base_url = "%s/v1", models = [{ id = %q, tools = true, vision = true }] }]`, s.modelURL, scripted.DefaultModel)
	if err := os.WriteFile(s.configPath, []byte(text), 0o600); err != nil {
		s.t.Fatal(err)
	}
}

// URL is the server's root.
func (s *Site) URL() string { return "http://" + s.Address }

// Start starts a planchat command on this site.
func (s *Site) Start(args ...string) *Process {
	s.t.Helper()
	_, source, _, _ := runtime.Caller(0)
	program := filepath.Join(filepath.Dir(source), "..", "..", "bin", "planchat")
	if _, err := os.Stat(program); err != nil {
		s.t.Fatalf("run `make build` first: %v", err)
	}
	return Start(s.t, program, append(args, "--config", s.configPath, "--data-dir", s.DataDir)...)
}

// Serve starts the server and returns once it has printed its URL.
func (s *Site) Serve(flags ...string) *Process {
	s.t.Helper()
	server := s.Start(append([]string{"serve", "--listen", s.Address}, flags...)...)
	server.Await(`planchat is running at `)
	return server
}

// Run runs a command that must succeed, and returns its output.
func (s *Site) Run(args ...string) string {
	s.t.Helper()
	command := s.Start(args...)
	if code := command.Wait(); code != 0 {
		s.t.Fatalf("planchat %s ended with %d", strings.Join(args, " "), code)
	}
	return strings.TrimSuffix(command.Stdout(), "\n")
}

// Refuse runs a command that must fail with one line that holds the reason.
func (s *Site) Refuse(reason string, args ...string) {
	s.t.Helper()
	command := s.Start(args...)
	code, said := command.Wait(), command.Stderr()
	if code != 1 || command.Stdout() != "" || strings.Count(said, "\n") != 1 || !strings.Contains(said, reason) {
		s.t.Errorf("planchat %s ended with %d and %q, want 1 and one line with %q", strings.Join(args, " "), code, said, reason)
	}
}

// User creates an account on the command line and returns a client with its token.
func (s *Site) User(email string) *apiclient.Client {
	s.t.Helper()
	s.Run("user", "add", email)
	return s.Client(s.Run("token", "create", email))
}

// Client returns a client of the server, a visitor if the token is "".
// It keeps no connection between requests, since a killed server would leave it a dead one.
func (s *Site) Client(token string) *apiclient.Client {
	client := apiclient.New(s.t, s.URL(), token)
	client.HTTP.Transport = &http.Transport{DisableKeepAlives: true}
	return client
}

// Converse fails the test unless a new conversation gets its answer.
func Converse(user *apiclient.Client) {
	user.T.Helper()
	events, chat := user.Events(), user.NewChat()
	defer events.Close()
	events.WaitFinished(chat.Send("Hello").ReplyID)
	apptest.Equal(user.T, "the conversation", chat.Texts(), []string{"Hello", "You said: Hello"})
}
