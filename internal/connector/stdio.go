package connector

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"sync"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/cleantext"
	"planchat/internal/config"
)

const (
	// exitGrace is how long a child has after its input ends, and again after SIGTERM.
	exitGrace = 2 * time.Second
	// writeTimeout is how long a child may leave its input unread.
	writeTimeout = time.Minute
	maxLogBytes  = 2000
)

// command is the route to a program that speaks on its standard input and output. Each session is one child.
//
// The SDK's own transport ends the session at a stray line of output, and can't tell whether a request was written.
type command struct {
	settings config.MCP
	env      []string
	hide     *hider
	log      *slog.Logger
	children sync.WaitGroup
}

func newCommand(settings config.MCP, secretEnv map[string]string, hide *hider, log *slog.Logger) *command {
	all := map[string]string{}
	maps.Copy(all, settings.Env)
	maps.Copy(all, secretEnv)
	env := []string{} // Nil would hand on our own.
	for name, value := range all {
		env = append(env, name+"="+value)
	}
	return &command{settings: settings, env: env, hide: hide, log: log}
}

func (c *command) transport(func(bool)) mcp.Transport { return c }

func (c *command) close() { c.children.Wait() }

// Connect starts a child.
func (c *command) Connect(context.Context) (mcp.Connection, error) {
	childIn, input, inErr := os.Pipe()
	output, childOut, outErr := os.Pipe()
	defer childIn.Close()
	defer childOut.Close()
	ch := &child{command: c, input: input, output: output, lines: bufio.NewScanner(output), writing: make(chan struct{}, 1), closed: make(chan struct{})}
	ch.lines.Buffer(nil, maxAnswerBytes)

	cmd := exec.Command(c.settings.Command, c.settings.Args...) //nolint:gosec,noctx // The operator names it, and watch ends it.
	cmd.Env, cmd.Dir, cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = c.env, c.settings.Dir, childIn, childOut, &ch.complaints, time.Second
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	endWithParent(cmd.SysProcAttr)
	err := errors.Join(inErr, outErr)
	if err == nil {
		started := make(chan error)
		c.children.Go(func() { ch.run(cmd, started) })
		err = <-started
	}
	if err != nil {
		return nil, fmt.Errorf("%w: %w", errNoStart, errors.Join(err, ch.Close()))
	}
	return ch, nil
}

// child is a running program, as an [mcp.Connection].
type child struct {
	*command
	input, output *os.File
	lines         *bufio.Scanner
	complaints    tail
	// writing is held while a message is written.
	writing   chan struct{}
	closed    chan struct{}
	closeOnce sync.Once
}

// run keeps its thread until the child is gone: the kernel takes that thread for the parent.
func (c *child) run(cmd *exec.Cmd, started chan<- error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	err := cmd.Start()
	if started <- err; err != nil {
		return
	}
	exited := make(chan struct{})
	go c.watch(cmd.Process.Pid, exited)
	err = cmd.Wait()
	close(exited)
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // For what it has left behind, if anything.
	if _, failed := errors.AsType[*exec.ExitError](err); failed {
		said := c.hide.Replace(cleantext.Clean(string(c.complaints)))
		c.log.Warn("A service's command ended", "error", err, "stderr", strings.ToValidUTF8(said[max(0, len(said)-maxLogBytes):], ""))
	}
}

// watch ends a child's whole group, ever more firmly, once its session is closed.
func (c *child) watch(group int, exited <-chan struct{}) {
	select {
	case <-c.closed:
	case <-exited:
	}
	for _, signal := range []syscall.Signal{syscall.SIGTERM, syscall.SIGKILL} {
		select {
		case <-time.After(exitGrace):
			_ = syscall.Kill(-group, signal) // It may just have gone.
		case <-exited:
			return
		}
	}
}

func (c *child) Read(context.Context) (jsonrpc.Message, error) {
	for c.lines.Scan() {
		// The message keeps parts of the line, and the scanner reuses its buffer.
		if message, err := jsonrpc.DecodeMessage([]byte(c.lines.Text())); err == nil {
			return message, nil
		}
		c.log.Debug("A service's command wrote a line that is not MCP", "line", cleantext.Prefix(c.hide.Replace(c.lines.Text()), maxLogBytes))
	}
	if errors.Is(c.lines.Err(), bufio.ErrTooLong) {
		return nil, errTooLarge
	}
	return nil, io.EOF
}

func (c *child) Write(ctx context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	select {
	case c.writing <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	tracked := deliveryOf(ctx)
	// A line that is begun must be finished, even for a caller who leaves: others share the pipe.
	done := make(chan error, 1)
	go func() {
		defer func() { <-c.writing }()
		_ = c.input.SetWriteDeadline(time.Now().Add(writeTimeout)) // If it is closed, the write says so.
		written, err := c.input.Write(append(line, '\n'))
		if written > 0 && tracked != nil {
			tracked.sent.Store(true)
		}
		if err != nil {
			err = errors.Join(err, c.Close())
		}
		done <- err
	}()
	select {
	case err := <-done:
		return err
	case <-ctx.Done():
		if tracked != nil {
			tracked.sent.Store(true)
		}
		return ctx.Err()
	}
}

// Close asks the child to exit, and does not wait for it.
func (c *child) Close() (err error) {
	c.closeOnce.Do(func() {
		close(c.closed)
		err = errors.Join(c.input.Close(), c.output.Close())
	})
	return err
}

func (*child) SessionID() string { return "" }

// tail keeps the end of what a child writes to its standard error: enough more than is logged that no secret is cut in two.
type tail []byte

func (t *tail) Write(p []byte) (int, error) {
	*t = append(*t, p...)
	*t = (*t)[max(0, len(*t)-16*maxLogBytes):]
	return len(p), nil
}
