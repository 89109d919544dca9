package api

import (
	"context"

	"planchat/internal/account"
	"planchat/internal/risk"
	"planchat/internal/search"
)

func (s *Server) registerSearch() {
	register(s, operation{
		ID: "search", Method: get, Path: "/search", Summary: "Search your earlier chats by their text, and chats, projects and assistants by name",
		Description: "Case and accents are ignored, and part of a word is enough. " +
			"To read up to a message that was found, on whichever branch, list its conversation's messages with its id as the cursor.",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *search.Query) (*body[search.SearchResults], error) {
		return answer(s.Search.Search(ctx, caller.ID, *in))
	})
}
