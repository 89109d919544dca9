package process

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/mcpmock"
	"planchat/internal/secret"
	"planchat/test/harness"
)

func TestTheKeyIsRotatedByACommandAndAWrongOneIsRefused(t *testing.T) {
	t.Parallel()
	loopback := []string{`connector.allowed_ranges = ["127.0.0.1"]`, `connector.allow_http = true`}
	site := harness.NewSite(t, loopback...)
	server, ada := site.Serve(), site.User("ada@example.com")
	notes := ada.AddConnector("notes", mcpmock.Start(t, mcpmock.Options{Token: "her-token"}).URL, "bearer", apiclient.JSON{"token": "her-token"})
	site.Refuse("stop every planchat server", "key", "rotate")
	server.Stop(syscall.SIGTERM)

	generated, _ := os.ReadFile(filepath.Join(site.DataDir, "encryption.key"))
	apptest.Contains(t, "the generated key's rotation", site.Run("key", "rotate"), "with the new key: 1.")
	newKey, file := secret.NewKey(), filepath.Join(t.TempDir(), "new.key")
	if err := os.WriteFile(file, []byte(newKey+"\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	apptest.Contains(t, "one to a given key", site.Run("key", "rotate", "--new-key-file", file), "with the new key: 1.")

	useKey := func(key string) {
		site.Configure(append(loopback, fmt.Sprintf("secrets.connector_encryption_key = %q", key))...)
	}
	useKey(string(generated))
	site.Refuse("--new-key-file", "key", "rotate")
	refused := site.Start("serve", "--listen", site.Address)
	apptest.Equal(t, "the exit code with the first key", refused.Wait(), 1)
	apptest.Contains(t, "what it says", refused.Stderr(), "connector_encryption_key is not the key")
	useKey(newKey)
	site.Serve()
	apptest.Equal(t, "the connector", ada.Health(notes).Status, "ok")
}
