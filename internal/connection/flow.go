package connection

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"net/url"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/oauthclient"
	"planchat/internal/outbox"
	"planchat/internal/problem"
	"planchat/internal/wake"
)

const (
	// FlowLifetime is how long a user may take at the authorization server.
	FlowLifetime = 15 * time.Minute
	// outcomeTimeout is how long a browser that is back waits for the workflow.
	outcomeTimeout = oauthclient.RequestTimeout + 5*time.Second
	pollInterval   = 40 * time.Millisecond
	requestField   = "connector_flows.request"
)

var (
	errBadState = problem.New(problem.Forbidden, "oauth_expired",
		"This attempt to connect has expired, was already completed, or was begun by another user or in another browser.")
	errPending = problem.New(problem.Upstream, "oauth_pending", "The connection is still being made. Look again in a moment.")
)

// flow is a visit to an authorization server.
type flow struct {
	ID uuid.UUID
	Target
	Next     string
	Request  []byte
	Returned bool
	Outcome  *string
	Left     time.Duration
}

const selectFlows = `SELECT id, ` + targetColumns + `, next, request, returned, outcome, expires_at - now() FROM connector_flows `

// Browser is who goes to the authorization server and comes back.
type Browser struct {
	UserID uuid.UUID
	// Secret is random, and kept in a cookie.
	Secret string
}

func hash(secret string) []byte {
	sum := sha256.Sum256([]byte(secret))
	return sum[:]
}

// Begin starts a flow, and returns the page to send the browser to. next is the path at which it ends up.
func (s *Store) Begin(ctx context.Context, target Target, typed TypedClient, browserSecret, next string) (string, error) {
	server, err := s.Network(target).Discover(ctx, target.URL)
	if err != nil {
		return "", err
	}
	// A server that has forgotten a client says so only on its own page, from which the browser does not come back.
	stranded, err := database.Column[uuid.UUID](ctx, s.DB, `SELECT id FROM connector_flows WHERE user_id = $1 AND service = $2 AND NOT returned`, target.UserID, target.Service)
	if err == nil && len(stranded) > 0 {
		err = s.doubtClient(ctx, target.Service)
	}
	if err != nil {
		return "", err
	}
	client, err := s.client(ctx, target, typed, server)
	if err != nil {
		return "", err
	}
	existing, err := s.Of(ctx, target.UserID, target.Service)
	if err != nil {
		return "", err
	}
	if before := existing[target.Service]; before.Serves(target) {
		server.Scopes = oauthclient.Union(before.Scopes, before.WantedScopes, server.Scopes)
	}
	id, state := uuid.New(), rand.Text()
	request, page := server.Authorize(client, server.Scopes, state)
	return page, s.DB.InTx(ctx, func(tx *database.Tx) error {
		tx.Last(`
			INSERT INTO connector_flows (id, `+targetColumns+`, state_hash, browser_hash, next, request, expires_at)
			VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, now() + $12::interval)`,
			id, target.Service, target.ConnectorID, target.UserID, target.TeamID, target.Shared, target.URL,
			hash(state), hash(browserSecret), next, s.seal(id, requestField, request), FlowLifetime)
		s.Outbox.Add(tx, outbox.WakeConnectorOAuth, id)
		return nil
	})
}

// Return hands the query that the browser came back with to the flow's workflow, and waits for that to end.
// next is set also with an error, unless the flow is not this user's and this browser's. Such a flow is left as it is.
func (s *Store) Return(ctx context.Context, browser Browser, query url.Values) (next string, err error) {
	var f flow
	err = s.DB.InTx(ctx, func(tx *database.Tx) error {
		f, err = database.One[flow](ctx, tx, errBadState, selectFlows+`
			WHERE state_hash = $1 AND browser_hash = $2 AND user_id = $3 AND NOT returned AND expires_at > now() FOR UPDATE`,
			hash(query.Get("state")), hash(browser.Secret), browser.UserID)
		if err != nil {
			return err
		}
		request, err := open[oauthclient.Request](s.Box, f.ID, requestField, f.Request)
		if err != nil {
			return err
		}
		if refusal := request.Answered(query); refusal != nil {
			f.end(ctx, tx, refusal)
		} else {
			tx.Last(`UPDATE connector_flows SET returned = true, request = $2 WHERE id = $1`, f.ID, s.seal(f.ID, requestField, request))
		}
		s.Outbox.Add(tx, outbox.WakeConnectorOAuth, f.ID)
		return nil
	})
	if err != nil {
		return "", err
	}
	return f.Next, s.outcome(ctx, f.ID)
}

func (s *Store) outcome(ctx context.Context, id uuid.UUID) error {
	for deadline := time.Now().Add(outcomeTimeout); time.Now().Before(deadline) && wake.After(ctx, pollInterval); {
		f, err := database.One[flow](ctx, s.DB, errBadState, selectFlows+`WHERE id = $1`, id)
		switch {
		case err != nil:
			return err
		case f.Outcome == nil:
		case *f.Outcome == "":
			return nil
		default:
			return problem.New(problem.Upstream, *f.Outcome, "The connection could not be made.")
		}
	}
	return errPending
}

// Advance takes a flow's next step. It returns how long one that is still open has left, or else 0.
func (s *Store) Advance(ctx context.Context, id uuid.UUID) (time.Duration, error) {
	f, err := database.One[flow](ctx, s.DB, errBadState, selectFlows+`WHERE id = $1`, id)
	switch {
	case errors.Is(err, errBadState):
		return 0, nil
	case err != nil:
		return 0, err
	case !f.Returned && f.Left > 0:
		return f.Left, nil
	case !f.Returned:
		expired, err := s.DB.Exec(ctx, `DELETE FROM connector_flows WHERE id = $1 AND NOT returned`, id)
		if err == nil && expired.RowsAffected() == 0 { // The browser came back at the last moment.
			return s.Advance(ctx, id)
		}
		return 0, err
	case f.Outcome == nil:
		if err := s.redeem(ctx, f); err != nil {
			return 0, err
		}
		return s.Advance(context.WithoutCancel(ctx), id)
	case *f.Outcome != "":
		return 0, nil
	case f.Shared:
		return 0, s.Calls.Unblock(ctx, f.Service, nil)
	default:
		return 0, s.Calls.Unblock(ctx, f.Service, &f.UserID)
	}
}

// redeem ends a flow. A code works once, so a shutdown does not cut the request short, and a failure is not tried again.
func (s *Store) redeem(ctx context.Context, f flow) error {
	request, err := open[oauthclient.Request](s.Box, f.ID, requestField, f.Request)
	if err != nil {
		return err
	}
	grant, refusal := s.Network(f.Target).Redeem(context.WithoutCancel(ctx), request)
	return database.Outwait(ctx, func(ctx context.Context) error {
		if errors.Is(refusal, oauthclient.ErrClientRefused) {
			if err := s.doubtClient(ctx, f.Service); err != nil {
				return err
			}
		}
		return s.DB.InTx(ctx, func(tx *database.Tx) error {
			// The flow is gone if the connector has changed, or the user has left its team.
			stillOpen, err := database.Column[uuid.UUID](ctx, tx, `SELECT id FROM connector_flows WHERE id = $1 AND outcome IS NULL FOR UPDATE`, f.ID)
			if err != nil || len(stillOpen) == 0 {
				return err
			}
			if f.end(ctx, tx, refusal); refusal == nil {
				tx.Last(`DELETE FROM connections WHERE service = $1 AND (shared OR $2 OR user_id = $3)`, f.Service, f.Shared, f.UserID)
				tx.Last(`
					INSERT INTO connections (id, `+targetColumns+`, tokens, scopes, refresh_at)
					SELECT id, `+targetColumns+`, $2, $3, now() + $4::interval FROM connector_flows WHERE id = $1`,
					f.ID, s.seal(f.ID, tokensField, grant), oauthclient.Union(request.Scopes), refreshAfter(grant))
			}
			return nil
		})
	})
}

// end stores only a failure's code, and leaves the rest to the log.
func (f flow) end(ctx context.Context, tx *database.Tx, failure error) {
	outcome := ""
	if known, failed := problem.As(failure); failed {
		outcome = known.Code
		slog.InfoContext(ctx, "A connection was not made", "service", f.Service, "user", f.UserID, "error", failure)
	}
	tx.Last(`UPDATE connector_flows SET returned = true, request = NULL, outcome = $2 WHERE id = $1`, f.ID, outcome)
}

// Prune deletes the flows that have ended, and those whose workflow was lost.
func (s *Store) Prune(ctx context.Context) error {
	if _, err := s.DB.Exec(ctx, `DELETE FROM connector_flows WHERE expires_at < now() - $1::interval`, FlowLifetime); err != nil {
		return fmt.Errorf("delete old OAuth flows: %w", err)
	}
	return nil
}
