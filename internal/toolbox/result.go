package toolbox

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/google/uuid"

	"planchat/internal/agenttype"
	"planchat/internal/cleantext"
	"planchat/internal/file"
	"planchat/internal/gate"
	"planchat/internal/risk"
	"planchat/internal/tool"
	"planchat/internal/toolcall"
)

// ReadResult returns read_result, which reads on in a long result of the caller's own conversation.
func ReadResult(calls *toolcall.Store, files *file.Store) Builtin {
	// The note at the end must fit too, or this result would be cut in turn.
	const noteBytes = 200
	read := func(ctx context.Context, call tool.Call) (tool.Result, error) {
		in, err := tool.Decode[struct {
			CallID uuid.UUID `json:"call_id"`
			Offset int64
		}](call)
		if err != nil {
			return tool.Result{}, err
		}
		long, err := calls.Get(ctx, call.UserID, in.CallID)
		switch {
		case err != nil && !errors.Is(err, toolcall.ErrNotFound):
			return tool.Result{}, err
		case long.ResultFileID == nil || long.ConversationID == nil || *long.ConversationID != call.ConversationID:
			return tool.Result{}, tool.Invalid("No result with this call_id was cut in this conversation.")
		}
		whole, piece, err := files.Read(ctx, call.UserID, *long.ResultFileID, in.Offset, int64(call.ResultLimit-noteBytes))
		if err == nil && in.Offset >= whole.Size {
			err = tool.Invalid("The result has only %d bytes.", whole.Size)
		}
		end := in.Offset + int64(len(piece))
		if end >= whole.Size {
			return tool.Result{Text: strings.ToValidUTF8(string(piece), "")}, err
		}
		text := cleantext.Prefix(string(piece), len(piece)-1)
		return tool.Result{Text: strings.ToValidUTF8(text, "") + gate.ReadOn(in.CallID, in.Offset+int64(len(text)), whole.Size)}, err
	}
	return Builtin{Tool: gate.NewTool(tool.Definition{
		Name: agenttype.ReadResult, Description: "Read on in a result that was cut, from any byte offset.", Risk: risk.ReadOnly,
		Schema: json.RawMessage(`{"type":"object","properties":{"call_id":{"type":"string"},"offset":{"type":"integer","minimum":0}},"required":["call_id","offset"]}`),
	}, read, nil)}
}
