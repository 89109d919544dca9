package connector

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/problem"
	"planchat/internal/tool"
)

const token = "token-of-the-test"

var ada, ben = uuid.New(), uuid.New()

func appAt(url string) config.App {
	return config.App{Name: "desk", MCP: config.MCP{URL: url, Auth: config.AuthBearer}}
}

func open(t *testing.T, app config.App) *service {
	s := newService(app, config.Secrets{
		AppTokens: map[string]string{app.Name: token},
		AppEnv:    map[string]map[string]string{app.Name: {"API_KEY": "key-of-the-test"}},
	}, "test")
	t.Cleanup(s.close)
	return s
}

func toolOf(t *testing.T, s *service, name string) *remoteTool {
	t.Helper()
	tools, err := s.tools(t.Context())
	if err != nil || find(tools, name) == nil {
		t.Fatalf("no tool %s: %v", name, err)
	}
	return find(tools, name)
}

func by(user uuid.UUID, arguments string) tool.Call {
	return tool.Call{Caller: tool.Caller{UserID: user}, Arguments: json.RawMessage(arguments)}
}

func mustRun(t *testing.T, s *service, name string, call tool.Call) tool.Result {
	t.Helper()
	result, err := toolOf(t, s, name).run(t.Context(), call)
	if err != nil {
		t.Fatalf("%s: %v", name, err)
	}
	return result
}

func wantText(t *testing.T, result tool.Result, want string) {
	t.Helper()
	if result.Text != want || result.IsError || result.Wait != nil {
		t.Errorf("got %.300q (error %t, wait %v), want %.300q", result.Text, result.IsError, result.Wait, want)
	}
}

func wantErrorResult(t *testing.T, result tool.Result, part string) {
	t.Helper()
	if !result.IsError || !strings.Contains(result.Text, part) {
		t.Errorf("got %+v, want an error that says %q", result, part)
	}
}

func wantProblem(t *testing.T, err error, code string, notSent bool) {
	t.Helper()
	found, _ := problem.As(err)
	if found == nil || found.Code != code || errors.Is(err, tool.ErrNotSent) != notSent || strings.Contains(err.Error(), token) {
		t.Errorf("got %#v (%v, not sent: %t), want %s, not sent: %t", found, err, errors.Is(err, tool.ErrNotSent), code, notSent)
	}
}

type outcome struct {
	tool.Result
	err error
}

func start(ctx context.Context, remote *remoteTool, call tool.Call) <-chan outcome {
	done := make(chan outcome, 1)
	go func() {
		result, err := remote.run(ctx, call)
		done <- outcome{result, err}
	}()
	return done
}

func receive[T any](t *testing.T, from <-chan T) (value T) {
	t.Helper()
	select {
	case value = <-from:
	case <-time.After(time.Minute):
		t.Fatal("nothing came")
	}
	return value
}

// eventually is for what happens in another process, or after a notification, and sends no signal.
func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("never happened:", what)
		}
	}
}
