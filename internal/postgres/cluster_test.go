package postgres_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"

	"planchat/internal/postgres"
)

func start(t *testing.T, dir string) *postgres.Cluster {
	t.Helper()
	cluster, err := postgres.Start(t.Context(), dir)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(cluster.Stop)
	return cluster
}

func query(t *testing.T, cluster *postgres.Cluster, sql string) (answer string) {
	t.Helper()
	conn, err := pgx.Connect(t.Context(), cluster.URL)
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close(t.Context())
	if err := conn.QueryRow(t.Context(), sql).Scan(&answer); err != nil {
		t.Fatal(err)
	}
	return answer
}

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
}

// The steps share a cluster, since creating one takes seconds.
func TestAClusterStartsWhateverTheLastRunLeftBehind(t *testing.T) {
	private := filepath.Join(t.TempDir(), `Ada's data, "new" & 100% `+strings.Repeat("long", 30))
	dir := filepath.Join(private, "postgres")
	write(t, filepath.Join(dir+".new", "PG_VERSION"), "half of a cluster")

	first := start(t, dir)
	if got := query(t, first, `SELECT lower('ÄÖÜ') || current_setting('listen_addresses')`); got != "äöü" {
		t.Errorf("got %q, want Unicode case and no TCP address", got)
	}
	if info, err := os.Stat(private); err != nil || info.Mode().Perm() != 0o700 {
		t.Errorf("the folder above is no longer private: %v, %v", info, err)
	}
	const identity = `SELECT system_identifier::text FROM pg_control_system()`
	want := query(t, first, identity)

	t.Log("a server that is still running is replaced")
	second := start(t, dir)
	<-first.Done()
	if got := query(t, second, identity); got != want || second.URL != first.URL {
		t.Errorf("got the cluster %s at %s, want %s at %s", got, second.URL, want, first.URL)
	}

	t.Log("a pid file that names another process is ignored")
	second.Stop()
	write(t, filepath.Join(dir, "postmaster.pid"), fmt.Sprintln(os.Getpid()))
	third := start(t, dir)
	if got := query(t, third, identity); got != want {
		t.Errorf("got the cluster %s, want %s", got, want)
	}

	t.Log("a server that can't start says why")
	third.Stop()
	if err := os.Remove(filepath.Join(dir, "pg_hba.conf")); err != nil {
		t.Fatal(err)
	}
	if _, err := postgres.Start(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "pg_hba.conf") {
		t.Errorf("got %v", err)
	}
}

func TestAClusterIsNeverOpenedByAnotherVersion(t *testing.T) {
	dir := t.TempDir()
	write(t, filepath.Join(dir, "PG_VERSION"), "99\n")
	if _, err := postgres.Start(t.Context(), dir); err == nil || !strings.Contains(err.Error(), "made by PostgreSQL 99") {
		t.Errorf("got %v", err)
	}
}
