package postgres

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"syscall"
)

const (
	superuser  = "planchat"
	socketName = ".s.PGSQL.5432"
)

// plainPath matches folders that need no escaping in a URL, and leave room for the socket's name
// in the 103 bytes that macOS allows.
var plainPath = regexp.MustCompile(`^[\w/.-]{1,88}$`)

// URL returns the address of the cluster in dir, whether or not it runs. It is the same at every start.
func URL(dir string) (string, error) {
	host := dir
	if !plainPath.MatchString(dir) {
		var err error
		if host, err = shortcut(dir); err != nil {
			return "", fmt.Errorf("make a short path to PostgreSQL's socket: %w", err)
		}
	}
	return "postgres://" + superuser + "@/postgres?host=" + host + "&port=5432&sslmode=disable", nil
}

// shortcut returns a link to dir, in a folder that only this user can change.
func shortcut(dir string) (string, error) {
	// Not TMPDIR, which is long on macOS and differs between the processes that share a cluster.
	links := fmt.Sprintf("/tmp/planchat-%d", os.Geteuid())
	if err := os.Mkdir(links, 0o700); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	info, err := os.Lstat(links)
	if err != nil {
		return "", err
	}
	if !info.IsDir() || info.Mode().Perm() != 0o700 || ownerOf(info) != os.Geteuid() {
		return "", fmt.Errorf("%s is not a private folder of this user", links)
	}
	sum := sha256.Sum256([]byte(dir))
	link := filepath.Join(links, fmt.Sprintf("%x", sum[:12]))
	if err := os.Symlink(dir, link); err != nil && !errors.Is(err, fs.ErrExist) {
		return "", err
	}
	return link, nil
}

func socketIsOpen(ctx context.Context, clusterURL string) bool {
	parsed, err := url.Parse(clusterURL)
	if err != nil {
		return false
	}
	conn, err := new(net.Dialer).DialContext(ctx, "unix", filepath.Join(parsed.Query().Get("host"), socketName))
	if err != nil {
		return false
	}
	defer conn.Close()
	return true
}

func ownerOf(info fs.FileInfo) int { return int(info.Sys().(*syscall.Stat_t).Uid) }
