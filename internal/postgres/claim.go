package postgres

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// claim opens and locks a cluster's folder. First it stops what a killed planchat has left running,
// which also ends that run's transactions and locks. url is "" for a cluster that was never started.
func claim(ctx context.Context, dir, url string) (*os.File, error) {
	folder, err := os.Open(dir)
	if err != nil {
		return nil, err
	}
	if err = lockWhenFree(ctx, folder); err == nil && url != "" {
		err = clearStaleFiles(ctx, dir, url)
	}
	if err != nil {
		return nil, errors.Join(err, folder.Close())
	}
	return folder, nil
}

func lockWhenFree(ctx context.Context, folder *os.File) error {
	deadline := time.After(stopPatience)
	for asked := false; ; {
		err := syscall.Flock(int(folder.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if !errors.Is(err, syscall.EWOULDBLOCK) {
			return err
		}
		if pid := serverPID(folder.Name()); pid > 0 && !asked {
			asked = true
			_ = syscall.Kill(pid, syscall.SIGINT) // It may be ending already.
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-deadline:
			return fmt.Errorf("processes of an earlier run still use %s", folder.Name())
		case <-time.After(pollInterval):
		}
	}
}

func serverPID(dir string) int {
	text, _ := os.ReadFile(filepath.Join(dir, "postmaster.pid")) // No file, no pid.
	first, _, _ := strings.Cut(string(text), "\n")
	pid, _ := strconv.Atoi(first)
	return pid
}

// clearStaleFiles removes the pid files of a server that died. PostgreSQL would refuse to start
// if another process had since been given that pid, as is usual in containers.
func clearStaleFiles(ctx context.Context, dir, url string) error {
	if socketIsOpen(ctx, url) {
		return fmt.Errorf("a PostgreSQL that planchat did not start (process %d) runs in %s", serverPID(dir), dir)
	}
	for _, name := range []string{"postmaster.pid", socketName + ".lock"} {
		if err := os.Remove(filepath.Join(dir, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	return nil
}
