package account

import (
	"context"
	"fmt"
	"time"

	"planchat/internal/database"
	"planchat/internal/mail"
)

// An address that the identity provider has not verified is confirmed for a browser, and not for whoever
// claimed it last. That may be a stranger, and the owner can't tell the two mails apart.

// confirmationLifetime covers the way to the provider and back.
const confirmationLifetime = time.Hour

func confirmationHash(browserSecret, email string) []byte {
	return hashSecret(email + " " + browserSecret)
}

// Confirm spends a verification link, and remembers that the browser with this secret reads the address's mail.
func (s *Store) Confirm(ctx context.Context, secret, browserSecret string) error {
	return s.db.InTx(ctx, func(tx *database.Tx) error {
		found, err := spendLink(ctx, tx, purposeVerify, secret)
		if err != nil {
			return err
		}
		_, err = tx.Exec(ctx, `
			INSERT INTO account_links (secret_hash, purpose, email, expires_at) VALUES ($1, $2, $3, now() + $4::interval)
			ON CONFLICT (secret_hash) DO UPDATE SET expires_at = excluded.expires_at`,
			confirmationHash(browserSecret, *found.Email), purposeConfirmed, found.Email, confirmationLifetime)
		if err != nil {
			return fmt.Errorf("store a confirmation: %w", err)
		}
		return nil
	})
}

// Confirmed reports whether a browser has just confirmed an address. The account that it leads to uses that up.
func Confirmed(ctx context.Context, q database.Querier, browserSecret, email string) (confirmed bool, err error) {
	err = q.QueryRow(ctx, `SELECT EXISTS (SELECT FROM account_links WHERE secret_hash = $1 AND purpose = $2 AND expires_at > now())`,
		confirmationHash(browserSecret, mail.Normal(email)), purposeConfirmed).Scan(&confirmed)
	if err != nil {
		return false, fmt.Errorf("look for a confirmation: %w", err)
	}
	return confirmed, nil
}
