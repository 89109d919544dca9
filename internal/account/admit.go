package account

import (
	"context"
	"fmt"
	"slices"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/database"
	"planchat/internal/mail"
	"planchat/internal/problem"
)

// ErrNotAdmitted refuses someone whom the sign-up policy does not let in.
var ErrNotAdmitted = problem.New(problem.Forbidden, "not_admitted", "This address can't create an account here. Ask an admin for an invitation.")

// Newcomer is someone who wants an account.
type Newcomer struct {
	Email string
	Name  string
	// Verified means that they have proved to own the address.
	Verified bool
	// Vouched means that the organisation's own identity provider let them in. It replaces the policy, but not the approval.
	Vouched bool
	// Language is their browser's Accept-Language.
	Language string
}

// admission is what the rules grant the owner of an address.
type admission struct{ admitted, approved, admin bool }

// Admit creates an account if the sign-up policy allows it. Every way of joining comes through here.
//
// An unverified address gets a mail with a link, and an account that can do nothing and only stands for the claim.
// If it can't have an account, the answer is [ErrUnverified] whatever the reason, since the address may be someone else's.
func (s *Store) Admit(ctx context.Context, tx *database.Tx, newcomer Newcomer) (User, error) {
	user, err := s.admit(ctx, tx, newcomer, nil)
	if _, refused := problem.As(err); refused && !newcomer.Verified {
		return User{}, ErrUnverified
	}
	return user, err
}

func (s *Store) admit(ctx context.Context, tx *database.Tx, newcomer Newcomer, passwordHash *string) (User, error) {
	email, err := mail.Address(newcomer.Email)
	if err != nil {
		return User{}, err
	}
	granted, err := s.judge(ctx, tx, email, newcomer.Vouched)
	if err != nil {
		return User{}, err
	}
	if !granted.admitted {
		return User{}, ErrNotAdmitted
	}
	user, err := insertUser(ctx, tx, NewUser{Email: email, Name: newcomer.Name}, passwordHash)
	if err != nil {
		return User{}, err
	}
	user, err = database.One[User](ctx, tx, ErrNoUser, `
		UPDATE users u SET email_verified = false, vouched = $2, browser_language = $3 WHERE id = $1 RETURNING `+userColumns,
		user.ID, newcomer.Vouched, mail.Language(newcomer.Language))
	if err != nil {
		return User{}, err
	}
	if newcomer.Verified {
		return s.grant(ctx, tx, user.ID, granted)
	}
	return user, s.queueMail(ctx, tx, mail.Request{Kind: mail.Verification, Email: email, Language: newcomer.Language})
}

// judge applies the rules to an address as if it were verified.
func (s *Store) judge(ctx context.Context, q database.Querier, email string, vouched bool) (admission, error) {
	rules := s.options.Signup
	if rules.Policy != config.SignupClosed {
		invited, err := database.Column[bool](ctx, q, `SELECT admin FROM invitations i WHERE email = $1 AND `+invitationStands, email)
		if err != nil {
			return admission{}, fmt.Errorf("look for an invitation: %w", err)
		}
		if len(invited) > 0 {
			return admission{admitted: true, approved: true, admin: invited[0]}, nil
		}
	}
	if s.namedAdmin(email) {
		return admission{admitted: true, approved: true}, nil // The sign-in makes them an admin.
	}
	inDomain := rules.Policy == config.SignupByDomain && slices.Contains(rules.Domains, mail.Domain(email))
	return admission{admitted: vouched || inDomain || rules.Policy == config.SignupOpen, approved: !rules.Approval}, nil
}

func (s *Store) namedAdmin(email string) bool {
	named := s.options.AdminEmails
	return slices.Contains(named, email) || slices.Contains(named, "*@"+mail.Domain(email))
}

// grant marks an account's address as verified, gives it what the rules grant, and uses up its invitation.
func (s *Store) grant(ctx context.Context, tx *database.Tx, userID uuid.UUID, granted admission) (User, error) {
	user, err := database.One[User](ctx, tx, ErrNoUser, `
		UPDATE users u SET email_verified = true, approved = $2, admin = $3 WHERE id = $1 RETURNING `+userColumns,
		userID, granted.approved, granted.admin)
	if err != nil {
		return User{}, err
	}
	if err := dropInvitation(ctx, tx, user.Email); err != nil {
		return User{}, err
	}
	if user.Status == StatusActive {
		mail.Queue(tx, s.options.Outbox, mail.Request{Kind: mail.Welcome, Email: user.Email})
	}
	return user, nil
}
