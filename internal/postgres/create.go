package postgres

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
)

// settings are added to postgresql.conf once, so an operator may change them there.
const settings = `
# Set by planchat. Whoever can open this folder can connect, and nobody else.
listen_addresses = ''
port = 5432
unix_socket_directories = '.'
max_connections = 300
jit = off
log_checkpoints = off
# Statements and row details can hold what users wrote.
log_min_error_statement = panic
log_error_verbosity = terse
`

// create builds the cluster beside dir and renames it, so that an interrupted start leaves no half of one.
func create(ctx context.Context, dir, programs string, owner *syscall.Credential) error {
	draft := dir + ".new"
	if err := os.MkdirAll(draft, 0o700); err != nil {
		return err
	}
	// An interrupted initdb may still be writing.
	old, err := claim(ctx, draft, "")
	if err != nil {
		return err
	}
	if err := errors.Join(os.RemoveAll(draft), old.Close(), os.Mkdir(draft, 0o700), handOver(draft, owner)); err != nil {
		return err
	}
	folder, err := claim(ctx, draft, "")
	if err != nil {
		return err
	}
	defer folder.Close()

	// Text sorts by bytes, which no update of the C library can change, while case follows Unicode.
	characters := "C.UTF-8"
	if runtime.GOOS == "darwin" {
		characters = "en_US.UTF-8"
	}
	var output bytes.Buffer
	initdb, err := launch(filepath.Join(programs, "initdb"), folder, owner, &output,
		"--username", superuser, "--auth", "trust", "--encoding", "UTF8", "--locale", "C", "--lc-ctype", characters)
	if err != nil {
		return err
	}
	select {
	case <-initdb.done:
	case <-ctx.Done():
		_ = syscall.Kill(-initdb.cmd.Process.Pid, syscall.SIGKILL) // With its children; it may have ended.
		<-initdb.done
		return ctx.Err()
	}
	if !initdb.cmd.ProcessState.Success() {
		return errors.New(gist(output.Bytes()))
	}
	if err := appendTo(filepath.Join(draft, "postgresql.conf"), settings); err != nil {
		return err
	}
	return os.Rename(draft, dir)
}

func appendTo(path, text string) error {
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	return errors.Join(err, file.Sync(), file.Close())
}
