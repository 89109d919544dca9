package connector

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"mime"
	"slices"
	"strings"

	"github.com/google/uuid"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/cleantext"
	"planchat/internal/gate"
	"planchat/internal/problem"
	"planchat/internal/tool"
)

// The names of the MCP Apps extension.
const (
	appsExtension = "io.modelcontextprotocol/ui"
	appMediaType  = "text/html;profile=mcp-app"
)

// maxViewBytes caps a view's document, and again the result that it is given.
const maxViewBytes = 8 << 20

// appMeta is what a tool says of its MCP App.
type appMeta struct {
	// viewURI is empty for a tool that has no view.
	viewURI           string
	forModel, forApps bool
}

func appMetaOf(meta mcp.Meta) appMeta {
	ui, _ := meta["ui"].(map[string]any)
	visibility, limited := ui["visibility"].([]any)
	found := appMeta{forModel: !limited || slices.Contains(visibility, any("model")), forApps: !limited || slices.Contains(visibility, any("app"))}
	uri, _ := ui["resourceUri"].(string)
	older, _ := meta["ui/resourceUri"].(string)
	if uri = cmp.Or(uri, older); strings.HasPrefix(uri, "ui://") {
		found.viewURI = uri
	}
	return found
}

// PageTools lists the tools of a service that a page may call. Those that are hidden from the model are for its own views alone.
func (d *Directory) PageTools(ctx context.Context, userID uuid.UUID, serviceID string, ownView bool) ([]gate.Tool, error) {
	return d.toolsThat(ctx, userID, serviceID, func(t *remoteTool) bool { return t.forApps && (ownView || t.forModel) })
}

// ReadResource returns a service's answer to resources/read, as JSON.
func (d *Directory) ReadResource(ctx context.Context, userID uuid.UUID, serviceID, uri string) (json.RawMessage, error) {
	reached, err := d.switchedOn(ctx, userID, serviceID)
	if err != nil {
		return nil, err
	}
	read, err := reached.read(ctx, userID, uri)
	if err != nil {
		return nil, err
	}
	return encode(map[string]any{"contents": read.Contents}), nil
}

// read takes a session as a call does, since a command can have a process for each user.
func (s *service) read(ctx context.Context, userID uuid.UUID, uri string) (read *mcp.ReadResourceResult, err error) {
	limited, cancel := context.WithTimeout(ctx, s.patience)
	defer cancel()
	open := newOpenCall(limited, tool.Call{Caller: tool.Caller{UserID: userID}})
	defer open.end()
	session, err := s.pool.take(limited, open)
	if err != nil {
		return nil, s.explain(limited, err)
	}
	defer s.pool.giveBack(session, open, false)
	_, err = s.deliver(limited, func(ctx context.Context) (err error) {
		read, err = session.ReadResource(ctx, &mcp.ReadResourceParams{URI: uri})
		return err
	})
	if said := serverError(err); said != nil {
		return nil, problem.New(problem.Upstream, "resource_unread", "The service answered: %s", cleantext.Shorten(cleantext.Line(s.hide.Replace(said.Message)), 300))
	} else if err != nil {
		return nil, s.explain(limited, err)
	}
	return read, nil
}

// withApp adds what pages need to a result: the whole answer, and in a conversation the tool's view.
func (t *remoteTool) withApp(ctx context.Context, call tool.Call, answer *mcp.CallToolResult) tool.Result {
	result := t.service.resultOf(answer)
	showsView := t.viewURI != "" && call.ReplyID != uuid.Nil
	if !showsView && !call.IsPage() {
		return result
	}
	whole := string(encode(&mcp.CallToolResult{Meta: answer.Meta, Content: append([]mcp.Content{}, answer.Content...), StructuredContent: answer.StructuredContent, IsError: answer.IsError}))
	if answer.IsError {
		whole = t.service.hide.Replace(whole)
	}
	if len(whole) <= maxViewBytes && json.Valid([]byte(whole)) {
		result.Whole = json.RawMessage(strings.ToValidUTF8(whole, ""))
	}
	if !showsView {
		return result
	}
	view, err := t.fetchView(ctx, call.UserID)
	if err == nil && result.Whole == nil {
		err = viewProblem("The result has more than %d MiB.", maxViewBytes>>20)
	}
	if result.View = &view; err != nil {
		known, _ := errors.AsType[*problem.Error](err)
		result.View = &tool.View{Failure: cmp.Or(known, viewProblem("The service did not send it.")).Message}
	}
	return result
}

func (t *remoteTool) fetchView(ctx context.Context, userID uuid.UUID) (view tool.View, err error) {
	read, err := t.service.read(ctx, userID, t.viewURI)
	if err != nil {
		return view, err
	}
	i := slices.IndexFunc(read.Contents, func(content *mcp.ResourceContents) bool {
		if content == nil {
			return false
		}
		mediaType, _, _ := mime.ParseMediaType(content.MIMEType) // What can't be read is no HTML.
		return mediaType == "text/html" && len(content.Text)+len(content.Blob) > 0
	})
	if i < 0 {
		return view, viewProblem("The service sent no HTML for it.")
	}
	content := read.Contents[i]
	if view.HTML = cleantext.Clean(cmp.Or(content.Text, string(content.Blob))); len(view.HTML) > maxViewBytes {
		return view, viewProblem("It has more than %d MiB.", maxViewBytes>>20)
	}
	var meta struct{ UI struct{ CSP tool.Origins } }
	_ = json.Unmarshal(encode(content.Meta), &meta) // What is declared wrongly stays out of reach.
	view.Origins = meta.UI.CSP
	return view, nil
}

func viewProblem(format string, args ...any) *problem.Error {
	return problem.New(problem.Upstream, "view_unread", "%s", fmt.Sprintf(format, args...))
}
