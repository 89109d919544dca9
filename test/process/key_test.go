package process

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/mcpmock"
	"planchat/internal/oauthmock"
	"planchat/internal/secret"
	"planchat/test/harness"
)

func TestAnOAuthFlowOutlivesACrashAndANewKeyAndLogsNoSecret(t *testing.T) {
	t.Parallel()
	loopback := []string{`connector.allowed_ranges = ["127.0.0.1"]`, `connector.allow_http = true`, `server.log_level = "debug"`}
	site := harness.NewSite(t, loopback...)
	server, ada := site.Serve(), site.User("ada@example.com")
	routes := http.NewServeMux()
	outside := httptest.NewServer(routes)
	t.Cleanup(func() { _ = outside.Config.Close() })
	login := oauthmock.New(oauthmock.Options{Issuer: outside.URL, Resource: outside.URL + "/mcp"})
	login.Mount(routes)
	login.Guard(routes, mcpmock.New(mcpmock.Options{}))
	notes := ada.AddConnector("notes", outside.URL+"/mcp", "oauth")
	callback := ada.Navigate(ada.BeginConnecting(notes), url.Values{"account": {"ada"}})
	site.Refuse("stop every planchat server", "key", "rotate")
	server.Stop(syscall.SIGKILL)

	generated, _ := os.ReadFile(filepath.Join(site.DataDir, "encryption.key"))
	apptest.Contains(t, "the generated key's rotation", site.Run("key", "rotate"), "with the new key: 2.")
	newKey, file := secret.NewKey(), filepath.Join(t.TempDir(), "new.key")
	if err := os.WriteFile(file, []byte(newKey+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	apptest.Contains(t, "one to a given key", site.Run("key", "rotate", "--new-key-file", file), "with the new key: 2.")

	useKey := func(key string) {
		site.Configure(append(loopback, fmt.Sprintf("secrets.connector_encryption_key = %q", key))...)
	}
	useKey(string(generated))
	site.Refuse("--new-key-file", "key", "rotate")
	refused := site.Start("serve", "--listen", site.Address)
	apptest.Equal(t, "the exit code with the first key", refused.Wait(), 1)
	apptest.Contains(t, "what it says", refused.Stderr(), "connector_encryption_key is not the key")
	useKey(newKey)
	server = site.Serve()
	apptest.Equal(t, "the callback's failure", ada.Return(callback), "")
	login.ExpireTokens()
	apptest.Equal(t, "the connector", ada.Health(notes).Status, "ok")
	login.Forget()
	apptest.Equal(t, "once its grant is gone", ada.Health(notes).Status, "not_connected")
	if leak := regexp.MustCompile(`(code|access|refresh)-[A-Z2-7]{26}`).FindString(server.Stderr() + server.Stdout()); leak != "" {
		t.Errorf("the log holds %s", leak)
	}
}
