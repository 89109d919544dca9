package artifact

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"

	"planchat/internal/conversation"
	"planchat/internal/database"
	"planchat/internal/gate"
	"planchat/internal/risk"
	"planchat/internal/tool"
	"planchat/internal/toolbox"
)

// Tools returns artifact_publish, artifact_read and artifact_state.
func (s *Store) Tools() []toolbox.Builtin {
	builtin := func(name string, level risk.Level, description, schema string, run gate.Run) toolbox.Builtin {
		return toolbox.Builtin{Optional: true, Subject: "name", Tool: gate.NewTool(tool.Definition{
			Name: name, Risk: level, Idempotent: true, Description: description, Schema: json.RawMessage(schema),
		}, run, gate.Contained)}
	}
	return []toolbox.Builtin{
		builtin("artifact_publish", risk.Mutating,
			"Show a document, spreadsheet (CSV), Mermaid diagram or interactive HTML page in a panel beside the chat. For what the user will keep, edit or use. "+
				"The same name again makes a new version, and what you leave out stays: send edits to change a part. Load the skill artifacts before you write a page.",
			`{"type":"object","properties":{"name":{"type":"string"},"kind":{"type":"string","enum":["markdown","spreadsheet","mermaid","html"]},`+
				`"title":{"type":"string"},"content":{"type":"string"},`+
				`"edits":{"type":"array","maxItems":100,"items":{"type":"object","properties":{"find":{"type":"string"},"replace":{"type":"string"},`+
				`"all":{"type":"boolean"},"in":{"type":"string","enum":["content","handler"]}},"required":["find","replace"]}},`+
				`"state":{"type":"object"},"handler":{"type":"string"},"drop_handler":{"type":"boolean"}},"required":["name"]}`, s.publishTool),
		builtin("artifact_read", risk.ReadOnly, "Read an artifact of this chat. With no name, list them.",
			`{"type":"object","properties":{"name":{"type":"string"},"version":{"type":"integer","minimum":0}}}`, s.readTool),
		builtin("artifact_state", risk.Mutating, "Read a page's key-value store, or set keys in it (null deletes), which shows at once without a new version.",
			`{"type":"object","properties":{"name":{"type":"string"},"set":{"type":"object"}},"required":["name"]}`, s.stateTool),
	}
}

func (s *Store) publishTool(ctx context.Context, call tool.Call) (tool.Result, error) {
	in, err := tool.Decode[struct {
		Name, Title, Content, Handler string
		Kind                          Kind
		Edits                         []Edit
		State                         Values
		DropHandler                   bool `json:"drop_handler"`
	}](call)
	if err != nil {
		return tool.Result{}, err
	}
	if in.Content+in.Title+in.Handler == "" && len(in.Edits) == 0 && !in.DropHandler {
		return tool.Result{}, invalid("There is nothing to publish: give content or edits. To change only a page's state, use artifact_state.")
	}
	published, err := s.Publish(ctx, Draft{
		UserID: call.UserID, ConversationID: call.ConversationID, CallID: call.ID, Name: in.Name, Title: in.Title, Kind: in.Kind,
		Content: in.Content, Handler: in.Handler, DropHandler: in.DropHandler, Edits: in.Edits, State: in.State,
	})
	if err != nil {
		return tool.Result{}, err
	}
	text := fmt.Sprintf("Published %q as version %d. The user has it beside the chat, so don't repeat it.", published.Name, published.Version)
	if published.Kind == HTML || published.Kind == Mermaid {
		if messages, err := s.awaitReport(ctx, call.UserID, published); len(messages) > 0 {
			text += "\n" + describeErrors(published.Name, published.Version, messages)
		} else if err != nil && ctx.Err() == nil {
			slog.WarnContext(ctx, "could not learn whether an artifact works", "artifact", published.ID, "error", err)
		}
	}
	return tool.Result{Text: text}, nil
}

// named finds an artifact of the caller's conversation, or tells the model which there are.
func (s *Store) named(ctx context.Context, caller tool.Caller, name string) (Artifact, error) {
	all, err := s.List(ctx, caller.UserID, caller.ConversationID)
	if err != nil {
		return Artifact{}, err
	}
	names := make([]string, len(all))
	for i, a := range all {
		names[i] = a.Name
	}
	if i := slices.Index(names, canonicalName(name)); i >= 0 {
		return all[i], nil
	}
	return Artifact{}, invalid("This chat has no artifact of that name. It has: %s.", cmp.Or(strings.Join(names, ", "), "none"))
}

func (s *Store) readTool(ctx context.Context, call tool.Call) (tool.Result, error) {
	in, err := tool.Decode[struct {
		Name    string
		Version int
	}](call)
	if err != nil {
		return tool.Result{}, err
	}
	if strings.TrimSpace(in.Name) == "" {
		all, err := s.List(ctx, call.UserID, call.ConversationID)
		return tool.Result{Text: cmp.Or(tool.Lines(all, func(a Artifact) any {
			return map[string]any{"name": a.Name, "kind": a.Kind, "title": a.Title, "version": a.Version}
		}), "This chat has no artifacts.")}, err
	}
	found, err := s.named(ctx, call.Caller, in.Name)
	if err != nil {
		return tool.Result{}, err
	}
	var text string
	err = s.change(ctx, call.UserID, found.ID, func(tx *database.Tx, a locked) error {
		version, err := readVersion(ctx, tx, a.UserID, a.ID, in.Version)
		if version.Number == a.Version { // The model now has all that these would tell it.
			conversation.Note(tx, a.ConversationID, a.editNote(), "")
			conversation.Note(tx, a.ConversationID, a.errorsNote(), "")
		}
		text = version.describe(a)
		return err
	})
	return tool.Result{Text: text}, err
}

func (v Version) describe(a locked) string {
	sections := []string{fmt.Sprintf("%q (%s), titled %q, version %d of %d.", a.Name, a.Kind, v.Title, v.Number, a.Version)}
	if len(v.Errors) > 0 {
		sections = append(sections, describeErrors(a.Name, v.Number, v.Errors))
	}
	if v.Handler != "" {
		sections = append(sections, "Handler:\n"+v.Handler)
	}
	return strings.Join(append(sections, "Content:\n"+v.Content), "\n\n")
}

func (s *Store) stateTool(ctx context.Context, call tool.Call) (tool.Result, error) {
	in, err := tool.Decode[struct {
		Name string
		Set  Values
	}](call)
	if err != nil {
		return tool.Result{}, err
	}
	a, err := s.named(ctx, call.Caller, in.Name)
	if err != nil {
		return tool.Result{}, err
	}
	state, err := s.Set(ctx, call.UserID, a.ID, in.Set)
	if len(in.Set) > 0 {
		return tool.Result{Text: "Set. The page shows it now."}, err
	}
	return tool.Result{Text: string(tool.Encode(state.Values))}, err
}
