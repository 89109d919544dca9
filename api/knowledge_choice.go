package api

import (
	"context"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/conversation"
	"planchat/internal/risk"
)

// ConversationKnowledge is the knowledge bases that a conversation searches.
type ConversationKnowledge struct {
	BaseIDs []uuid.UUID `json:"knowledge_base_ids,omitempty" format:"uuid" maxItems:"20" doc:"Left out, it is the project's. An empty list is none."`
}

// ProjectKnowledge is the knowledge base that a project's chats search.
type ProjectKnowledge struct {
	BaseID *uuid.UUID `json:"knowledge_base_id" format:"uuid" nullable:"true"`
}

func (s *Server) registerKnowledgeChoice() {
	register(s, operation{
		ID: "conversation_set_knowledge", Method: put, Path: "/conversations/{id}/knowledge", Summary: "Choose the knowledge bases that a conversation searches",
		Access: signedIn, Risk: risk.Mutating, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *withBody[ConversationKnowledge]) (*body[conversation.Conversation], error) {
		return answer(s.Conversations.ChooseKnowledge(ctx, caller.ID, in.ID, in.Body.BaseIDs))
	})

	register(s, operation{
		ID: "project_get_knowledge", Method: get, Path: "/projects/{id}/knowledge", Summary: "Read which knowledge base a project has",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*body[ProjectKnowledge], error) {
		baseID, err := s.Knowledge.OfProject(ctx, caller.ID, in.ID)
		return answer(ProjectKnowledge{baseID}, err)
	})

	register(s, operation{
		ID: "project_set_knowledge", Method: put, Path: "/projects/{id}/knowledge", Summary: "Give a project a knowledge base, or none",
		Access: signedIn, Risk: risk.Mutating, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *withBody[ProjectKnowledge]) (*nothing, error) {
		return nil, s.Knowledge.SetForProject(ctx, caller.ID, in.ID, in.Body.BaseID)
	})
}
