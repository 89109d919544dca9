package connector

import (
	"bytes"
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/mcpmock"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

func TestToolsWorkInEveryRevision(t *testing.T) {
	for _, revision := range mcpmock.Revisions {
		for name, plain := range map[string]bool{"streams": false, "JSON": true} {
			t.Run(revision+" "+name, func(t *testing.T) {
				t.Parallel()
				mock := mcpmock.Start(t, mcpmock.Options{Revision: revision, Token: token, JSON: plain})
				s := open(t, appAt(mock.URL))

				const exact = `{"text":"hi","id":12345678901234567890}`
				wantText(t, mustRun(t, s, "echo", by(ada, exact)), "echo: hi")
				if got := string(mock.Calls("echo")[0].Arguments); got != exact {
					t.Errorf("the server got %s", got)
				}
				if images := mustRun(t, s, "image", by(ada, `{}`)).Images; len(images) != 1 || !bytes.Equal(images[0].Data, mcpmock.PNG()) {
					t.Errorf("got %d images, or the wrong one", len(images))
				}
				wantErrorResult(t, mustRun(t, s, "fail", by(ada, `{}`)), "on fire")
				wantErrorResult(t, mustRun(t, s, "echo", by(ada, `{"text":1}`)), "text")
				if sessions := s.pool.sessions; len(sessions) != 1 || sessions[0].InitializeResult().ProtocolVersion != revision {
					t.Errorf("%d sessions, or the wrong revision", len(sessions))
				}
			})
		}
	}
}

func TestProgressReachesOnlyItsOwnCall(t *testing.T) {
	for _, revision := range []string{mcpmock.NewRevision, mcpmock.OldRevision} {
		mock := mcpmock.Start(t, mcpmock.Options{Revision: revision})
		finish := make(chan struct{})
		mock.Add(mcpmock.Tool{Name: "work", Run: func(ctx context.Context, req mcpmock.Request) (*mcp.CallToolResult, error) {
			req.Progress(ctx, req.Number("n"), 9, "half\nway")
			<-finish
			return mcpmock.Text("done"), nil
		}})
		work := toolOf(t, open(t, appAt(mock.URL)), "work")
		var outcomes []<-chan outcome
		for i, call := range []tool.Call{by(ada, `{"n":0}`), by(ben, `{"n":1}`)} {
			seen := make(chan tool.Progress, 2)
			call.Progress = func(progress tool.Progress) { seen <- progress }
			outcomes = append(outcomes, start(t.Context(), work, call))
			if got := receive(t, seen); got != (tool.Progress{Done: float64(i), Total: 9, Message: "half way"}) {
				t.Errorf("%s: call %d saw %+v", revision, i, got)
			}
		}
		close(finish)
		for _, done := range outcomes {
			wantText(t, receive(t, done).Result, "done")
		}
	}
}

func TestAJSONRPCErrorIsAResultWhateverItsCode(t *testing.T) {
	for _, revision := range []string{mcpmock.NewRevision, mcpmock.OldRevision} {
		mock := mcpmock.Start(t, mcpmock.Options{Revision: revision})
		mock.Add(mcpmock.Tool{Name: "reject", Risk: risk.ReadOnly, Run: func(_ context.Context, req mcpmock.Request) (*mcp.CallToolResult, error) {
			return nil, &jsonrpc.Error{Code: int64(req.Number("code")), Message: "no good: " + token}
		}})
		s := open(t, appAt(mock.URL))
		codes := []string{"-32602", "-32603", "-32003", "-32004", "-32005", "7"}
		for _, code := range codes {
			wantErrorResult(t, mustRun(t, s, "reject", by(ada, `{"code":`+code+`}`)), "no good: [secret]")
		}
		if got := len(mock.Calls("reject")); got != len(codes) {
			t.Errorf("%s: %d calls arrived, want %d", revision, got, len(codes))
		}
	}
}

func TestStoppingACallCancelsItAtTheServer(t *testing.T) {
	for _, revision := range []string{mcpmock.NewRevision, mcpmock.OldRevision} {
		mock := mcpmock.Start(t, mcpmock.Options{Revision: revision})
		events := make(chan string, 2)
		mock.Add(mcpmock.Tool{Name: "slow", Run: func(ctx context.Context, _ mcpmock.Request) (*mcp.CallToolResult, error) {
			events <- "begun"
			<-ctx.Done()
			events <- "cancelled"
			return nil, ctx.Err()
		}})
		s := open(t, appAt(mock.URL))
		ctx, stop := context.WithCancel(t.Context())
		slow := toolOf(t, s, "slow")
		done := start(ctx, slow, by(ada, `{}`))
		receive(t, events)
		stop()
		if err := receive(t, done).err; !errors.Is(err, context.Canceled) || errors.Is(err, tool.ErrNotSent) {
			t.Errorf("%s: got %v", revision, err)
		}
		receive(t, events)
		if _, err := slow.run(ctx, by(ada, `{}`)); !errors.Is(err, tool.ErrNotSent) {
			t.Errorf("%s: a call that was stopped beforehand gave %v", revision, err)
		}
		wantText(t, mustRun(t, s, "echo", by(ada, `{"text":"on"}`)), "echo: on")
	}
}

func TestEveryKindOfContentBecomesTextOrAnImage(t *testing.T) {
	mock := mcpmock.Start(t, mcpmock.Options{Empty: true})
	s := open(t, appAt(mock.URL))
	embedded := func(resource mcp.ResourceContents) mcp.Content { return &mcp.EmbeddedResource{Resource: &resource} }
	cases := []struct {
		name    string
		content []mcp.Content
		text    string
		images  []string
	}{
		{"texts", []mcp.Content{&mcp.TextContent{Text: "a"}, &mcp.TextContent{Text: "b"}}, "a\nb", nil},
		{"only_structured", nil, `{"n":"<1>"}`, nil},
		{"mislabelled", []mcp.Content{&mcp.ImageContent{MIMEType: "image/jpeg", Data: mcpmock.PNG()}}, `{"n":"<1>"}`, []string{"image/png"}},
		{"svg", []mcp.Content{&mcp.ImageContent{MIMEType: "image/svg+xml", Data: []byte("<svg/>")}}, "<svg/>", nil},
		{"audio", []mcp.Content{&mcp.TextContent{Text: "a"}, &mcp.AudioContent{MIMEType: "audio/wav", Data: []byte{0, 1}}}, "a", nil},
		{"link", []mcp.Content{&mcp.TextContent{Text: "a"}, &mcp.ResourceLink{URI: "doc://1", Name: "Plan"}}, "a\n[Resource doc://1: Plan]", nil},
		{"resources", []mcp.Content{
			embedded(mcp.ResourceContents{URI: "doc://1", Text: "one"}),
			embedded(mcp.ResourceContents{URI: "doc://2", Blob: []byte("two")}),
			embedded(mcp.ResourceContents{URI: "doc://3", Blob: mcpmock.PNG()}),
			embedded(mcp.ResourceContents{URI: "doc://4", MIMEType: "application/zip", Blob: []byte{0, 1}}),
		}, "[Resource doc://1]\none\n[Resource doc://2]\ntwo\n[Resource doc://3]\n[Resource doc://4]", []string{"image/png"}},
	}
	for _, tc := range cases {
		mock.Add(mcpmock.Tool{Name: tc.name, Run: func(context.Context, mcpmock.Request) (*mcp.CallToolResult, error) {
			return &mcp.CallToolResult{Content: tc.content, StructuredContent: object{"n": "<1>"}}, nil
		}})
	}
	for _, tc := range cases {
		result := mustRun(t, s, tc.name, by(ada, `{}`))
		wantText(t, result, tc.text)
		if !slices.EqualFunc(result.Images, tc.images, func(image tool.Image, want string) bool { return image.MediaType == want }) {
			t.Errorf("%s: %d images, want %v", tc.name, len(result.Images), tc.images)
		}
	}
}
