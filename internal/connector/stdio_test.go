package connector

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/config"
	"planchat/internal/mcpmock"
	"planchat/internal/tool"
)

// TestMain lets this program be the command that the tests start.
func TestMain(m *testing.M) {
	switch args := os.Args[1:]; {
	case len(args) == 3 && args[0] == "serve":
		serveStdio(args[1], args[2])
	case len(args) == 1 && args[0] == "parent":
		tools, _ := newService(commandApp(mcpmock.NewRevision, "stubborn"), config.Secrets{}, "test").tools(context.Background())
		result, _ := find(tools, "pid").run(context.Background(), by(ada, `{}`))
		fmt.Println(result.Text)
		_, _ = io.Copy(io.Discard, os.Stdin)
		return
	default:
		m.Run()
		return
	}
	syscall.Exit(0) // The race detector's own exit takes a second.
}

func serveStdio(revision, manner string) {
	mock := mcpmock.New(mcpmock.Options{Revision: revision})
	add := func(name string, run func(context.Context, mcpmock.Request) string) {
		mock.Add(mcpmock.Tool{Name: name, Run: func(ctx context.Context, req mcpmock.Request) (*mcp.CallToolResult, error) {
			return mcpmock.Text("%s", run(ctx, req)), nil
		}})
	}
	add("pid", func(context.Context, mcpmock.Request) string { return strconv.Itoa(os.Getpid()) })
	add("env", func(context.Context, mcpmock.Request) string {
		return strings.Join(slices.Sorted(slices.Values(os.Environ())), " ")
	})
	add("crash", func(context.Context, mcpmock.Request) string { os.Exit(3); return "" })
	add("hang", func(ctx context.Context, req mcpmock.Request) string {
		req.Progress(ctx, 0, 0, "hanging")
		<-ctx.Done()
		return ""
	})
	mock.Add(askNamed)
	mock.SDK().AddReceivingMiddleware(func(next mcp.MethodHandler) mcp.MethodHandler {
		return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
			if method == "server/discover" && manner == "touchy" {
				os.Exit(1)
			}
			return next(ctx, method, req)
		}
	})
	fmt.Println("Listening on stdio")
	fmt.Println(`{"jsonrpc":"2.0","id":"x","method":"elicitation/create"}`)
	fmt.Println(`{"jsonrpc":"2.0","method":"notifications/progress","params":null}`)
	if manner == "stubborn" {
		signal.Ignore(syscall.SIGTERM, syscall.SIGPIPE)
		defer time.Sleep(time.Minute)
	}
	_ = mock.SDK().Run(context.Background(), &mcp.StdioTransport{})
}

func commandApp(revision, manner string) config.App {
	self, _ := os.Executable()
	return config.App{Name: "local", MCP: config.MCP{Command: self, Args: []string{"serve", revision, manner}}}
}

func pidOf(t *testing.T, s *service, call tool.Call) int {
	t.Helper()
	pid, err := strconv.Atoi(mustRun(t, s, "pid", call).Text)
	if err != nil {
		t.Fatal(err)
	}
	return pid
}

// gone counts a process that only waits to be reaped as gone.
func gone(pid int) bool {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/stat", pid))
	return syscall.Kill(pid, 0) != nil || strings.Contains(string(status), ") Z ")
}

func hang(ctx context.Context, t *testing.T, s *service, call tool.Call) <-chan outcome {
	hanging := make(chan tool.Progress, 1)
	call.Progress = func(progress tool.Progress) { hanging <- progress }
	done := start(ctx, toolOf(t, s, "hang"), call)
	receive(t, hanging)
	return done
}

func TestACommandGetsOnlyTheEnvironmentThatItIsGiven(t *testing.T) {
	t.Parallel()
	app := commandApp(mcpmock.NewRevision, "")
	bare := newService(app, config.Secrets{}, "test")
	t.Cleanup(bare.close)
	wantText(t, mustRun(t, bare, "env", by(ada, `{}`)), "")
	app.MCP.Env, app.MCP.Dir = map[string]string{"MODE": "test"}, t.TempDir()
	wantText(t, mustRun(t, open(t, app), "env", by(ada, `{}`)), "API_KEY=key-of-the-test MODE=test")
}

func TestACommandIsSharedAndStartedAgainWhenItDies(t *testing.T) {
	t.Parallel()
	s := open(t, commandApp(mcpmock.OldRevision, "touchy"))
	first := pidOf(t, s, by(ada, `{}`))
	if pidOf(t, s, by(ben, `{}`)) != first {
		t.Error("Ben got a process of his own")
	}
	_, err := toolOf(t, s, "crash").run(t.Context(), by(ada, `{}`))
	wantProblem(t, err, "service_interrupted", false)

	second, note := pidOf(t, s, by(ada, `{}`)), toolOf(t, s, "add_note")
	if err := syscall.Kill(second, syscall.SIGKILL); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the command is reaped", func() bool { return syscall.Kill(second, 0) != nil })
	wantText(t, receive(t, start(t.Context(), note, by(ada, `{"text":"a"}`))).Result, "added: a")
}

func TestACommandThatCannotStartSaysSo(t *testing.T) {
	_, err := open(t, config.App{Name: "local", MCP: config.MCP{Command: t.TempDir() + "/absent"}}).tools(t.Context())
	if wantProblem(t, err, "service_unreachable", false); !strings.Contains(err.Error(), "could not be started") {
		t.Errorf("got %v", err)
	}
}

func TestClosingEndsOpenCallsAndEvenAStubbornCommand(t *testing.T) {
	t.Parallel()
	s := open(t, commandApp(mcpmock.NewRevision, "stubborn"))
	pid, done := pidOf(t, s, by(ada, `{}`)), hang(t.Context(), t, s, by(ada, `{}`))
	s.close()
	if wantProblem(t, receive(t, done).err, "service_closed", false); !gone(pid) {
		t.Error("the command is still there")
	}
}

func TestACommandDiesWhenItsParentIsKilled(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("only Linux ends a child with its parent")
	}
	t.Parallel()
	parent := exec.CommandContext(t.Context(), commandApp("", "").MCP.Command, "parent")
	input, _ := parent.StdinPipe()
	defer input.Close()
	output, _ := parent.StdoutPipe()
	var pid int
	if err := parent.Start(); err != nil {
		t.Fatal(err)
	}
	if _, err := fmt.Fscan(bufio.NewReader(output), &pid); err != nil {
		t.Fatal(err)
	}
	_, _ = parent.Process.Kill(), parent.Wait()
	eventually(t, "the command dies", func() bool { return gone(pid) })
}

func TestAQuestionOfASharedCommandIsNeverPutInDoubt(t *testing.T) {
	for name, stopped := range map[string]bool{"beside another call": false, "after a call that was stopped": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			s := open(t, commandApp(mcpmock.OldRevision, ""))
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			bens := hang(ctx, t, s, named(ben, "ben", func() { t.Error("Ben was asked") }))
			if stopped {
				stop()
				receive(t, bens)
			}
			wantErrorResult(t, mustRun(t, s, askNamed.Name, named(ada, "ada", func() { t.Error("Ada was asked") })), "can be made again")
			wantEachAskedItsOwn(t, s)
		})
	}
}

func TestACommandKeepsItsProcessForTheOneUserWhomItAsks(t *testing.T) {
	t.Parallel()
	s := open(t, commandApp(mcpmock.OldRevision, ""))
	before := pidOf(t, s, by(ada, `{}`))
	wantText(t, mustRun(t, s, askNamed.Name, named(ada, "ada", func() {})), "ada was asked about ada")
	if pidOf(t, s, by(ben, `{}`)) == before || pidOf(t, s, by(ada, `{}`)) != before {
		t.Error("the process is not Ada's alone")
	}
}

func TestAnIsolatedCommandMakesRoomForTheNextUser(t *testing.T) {
	t.Parallel()
	app := commandApp(mcpmock.NewRevision, "")
	app.MCP.Isolated = true
	s := open(t, app)
	s.pool.limit = 1
	adas := pidOf(t, s, by(ada, `{}`))
	ctx, stop := context.WithCancel(t.Context())
	hang(ctx, t, s, by(ada, `{}`))
	bens := start(t.Context(), toolOf(t, s, "pid"), by(ben, `{}`))
	stop()
	if got := receive(t, bens); got.err != nil || got.Text == strconv.Itoa(adas) {
		t.Errorf("Ben got %+v, and Ada's process is %d", got, adas)
	}
	bensPID := pidOf(t, s, by(ben, `{}`))
	pidOf(t, s, by(ada, `{}`))
	eventually(t, "the earlier processes end", func() bool { return gone(adas) && gone(bensPID) })
}
