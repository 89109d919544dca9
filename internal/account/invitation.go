package account

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/database"
	"planchat/internal/mail"
	"planchat/internal/paging"
	"planchat/internal/problem"
)

const (
	// invitationLifetime outlasts the mailed link: the person can ask for a new one, or use single sign-on.
	invitationLifetime = 14 * 24 * time.Hour
	invitationColumns  = `i.id, i.email, i.admin, (SELECT name FROM users WHERE id = i.invited_by), i.created_at, i.expires_at`
	// invitationStands also asks after the sender, whom the identity provider can demote or suspend.
	invitationStands = `i.expires_at > now() AND EXISTS (SELECT FROM users WHERE id = i.invited_by AND admin AND status = 'active')`
)

var (
	errNoInvitation = problem.Missing("invitation")
	errSignupClosed = problem.New(problem.Conflict, "signup_closed", `Nobody can be invited while [signup] policy is "closed".`)
)

// Invitation lets an address create an account, with no wait for approval.
type Invitation struct {
	ID        uuid.UUID `json:"id" format:"uuid"`
	Email     string    `json:"email"`
	Admin     bool      `json:"admin"`
	InvitedBy string    `json:"invited_by" doc:"The admin's name."`
	CreatedAt time.Time `json:"created_at"`
	ExpiresAt time.Time `json:"expires_at"`
}

// Invite mails an invitation in a language, and replaces an earlier one to the same address.
func (s *Store) Invite(ctx context.Context, adminID uuid.UUID, email string, asAdmin bool, language string) (invitation Invitation, err error) {
	if s.options.Signup.Policy == config.SignupClosed {
		return Invitation{}, errSignupClosed
	}
	if email, err = mail.Address(email); err != nil {
		return Invitation{}, err
	}
	err = s.db.InTx(ctx, func(tx *database.Tx) error {
		invitation, err = database.One[Invitation](ctx, tx, ErrEmailTaken, `
			INSERT INTO invitations AS i (id, email, admin, invited_by, expires_at)
			SELECT $1, $2, $3, $4, now() + $5::interval WHERE NOT EXISTS (SELECT FROM users WHERE email = $2 AND email_verified)
			ON CONFLICT (email) DO UPDATE SET admin = $3, invited_by = $4, created_at = now(), expires_at = excluded.expires_at
			RETURNING `+invitationColumns, uuid.New(), email, asAdmin, adminID, invitationLifetime)
		if err != nil {
			return err
		}
		return s.queueMail(ctx, tx, mail.Request{Kind: mail.Invitation, Email: email, Language: language})
	})
	return invitation, err
}

// Invitations lists the open invitations, newest first.
func (s *Store) Invitations(ctx context.Context, page paging.Request) (paging.List[Invitation], error) {
	after, err := page.Position()
	if err != nil {
		return paging.List[Invitation]{}, err
	}
	invitations, err := database.All[Invitation](ctx, s.db, `
		SELECT `+invitationColumns+` FROM invitations i WHERE `+invitationStands+` AND (created_at, id) < ($1, $2)
		ORDER BY created_at DESC, id DESC LIMIT $3`, after.Time, after.ID, page.Limit+1)
	return paging.Cut(page, invitations, func(i Invitation) paging.Position { return paging.Position{Time: i.CreatedAt, ID: i.ID} }), err
}

// WithdrawInvitation ends an invitation and its links.
func (s *Store) WithdrawInvitation(ctx context.Context, id uuid.UUID) error {
	invitation, err := database.One[Invitation](ctx, s.db, errNoInvitation, `SELECT `+invitationColumns+` FROM invitations i WHERE id = $1`, id)
	if err != nil {
		return err
	}
	return dropInvitation(ctx, s.db, invitation.Email)
}

// dropInvitation also ends the links that would create an account for the address.
func dropInvitation(ctx context.Context, q database.Querier, email string) error {
	_, err := q.Exec(ctx, `
		WITH links AS (DELETE FROM account_links WHERE email = $1)
		DELETE FROM invitations WHERE email = $1`, email)
	if err != nil {
		return fmt.Errorf("end an invitation: %w", err)
	}
	return nil
}

func (s *Store) writeInvitation(ctx context.Context, letter *mail.Letter, site string) error {
	invitation, err := database.One[Invitation](ctx, s.db, errNothingToSay,
		`SELECT `+invitationColumns+` FROM invitations i WHERE email = $1 AND `+invitationStands, letter.To)
	if err != nil {
		return err
	}
	letter.Inviter, letter.Link = invitation.InvitedBy, site+"/auth/login"
	if !s.options.PasswordsOff {
		letter.Link, err = s.joinLink(ctx, site, letter.To)
	}
	return err
}
