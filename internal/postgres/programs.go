package postgres

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"syscall"
)

const oldestVersion = 15

// installations are where packages put the server's programs, which is seldom on the PATH.
var installations = []string{
	"/usr/lib/postgresql/*/bin",
	"/usr/pgsql-*/bin",
	"/usr/libexec/postgresql*",
	"/usr/local/pgsql/bin",
	"/opt/homebrew/opt/postgresql*/bin",
	"/usr/local/opt/postgresql*/bin",
	"/Applications/Postgres.app/Contents/Versions/*/bin",
}

// findPrograms returns a folder with initdb and postgres of the given major version,
// or of the newest if version is "". Where none is installed, it downloads them.
func findPrograms(ctx context.Context, version string, owner *syscall.Credential) (string, error) {
	folders := filepath.SplitList(os.Getenv("PATH"))
	for _, pattern := range installations {
		matches, _ := filepath.Glob(pattern) // The patterns are valid.
		folders = append(folders, matches...)
	}
	best, newest := "", oldestVersion-1
	for _, folder := range slices.Compact(folders) {
		found := versionIn(ctx, folder, owner)
		if found > newest && (version == "" || version == strconv.Itoa(found)) {
			best, newest = folder, found
		}
	}
	if best != "" || ctx.Err() != nil {
		return best, ctx.Err()
	}
	return download(ctx, version)
}

var majorVersion = regexp.MustCompile(`\(PostgreSQL\) (\d+)`)

// versionIn returns the major version of the server in a folder, or 0 if the owner can run none there.
func versionIn(ctx context.Context, folder string, owner *syscall.Credential) int {
	if _, err := os.Stat(filepath.Join(folder, "initdb")); err != nil || !filepath.IsAbs(folder) { //nolint:gosec // The operator's PATH.
		return 0
	}
	cmd := exec.CommandContext(ctx, filepath.Join(folder, "postgres"), "--version") //nolint:gosec // The operator's PATH.
	cmd.Dir = "/"
	cmd.SysProcAttr = &syscall.SysProcAttr{Credential: owner}
	output, _ := cmd.Output() // A failure prints no version.
	match := majorVersion.FindSubmatch(output)
	if match == nil {
		return 0
	}
	version, _ := strconv.Atoi(string(match[1]))
	return version
}
