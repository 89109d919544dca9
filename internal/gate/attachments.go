package gate

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/file"
	"planchat/internal/tool"
)

// maxFiles is for one result.
const maxFiles = 20

var handles = regexp.MustCompile(`(?i)` + file.HandlePrefix + `[0-9a-f]{8}[0-9a-f-]*`)

// withLinks returns the arguments as a service gets them: with a signed link in place of each attachment's handle.
// The journal and the approval keep the handle, so a link is made only when the call is sent, however long it waited.
func (g *Gate) withLinks(ctx context.Context, caller tool.Caller, p plan) (json.RawMessage, error) {
	if p.BuiltIn() || p.Service.ID == tool.ChatService || caller.ConversationID == uuid.Nil {
		return p.Arguments, nil
	}
	links := map[string][]byte{}
	for _, handle := range handles.FindAllString(string(p.Arguments), -1) {
		if links[handle] != nil {
			continue
		}
		found, err := g.Files.Resolve(ctx, caller, handle)
		if err != nil {
			return nil, err
		}
		link, err := g.Files.Link(ctx, caller.UserID, found.ID)
		if err != nil {
			return nil, err
		}
		links[handle] = []byte(link)
	}
	return handles.ReplaceAllFunc(p.Arguments, func(handle []byte) []byte { return links[string(handle)] }), nil
}

// keepFiles makes attachments of a result's files, and returns what the model is told of them.
func (r *run) keepFiles(ctx context.Context, files []tool.File) string {
	var notes []string
	for _, returned := range files[:min(len(files), maxFiles)] {
		note := fmt.Sprintf("[The file %q (%d bytes) could not be kept.]", cleantext.Shorten(cleantext.Line(returned.Name), 200), len(returned.Data))
		if r.call.ReplyID == uuid.Nil { // A client or a page has no attachments, and has a text file in the result's text.
			if strings.HasPrefix(http.DetectContentType(returned.Data), "text/") {
				continue
			}
		} else if stored, ok := r.attach(ctx, returned.Name, returned.Data); ok {
			note = fmt.Sprintf("[The file %q (%d bytes) is now attached as %s. The user can download it.]", stored.Name, stored.Size, stored.Handle())
		}
		notes = append(notes, note)
	}
	if len(files) > maxFiles {
		notes = append(notes, fmt.Sprintf("[%d more files were left out. A result can have %d.]", len(files)-maxFiles, maxFiles))
	}
	return strings.Join(notes, "\n")
}

// attach reports false if the file can't be stored. The call has happened, so it gets its result all the same.
func (r *run) attach(ctx context.Context, name string, content []byte) (stored file.File, ok bool) {
	err := database.Outwait(ctx, func(ctx context.Context) (err error) {
		stored, err = r.Files.Attach(ctx, tool.Call{Caller: r.call.Caller, ID: r.call.ID}, name, content)
		return err
	})
	if err != nil {
		slog.ErrorContext(ctx, "could not store a tool's file", "call", r.call.ID, "error", err)
	}
	return stored, err == nil
}
