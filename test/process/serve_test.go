package process

import (
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/datadir"
	"planchat/test/harness"
)

func TestANewcomerFollowsThePrintedLinkAndCtrlCLeavesNothingRunning(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t)
	server := site.Serve()
	link := server.Await(`(\S+/setup#token=\S+)\n`)
	contains(t, link, site.URL())
	ada := site.Client("")
	contains(t, string(ada.DoAtRoot(http.MethodGet, "/setup", nil).Body), `<script type="module"`)
	ada.Must(http.MethodPost, "/setup", apiclient.JSON{
		"token": apptest.TokenOf(link), "email": "ada@example.com", "name": "Ada", "password": "a long password",
	}, nil)
	harness.Converse(ada)
	key := readFile(t, site, "encryption.key")

	postgres, events := postgresPID(t, site), ada.Events()
	apptest.Equal(t, "the exit code", server.Stop(syscall.SIGINT), 0)
	events.WaitClosed()
	apptest.Equal[error](t, "a signal to PostgreSQL", syscall.Kill(postgres, 0), syscall.ESRCH)
	contains(t, readFile(t, site, "postgres.log"), "database system is shut down")
	if logged := server.Stderr(); strings.Contains(logged, "level=ERROR") {
		t.Errorf("errors were logged:\n%s", logged)
	}

	t.Log("the next start keeps the session and the key, and offers no second admin")
	server = site.Serve()
	harness.Converse(ada)
	apptest.Equal(t, "the encryption key", readFile(t, site, "encryption.key"), key)
	apptest.Equal(t, "a link is printed", strings.Contains(server.Stdout(), "/setup"), false)

	t.Log("a server whose PostgreSQL dies exits, for its supervisor to restart")
	send(t, postgresPID(t, site), syscall.SIGKILL)
	apptest.Equal(t, "the exit code", server.Wait(), 1)
	contains(t, server.Stderr(), "planchat: PostgreSQL ended")
}

func TestTwoServersRunSideBySideButShareNoPortOrDirectory(t *testing.T) {
	t.Parallel()
	one, other := harness.NewSite(t), harness.NewSite(t)
	one.Serve()

	other.Refuse(one.Address+" is already in use", "serve", "--listen", one.Address)
	untouched(t, other)
	one.Refuse("is in use by another planchat", "serve", "--listen", other.Address)
	one.Refuse("is in use by another planchat", "services")

	other.Serve()
	ada := one.User("ada@example.com")
	harness.Converse(ada)
	harness.Converse(other.User("ada@example.com"))
	ada.At(other.URL()).Refused(http.StatusUnauthorized, "unauthenticated", http.MethodGet, "/me", nil)
}

func TestABadConfigStopsTheStartBeforeAnythingIsCreated(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t, `web.name = "Ours"`, `server.log_levl = "debug"`)
	site.Refuse("config.toml, line 2: server.log_levl is an unknown key", "serve", "--listen", site.Address)
	site.Configure()
	site.Refuse("--listen: server.listen must be a host and a port", "serve", "--listen", "8080")
	untouched(t, site)
}

func untouched(t *testing.T, site *harness.Site) {
	t.Helper()
	if _, err := os.Stat(site.DataDir); !os.IsNotExist(err) {
		t.Errorf("the data directory was created (%v)", err)
	}
}

func contains(t *testing.T, text, part string) {
	t.Helper()
	if !strings.Contains(text, part) {
		t.Errorf("%q is missing from %q", part, text)
	}
}

func readFile(t *testing.T, site *harness.Site, name string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(site.DataDir, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func postgresPID(t *testing.T, site *harness.Site) int {
	t.Helper()
	pid, err := strconv.Atoi(strings.Fields(readFile(t, site, "postgres/postmaster.pid"))[0])
	if err != nil {
		t.Fatal(err)
	}
	return pid
}

func temporalAddress(site *harness.Site) string {
	return datadir.Dir(site.DataDir).Addresses().Temporal
}

func send(t *testing.T, pid int, signal syscall.Signal) {
	t.Helper()
	if err := syscall.Kill(pid, signal); err != nil {
		t.Fatal(err)
	}
}
