// Package harness runs bin/planchat and other programs as real processes, for tests that signal and kill them.
//
// Everything that it starts ends with the test, and a failed test shows what each process wrote.
package harness

import (
	"bytes"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
)

// Process is a running or ended program.
type Process struct {
	t              testing.TB
	cmd            *exec.Cmd
	stdout, stderr buffer
	done           chan struct{}
}

// Start runs a program in a process group of its own, as a shell would.
func Start(t testing.TB, program string, args ...string) *Process {
	t.Helper()
	p := &Process{t: t, cmd: exec.Command(program, args...), done: make(chan struct{})} //nolint:noctx // The cleanup ends it gently.
	p.cmd.Env = slices.DeleteFunc(os.Environ(), func(entry string) bool {
		return strings.HasPrefix(entry, "CONFIG_") || strings.HasPrefix(entry, "DEV_ONLY_")
	})
	p.cmd.Stdout, p.cmd.Stderr = &p.stdout, &p.stderr
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if err := p.cmd.Start(); err != nil {
		t.Fatalf("start %s: %v", program, err)
	}
	go func() {
		_ = p.cmd.Wait() // The exit code is read from ProcessState.
		close(p.done)
	}()
	t.Cleanup(p.cleanUp)
	return p
}

func (p *Process) cleanUp() {
	_ = p.cmd.Process.Signal(syscall.SIGTERM) // It may have ended.
	select {
	case <-p.done:
	case <-time.After(apiclient.Patience):
		p.t.Errorf("%s ignored SIGTERM", p.cmd)
		_ = p.cmd.Process.Signal(syscall.SIGQUIT) // Go programs then say where they hang.
		<-p.done
	}
	if p.t.Failed() {
		p.t.Logf("%s wrote:\n%s%s", p.cmd, p.Stdout(), p.Stderr())
	}
}

// Stdout returns the standard output so far.
func (p *Process) Stdout() string { return p.stdout.String() }

// Stderr returns the standard error so far.
func (p *Process) Stderr() string { return p.stderr.String() }

// Await waits for the standard output to match a pattern, and returns the pattern's last group.
func (p *Process) Await(pattern string) string {
	p.t.Helper()
	var match []string
	expression := regexp.MustCompile(pattern)
	apptest.Eventually(p.t, "the output matches "+pattern, func() bool {
		ended := p.ended()
		if match = expression.FindStringSubmatch(p.Stdout()); match == nil && ended {
			p.t.Fatalf("the process ended without writing %s", pattern)
		}
		return match != nil
	})
	return match[len(match)-1]
}

// Stop signals the whole process group, as Ctrl-C does, and returns the exit code.
func (p *Process) Stop(signal syscall.Signal) int {
	p.t.Helper()
	if err := syscall.Kill(-p.cmd.Process.Pid, signal); err != nil {
		p.t.Fatalf("signal %s: %v", p.cmd, err)
	}
	return p.Wait()
}

// Wait waits for the process to end and returns its exit code, which is -1 after a fatal signal.
func (p *Process) Wait() int {
	p.t.Helper()
	apptest.Await(p.t, "the end of "+p.cmd.String(), p.done)
	return p.cmd.ProcessState.ExitCode()
}

func (p *Process) ended() bool {
	select {
	case <-p.done:
		return true
	default:
		return false
	}
}

// buffer is written by a process's copier while a test reads it.
type buffer struct {
	mu    sync.Mutex
	bytes bytes.Buffer
}

func (b *buffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.bytes.Write(p)
}

func (b *buffer) String() string {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.bytes.String()
}
