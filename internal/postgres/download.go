package postgres

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"

	embeddedpostgres "github.com/fergusstrange/embedded-postgres"
)

const newestVersion = "18"

// releases pins a download for each major version, so that a cluster outlives the package that made it.
var releases = map[string]embeddedpostgres.PostgresVersion{
	"15": embeddedpostgres.V15,
	"16": embeddedpostgres.V16,
	"17": "17.12.0",
	"18": "18.7.0",
}

// download returns the folder of the pinned programs, which it fetches once for each user.
func download(ctx context.Context, version string) (string, error) {
	release, known := releases[cmp.Or(version, newestVersion)]
	if !known {
		return "", fmt.Errorf("the data directory was made by PostgreSQL %s: install that version", version)
	}
	cache, err := cacheDir()
	if err != nil {
		return "", fmt.Errorf("find a folder for PostgreSQL's programs: %w", err)
	}
	home := filepath.Join(cache, "postgresql-"+string(release))
	programs := filepath.Join(home, "bin")
	if _, err := os.Stat(programs); err == nil {
		return programs, nil
	}
	slog.InfoContext(ctx, "downloading PostgreSQL, since none that fits is installed", "version", release, "to", home)
	fetched := make(chan error, 1)
	go func() { fetched <- fetch(release, home) }() // The library takes no context.
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err = <-fetched:
	}
	// Another planchat may have been quicker.
	if _, missing := os.Stat(programs); missing != nil {
		return "", fmt.Errorf("download PostgreSQL %s (or install it, or set [database] url): %w", release, cmp.Or(err, missing))
	}
	return programs, nil
}

func cacheDir() (string, error) {
	if os.Geteuid() == 0 {
		return "/var/cache/planchat", nil // PostgreSQL's user can't enter root's home.
	}
	cache, err := os.UserCacheDir()
	return filepath.Join(cache, "planchat"), err
}

func fetch(release embeddedpostgres.PostgresVersion, home string) error {
	if err := os.MkdirAll(filepath.Dir(home), 0o755); err != nil { //nolint:gosec // PostgreSQL's user runs these programs.
		return err
	}
	scratch, err := os.MkdirTemp(filepath.Dir(home), "download-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch) //nolint:errcheck // Leftovers only take space.

	// The library downloads, checks and unpacks only as the first step of running a server its own way,
	// on TCP and never as root. A data path that can't exist ends it after that step.
	noData := filepath.Join(os.DevNull, "no-data")
	unpacked := filepath.Join(scratch, "programs")
	err = embeddedpostgres.NewDatabase(embeddedpostgres.DefaultConfig().
		Version(release).Port(0).Logger(io.Discard).
		CachePath(scratch).RuntimePath(filepath.Join(scratch, "runtime")).BinariesPath(unpacked).DataPath(noData)).Start()
	if err != nil && !strings.Contains(err.Error(), noData) {
		return err
	}
	return os.Rename(unpacked, home)
}
