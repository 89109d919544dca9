package api

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"net/http"

	"github.com/danielgtaylor/huma/v2"
	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/agenttype"
	"planchat/internal/conversation"
	"planchat/internal/paging"
	"planchat/internal/provider"
	"planchat/internal/risk"
	"planchat/internal/tool"
)

// ReplyRequest is what every request for a reply may choose.
type ReplyRequest struct {
	ReplyID uuid.UUID    `json:"reply_id,omitempty" format:"uuid" doc:"The id that the reply will have. The same one again changes nothing."`
	Model   string       `json:"model,omitempty" maxLength:"500" doc:"Provider name, slash, model id. Left out, it is the model that was used before."`
	Tools   *tool.Choice `json:"tools,omitempty" doc:"What to switch off or pick. Left out, the conversation's last choice carries on."`
}

// EditRequest is the text of a message.
type EditRequest struct {
	ReplyRequest
	ID   uuid.UUID `json:"id,omitempty" format:"uuid" doc:"The id that the message will have. The same one again changes nothing."`
	Text string    `json:"text"`
}

// MessageRequest is a new message.
type MessageRequest struct {
	EditRequest
	ParentID parentID `json:"parent_id,omitzero" doc:"The reply to go on from. Left out, it is the leaf; null starts a new root."`
}

// parentID tells null from left out.
type parentID conversation.Parent

func (p *parentID) UnmarshalJSON(data []byte) error {
	p.Given = true
	return json.Unmarshal(data, &p.ID)
}

func (parentID) Schema(huma.Registry) *huma.Schema {
	return &huma.Schema{Type: huma.TypeString, Format: "uuid", Nullable: true}
}

type messagePage struct {
	ByID
	paging.Request
}

type onMessage[T any] struct {
	ByID
	MessageID uuid.UUID `path:"message_id" format:"uuid"`
	Body      T
}

func (s *Server) registerMessages() {
	type accepted = body[conversation.Accepted]

	register(s, operation{
		ID: "message_list", Method: get, Path: "/conversations/{id}/messages", Summary: "Read the messages of a conversation's active branch",
		Description: "The first page has the newest messages, and each page is oldest first. A worker's id gives its transcript.",
		Access:      signedIn, Risk: risk.ReadOnly, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *messagePage) (*body[paging.List[conversation.Message]], error) {
		return answer(s.Conversations.Messages(ctx, caller.ID, in.ID, in.Request))
	})

	register(s, operation{
		ID: "message_send", Method: post, Path: "/conversations/{id}/messages", Summary: "Send a message", Status: http.StatusAccepted,
		Description: "The reply streams on /chat/events. A message sent during a turn is queued. " +
			"One sent while the assistant waits answers its question, or denies its approval with the text as the note.",
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *withBody[MessageRequest]) (*accepted, error) {
		return answer(s.Conversations.Send(ctx, s.ask(ctx, caller, in.ID, in.Body.EditRequest), conversation.Parent(in.Body.ParentID)))
	})

	register(s, operation{
		ID: "message_edit", Method: post, Path: "/conversations/{id}/messages/{message_id}/edit", Status: http.StatusAccepted,
		Summary: "Send another version of your message, on a new branch",
		Access:  signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *onMessage[EditRequest]) (*accepted, error) {
		return answer(s.Conversations.Edit(ctx, s.ask(ctx, caller, in.ID, in.Body), in.MessageID))
	})

	register(s, operation{
		ID: "message_regenerate", Method: post, Path: "/conversations/{id}/messages/{message_id}/regenerate", Status: http.StatusAccepted,
		Summary: "Ask for another version of a reply, on a new branch",
		Access:  signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *onMessage[*ReplyRequest]) (*accepted, error) {
		request := EditRequest{ReplyRequest: *cmp.Or(in.Body, &ReplyRequest{})}
		return answer(s.Conversations.Regenerate(ctx, s.ask(ctx, caller, in.ID, request), in.MessageID))
	})
}

// ask gives a message that a tool call sends the origin of that call, and an id that stays the same when the call is retried.
func (s *Server) ask(ctx context.Context, caller account.Caller, conversationID uuid.UUID, request EditRequest) conversation.Ask {
	call, byAgent := toolCallOf(ctx)
	if byAgent {
		request.ID = uuid.NewSHA1(call.ID, []byte("message"))
	}
	return conversation.Ask{
		Origin: call.Origin.PassedOn(),
		UserID: caller.ID, ConversationID: conversationID, MessageID: request.ID, ReplyID: request.ReplyID, Text: request.Text, Tools: request.Tools,
		// A model that was asked for must exist. One that was only used before gives way to the default.
		ChooseModel: func(ctx context.Context, earlier string) (string, error) {
			assistant, _ := s.Tools.Agents.Type(agenttype.Assistant)
			model, err := s.Providers.Resolve(ctx, caller.ID, cmp.Or(request.Model, earlier, assistant.Model))
			if request.Model == "" && errors.Is(err, provider.ErrUnavailable) {
				model, err = s.Providers.Resolve(ctx, caller.ID, "")
			}
			return model.Ref, err
		},
	}
}
