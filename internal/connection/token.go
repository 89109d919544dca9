package connection

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/oauthclient"
	"planchat/internal/wake"
)

const (
	tokensField = "connections.tokens" //nolint:gosec // A column's name.
	// refreshLease outlasts a request, so it ends by itself only if its process has died.
	refreshLease = 2 * oauthclient.RequestTimeout
	heldColumns  = `id, ` + targetColumns + `, tokens, refreshes, coalesce(refresh_at <= now(), false)`
)

// held is a connection's tokens, still sealed.
type held struct {
	ID uuid.UUID
	Target
	Tokens    []byte
	Refreshes int
	Due       bool
}

func (s *Store) load(ctx context.Context, id uuid.UUID) (held, oauthclient.Grant, error) {
	h, err := database.One[held](ctx, s.DB, ErrNone, `SELECT `+heldColumns+` FROM connections WHERE id = $1`, id)
	if err != nil {
		return h, oauthclient.Grant{}, err
	}
	grant, err := s.grantOf(h)
	return h, grant, err
}

func (s *Store) grantOf(h held) (oauthclient.Grant, error) {
	return open[oauthclient.Grant](s.Box, h.ID, tokensField, h.Tokens)
}

// refreshAfter is a little less than a token's lifetime. It is nil where only a refusal will tell that the token has died.
func refreshAfter(grant oauthclient.Grant) *time.Duration {
	if grant.Lifetime == 0 || grant.RefreshToken == "" {
		return nil
	}
	return new(grant.Lifetime - min(grant.Lifetime/4, time.Minute))
}

// Token returns a connection's access token, or [ErrNone]. It is refreshed if it is due, or is the one that the server has just refused.
// However many callers and processes ask at once, there is one refresh.
func (s *Store) Token(ctx context.Context, id uuid.UUID, refused string) (string, error) {
	seen, grant, err := s.load(ctx, id)
	if err != nil || !seen.Due && grant.AccessToken != refused {
		return grant.AccessToken, err
	}
	// The work outlives ctx: the server may already have rotated the token.
	done := s.refreshes.DoChan(fmt.Sprint(id, seen.Refreshes), func() (any, error) {
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*refreshLease)
		defer cancel()
		return s.refreshOrAwait(ctx, seen, grant)
	})
	select {
	case result := <-done:
		return result.Val.(string), result.Err
	case <-ctx.Done():
		return "", ctx.Err()
	}
}

// refreshOrAwait takes a lease and not a lock, so that a user's slow server can't hold the database's connections.
func (s *Store) refreshOrAwait(ctx context.Context, seen held, grant oauthclient.Grant) (string, error) {
	for {
		leased, err := s.DB.Exec(ctx, `
			UPDATE connections SET refreshing_until = now() + $3::interval
			WHERE id = $1 AND refreshes = $2 AND coalesce(refreshing_until < now(), true)`, seen.ID, seen.Refreshes, refreshLease)
		if err != nil {
			return "", fmt.Errorf("begin a refresh: %w", err)
		}
		if leased.RowsAffected() > 0 {
			return s.refresh(ctx, seen, grant)
		}
		now, renewed, err := s.load(ctx, seen.ID)
		if err != nil || now.Refreshes != seen.Refreshes {
			return renewed.AccessToken, err
		}
		if !wake.After(ctx, pollInterval) {
			return "", ctx.Err()
		}
	}
}

// refresh ends a connection that the server refuses, and keeps one through an outage.
func (s *Store) refresh(ctx context.Context, h held, grant oauthclient.Grant) (string, error) {
	s.refreshing.RLock()
	defer s.refreshing.RUnlock()
	grant, failure := s.Network(h.Target).Refresh(ctx, grant)
	clientDied := errors.Is(failure, oauthclient.ErrClientRefused)
	died := clientDied || errors.Is(failure, oauthclient.ErrRefused)
	err := database.Outwait(ctx, func(ctx context.Context) (err error) {
		switch {
		case died:
			if _, err = s.DB.Exec(ctx, `DELETE FROM connections WHERE id = $1`, h.ID); err == nil && clientDied {
				err = s.doubtClient(ctx, h.Service)
			}
		case failure != nil:
			_, err = s.DB.Exec(ctx, `UPDATE connections SET refreshing_until = NULL WHERE id = $1`, h.ID)
		default:
			var kept []uuid.UUID
			kept, err = database.Column[uuid.UUID](ctx, s.DB, `
				UPDATE connections SET tokens = $2, refresh_at = now() + $3::interval, refreshes = $4, refreshing_until = NULL WHERE id = $1 RETURNING id`,
				h.ID, s.seal(h.ID, tokensField, grant), refreshAfter(grant), h.Refreshes+1)
			died = err == nil && len(kept) == 0 // It was ended in the meantime.
		}
		return err
	})
	switch {
	case err != nil:
		return "", fmt.Errorf("store a refresh: %w", err)
	case died:
		return "", ErrNone
	}
	return grant.AccessToken, failure
}

// Want notes scopes that the server demands, for the next flow. It returns those that were not asked for before:
// with none, to connect again would change nothing.
func (s *Store) Want(ctx context.Context, id uuid.UUID, demanded []string) ([]string, error) {
	known, err := database.One[struct{ Scopes, Wanted []string }](ctx, s.DB, ErrNone, `SELECT scopes, wanted_scopes FROM connections WHERE id = $1`, id)
	missing := slices.DeleteFunc(slices.Clone(demanded), func(scope string) bool { return slices.Contains(known.Scopes, scope) })
	if err != nil || len(missing) == 0 {
		return nil, err
	}
	_, err = s.DB.Exec(ctx, `UPDATE connections SET wanted_scopes = $2 WHERE id = $1`, id, oauthclient.Union(known.Wanted, missing))
	return missing, err
}
