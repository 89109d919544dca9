package ping

import (
	"context"
	"encoding/json"

	"planchat/internal/gate"
	"planchat/internal/problem"
	"planchat/internal/risk"
	"planchat/internal/tool"
	"planchat/internal/toolbox"
)

// Tool returns ping_staff. It can't show the conversation: only the user can.
func (s *Store) Tool() toolbox.Builtin {
	return toolbox.Builtin{Optional: true, Subject: "reason", Tool: gate.NewTool(tool.Definition{
		Name: "ping_staff", Risk: risk.Mutating, Idempotent: true,
		Description: "Call a person on the staff to this chat, when the user wants one. Staff may see only the reason.",
		Schema:      json.RawMessage(`{"type":"object","properties":{"reason":{"type":"string","minLength":1,"maxLength":2000}},"required":["reason"]}`),
	}, s.pingStaff, s.inspect)}
}

// inspect has the user approve the reason where conversations are private, since the model may quote from this one,
// and in a turn that they did not begin.
func (s *Store) inspect(_ context.Context, call tool.Call) (tool.Facts, error) {
	return tool.Facts{Outside: !s.Config.Admins.ReadConversations || call.Origin.PassedOn() != ""}, nil
}

func (s *Store) pingStaff(ctx context.Context, call tool.Call) (tool.Result, error) {
	in, err := tool.Decode[struct{ Reason string }](call)
	if err != nil {
		return tool.Result{}, err
	}
	_, err = s.Call(ctx, call.UserID, call.ConversationID, NewPing{ID: call.ID, Reason: in.Reason, byAssistant: true})
	if refusal, refused := problem.As(err); refused {
		return tool.Result{Text: refusal.Message, IsError: true}, nil
	}
	return tool.Result{Text: "Staff have been called, and will reply in this chat. It may take a while: tell the user so, and don't wait."}, err
}
