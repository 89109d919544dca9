package account

import (
	"context"

	"planchat/internal/database"
)

// Sign-up asks for the address first, and for a password only behind the mailed link. A password that came
// earlier could be a stranger's, and trying it would tell them whether the address already had an account.

// joinLink returns a link that creates an account for email, or errNothingToSay.
func (s *Store) joinLink(ctx context.Context, site, email string) (string, error) {
	if s.options.PasswordsOff {
		return "", errNothingToSay
	}
	if err := s.mayJoin(ctx, email); err != nil {
		return "", err
	}
	return s.newLink(ctx, site+"/auth/join", purposeJoin, link{Email: &email})
}

func (s *Store) mayJoin(ctx context.Context, email string) error {
	granted, err := s.judge(ctx, s.db, email, false)
	if err == nil && !granted.admitted {
		return errNothingToSay
	}
	return err
}

// Join creates the account that a sign-up or invitation link is for, and signs it in. A refusal leaves the link usable.
func (s *Store) Join(ctx context.Context, secret, name, password, language string, client Client) (session Session, err error) {
	found, hash, err := s.hashForLink(ctx, purposeJoin, secret, password)
	if err != nil {
		return Session{}, err
	}
	err = s.db.InTx(ctx, func(tx *database.Tx) error {
		if _, err := spendLink(ctx, tx, purposeJoin, secret); err != nil {
			return err
		}
		user, err := s.admit(ctx, tx, Newcomer{Email: *found.Email, Name: name, Verified: true, Language: language}, &hash)
		if err != nil {
			return err
		}
		session, err = s.startSession(ctx, tx, user, client)
		return err
	})
	return session, err
}
