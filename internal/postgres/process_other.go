//go:build !linux

package postgres

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
)

// pathForChild returns dir if PostgreSQL's user can reach it.
func pathForChild(dir string, owner *syscall.Credential) (string, error) {
	for above := filepath.Dir(dir); owner != nil && above != "/"; above = filepath.Dir(above) {
		if info, err := os.Stat(above); err == nil && info.Mode().Perm()&0o001 == 0 {
			return "", fmt.Errorf("PostgreSQL does not run as root, and other users cannot enter %s: run planchat as another user, or run chmod o+x on that folder", above)
		}
	}
	return dir, nil
}

// endWithParent can do nothing here. The next start stops a server that was left behind.
func endWithParent(*syscall.SysProcAttr) {}
