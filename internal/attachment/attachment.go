// Package attachment has the tools with which a model reads and searches the files of its own conversation.
package attachment

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"planchat/internal/agenttype"
	"planchat/internal/cleantext"
	"planchat/internal/extract"
	"planchat/internal/file"
	"planchat/internal/gate"
	"planchat/internal/risk"
	"planchat/internal/tool"
	"planchat/internal/toolbox"
)

// noteBytes is room for the note at a result's end, without which the gate would cut the result in turn.
const noteBytes = 250

const fileProperty = `"file":{"type":"string","description":"The attachment's name, or its handle."}`

// Tools returns read_attachment and search_attachment, which are offered in a conversation that has files.
func Tools(files *file.Store) []toolbox.Builtin {
	t := tools{files}
	hasFiles := func(caller tool.Caller) bool { return len(caller.FileKinds) > 0 }
	return []toolbox.Builtin{
		{When: hasFiles, Subject: "file", Tool: gate.NewTool(tool.Definition{
			Name: agenttype.ReadAttachment, Risk: risk.ReadOnly,
			Description: "Read the text of an attachment, from its start, a page or a byte offset on, or look at an attached image. " +
				"What is shown whole in a message needs no reading.",
			Schema: json.RawMessage(`{"type":"object","properties":{` + fileProperty +
				`,"page":{"type":"integer","minimum":0},"offset":{"type":"integer","minimum":0}},"required":["file"]}`),
		}, t.read, gate.Contained)},
		{When: hasFiles, Subject: "query", Tool: gate.NewTool(tool.Definition{
			Name: agenttype.SearchAttachment, Risk: risk.ReadOnly,
			Description: "Find the passages of an attachment that best match some keywords. Use the words and the language of the document.",
			Schema: json.RawMessage(`{"type":"object","properties":{` + fileProperty +
				`,"query":{"type":"string","minLength":1,"maxLength":1000}},"required":["file","query"]}`),
		}, t.search, gate.Contained)},
	}
}

type tools struct{ files *file.Store }

func (t tools) read(ctx context.Context, call tool.Call) (tool.Result, error) {
	in, err := tool.Decode[struct {
		File         string
		Page, Offset int
	}](call)
	if err != nil {
		return tool.Result{}, err
	}
	found, err := t.files.Resolve(ctx, call.Caller, in.File)
	if err != nil || found.Kind == file.Image {
		return tool.Result{Text: found.Name, Images: []tool.Image{{FileID: found.ID}}}, err
	}
	document, err := t.files.Text(ctx, call.UserID, found.ID)
	if err != nil {
		return tool.Result{}, err
	}
	text, err := piece(document, in.Page, in.Offset, call.ResultLimit-noteBytes)
	return tool.Result{Text: text}, err
}

// piece returns the text from an offset on, or with none from a page on, and says how to get the rest.
func piece(document extract.Document, page, offset, limit int) (string, error) {
	text := document.String()
	if offset == 0 && page > 1 {
		if offset = document.OffsetOf(page); document.PageCount == 0 {
			return "", tool.Invalid("This file has no pages. Use an offset, up to %d.", len(text))
		} else if offset == len(text) {
			return "", tool.Invalid("There is no text from page %d on. The file has %d pages.", page, document.PageCount)
		}
	}
	if offset >= len(text) {
		return "", tool.Invalid("The text has only %d bytes.", len(text))
	}
	offset = len(cleantext.Prefix(text, offset))
	shown := cleantext.Prefix(text[offset:], limit)
	if offset+len(shown) == len(text) {
		return shown + "\n\n[End of the file.]", nil
	}
	shown = toLastBreak(shown)
	return shown + fmt.Sprintf("\n\n[Cut at byte %d of %d. To read on, call %s again with \"offset\":%[1]d.]", offset+len(shown), len(text), agenttype.ReadAttachment), nil
}

// toLastBreak shortens text to the end of a line or else of a word, if there is one in its second half.
func toLastBreak(text string) string {
	for _, mark := range []byte{'\n', ' '} {
		if at := strings.LastIndexByte(text, mark); at > len(text)/2 {
			return text[:at+1]
		}
	}
	return text
}

func (t tools) search(ctx context.Context, call tool.Call) (tool.Result, error) {
	in, err := tool.Decode[struct{ File, Query string }](call)
	if err != nil {
		return tool.Result{}, err
	}
	found, err := t.files.Resolve(ctx, call.Caller, in.File)
	if err != nil {
		return tool.Result{}, err
	}
	document, err := t.files.Text(ctx, call.UserID, found.ID)
	return tool.Result{Text: report(rank(document, in.Query), call.ResultLimit-noteBytes)}, err
}

func report(hits []passage, limit int) string {
	if len(hits) == 0 {
		return "No passage has any of these words. Try others, or read the file with " + agenttype.ReadAttachment + "."
	}
	var text strings.Builder
	shown := 0
	for _, hit := range hits[:min(len(hits), maxHits)] {
		place := fmt.Sprintf("[Offset %d]", hit.offset)
		if hit.page > 0 {
			place = fmt.Sprintf("[Page %d, offset %d]", hit.page, hit.offset)
		}
		entry := place + "\n" + strings.TrimSpace(hit.text) + "\n\n"
		if shown > 0 && text.Len()+len(entry) > limit {
			break
		}
		text.WriteString(entry)
		shown++
	}
	return text.String() + fmt.Sprintf("[The best %d of %d passages with any of the words. %s reads on from an offset.]", shown, len(hits), agenttype.ReadAttachment)
}
