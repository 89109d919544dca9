package authserver

import (
	"context"
	"time"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/database"
	"planchat/internal/paging"
	"planchat/internal/problem"
)

var (
	errNoGrant  = problem.Missing("client")
	errBadToken = problem.New(problem.Unauthenticated, account.ErrUnauthenticated.Code, "Connect with OAuth. The access token is missing, has expired, or is not for this address.")
)

// ConnectedClient is a client that a user has connected: one grant.
type ConnectedClient struct {
	ID   uuid.UUID `json:"id" format:"uuid"`
	Name string    `json:"name" doc:"As the client calls itself."`
	Destination
	CreatedAt  time.Time `json:"created_at"`
	LastUsedAt time.Time `json:"last_used_at" doc:"To the minute."`
}

// Bearer is who stands behind an access token.
type Bearer struct {
	GrantID    uuid.UUID
	ClientName string
	UserID     uuid.UUID
}

// ByAccessToken returns the bearer of a token that was issued for this server's resource.
func (s *Server) ByAccessToken(ctx context.Context, token string) (Bearer, error) {
	return database.One[Bearer](ctx, s.db, errBadToken, `
		WITH found AS (
			SELECT g.id, g.client_name, g.user_id FROM oauth_secrets t JOIN oauth_grants g ON g.id = t.grant_id
			WHERE t.secret_hash = $1 AND t.kind = 'access' AND t.expires_at > now() AND g.resource = $2),
		used AS (UPDATE oauth_grants SET last_used_at = now() WHERE id = (SELECT id FROM found) AND last_used_at < now() - interval '1 minute')
		SELECT * FROM found`, hash(token), s.Resource())
}

// Clients lists those that a user has connected, the newest first.
func (s *Server) Clients(ctx context.Context, userID uuid.UUID, page paging.Request) (paging.List[ConnectedClient], error) {
	after, err := page.Position()
	if err != nil {
		return paging.List[ConnectedClient]{}, err
	}
	grants, err := database.All[struct {
		ID                    uuid.UUID
		Name, RedirectURI     string
		CreatedAt, LastUsedAt time.Time
	}](ctx, s.db, `
		SELECT id, client_name, redirect_uri, created_at, last_used_at FROM oauth_grants
		WHERE user_id = $1 AND last_used_at IS NOT NULL AND expires_at > now() AND (created_at, id) < ($2, $3)
		ORDER BY created_at DESC, id DESC LIMIT $4`, userID, after.Time, after.ID, page.Limit+1)
	clients := make([]ConnectedClient, len(grants))
	for i, g := range grants {
		clients[i] = ConnectedClient{g.ID, g.Name, destinationOf(g.RedirectURI), g.CreatedAt, g.LastUsedAt}
	}
	return paging.Cut(page, clients, func(c ConnectedClient) paging.Position { return paging.Position{Time: c.CreatedAt, ID: c.ID} }), err
}

// Disconnect ends one of a user's grants, with all its tokens.
func (s *Server) Disconnect(ctx context.Context, userID, id uuid.UUID) error {
	ended, err := database.One[grant](ctx, s.db, errNoGrant, `DELETE FROM oauth_grants WHERE id = $1 AND user_id = $2 RETURNING id, user_id`, id, userID)
	if err != nil {
		return err
	}
	return s.tellEnded(ctx, ended)
}

type grant struct{ ID, UserID uuid.UUID }

// tellEnded does not depend on the caller staying, since the grant is gone and nothing could ask again.
func (s *Server) tellEnded(ctx context.Context, ended grant) error {
	if s.Ended == nil {
		return nil
	}
	return s.Ended(context.WithoutCancel(ctx), ended.UserID, ended.ID)
}
