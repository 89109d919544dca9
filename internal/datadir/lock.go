package datadir

import (
	"errors"
	"fmt"
	"os"
	"syscall"
)

// These are POSIX record locks: they end with their process however it ends, children don't
// inherit them, and others can ask who holds one without taking it.
const (
	serverLock   = "server.lock"
	postgresLock = "postgres.lock"
)

var errLocked = errors.New("another process holds the lock")

// Claim makes this process the directory's one server, until it calls release or ends.
func (d Dir) Claim() (release func(), err error) {
	release, err = d.lock(serverLock)
	if errors.Is(err, errLocked) {
		pid, _ := d.holder(serverLock)
		return nil, fmt.Errorf("the data directory %s is in use by another planchat (process %d): stop it, or choose another with --data-dir", d, pid)
	}
	return release, err
}

// HasServer reports whether another process has claimed the directory.
// The process that has claimed it must not ask: closing the file would drop its lock.
func (d Dir) HasServer() bool {
	_, found := d.holder(serverLock)
	return found
}

func (d Dir) holder(name string) (pid int, found bool) {
	file, err := os.Open(d.path(name))
	if err != nil {
		return 0, false
	}
	defer file.Close()
	lock := syscall.Flock_t{Type: syscall.F_WRLCK}
	err = syscall.FcntlFlock(file.Fd(), syscall.F_GETLK, &lock)
	return int(lock.Pid), err == nil && lock.Type != syscall.F_UNLCK
}

func (d Dir) lock(name string) (release func(), err error) {
	if err := os.MkdirAll(string(d), 0o700); err != nil {
		return nil, fmt.Errorf("create the data directory: %w", err)
	}
	file, err := os.OpenFile(d.path(name), os.O_CREATE|os.O_RDWR, 0o600)
	if err != nil {
		return nil, fmt.Errorf("use the data directory: %w", err)
	}
	release = func() { _ = file.Close() } // Nothing was written.
	if err := syscall.FcntlFlock(file.Fd(), syscall.F_SETLK, &syscall.Flock_t{Type: syscall.F_WRLCK}); err != nil {
		release()
		if errors.Is(err, syscall.EAGAIN) || errors.Is(err, syscall.EACCES) {
			return nil, errLocked
		}
		return nil, fmt.Errorf("lock the data directory %s: %w", d, err)
	}
	return release, nil
}
