package totp

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/google/uuid"
	"github.com/pquerna/otp/hotp"

	"planchat/internal/database"
	"planchat/internal/problem"
	"planchat/internal/ratelimit"
)

const (
	stepSeconds     = 30
	appCodeDigits   = 6
	backupCodeCount = 10
	// The daily limit keeps a patient guesser's chance near one in 7,000 a day.
	failuresPerQuarterHour = 10
	failuresPerDay         = 50

	authenticatorColumns = `user_id, secret, last_step`
)

var errWrongCode = problem.New(problem.Invalid, "wrong_code", "The code is not right, or has been used.")

// lookalikes are the digits that no backup code has, and the letters that are mistaken for them.
var lookalikes = strings.NewReplacer("0", "o", "1", "l", "8", "b")

type authenticator struct {
	UserID   uuid.UUID
	Secret   []byte
	LastStep int64
}

func lockAuthenticator(ctx context.Context, tx *database.Tx, userID uuid.UUID) (authenticator, error) {
	return database.One[authenticator](ctx, tx, errOff,
		`SELECT `+authenticatorColumns+` FROM authenticators WHERE user_id = $1 AND confirmed FOR UPDATE`, userID)
}

// Spend accepts a code from the user's app, or one of their backup codes, once.
func (s *Store) Spend(ctx context.Context, userID uuid.UUID, code string) error {
	code = normalCode(code)
	return s.limited(ctx, userID, func(tx *database.Tx) error {
		app, err := lockAuthenticator(ctx, tx, userID)
		if err != nil {
			return err
		}
		if len(code) == appCodeDigits {
			return s.spendAppCode(ctx, tx, app, code)
		}
		spent, err := tx.Exec(ctx, `DELETE FROM backup_codes WHERE user_id = $1 AND code_hash = $2`, userID, hashBackupCode(userID, lookalikes.Replace(code)))
		if err == nil && spent.RowsAffected() == 0 {
			return errWrongCode
		}
		return err
	})
}

// limited counts failures by user, so that signing in again buys no more guesses.
func (s *Store) limited(ctx context.Context, userID uuid.UUID, try func(*database.Tx) error) error {
	limits := []ratelimit.Limit{
		{Key: "enter a code " + userID.String(), Attempts: failuresPerQuarterHour, Window: 15 * time.Minute},
		{Key: "enter a code today " + userID.String(), Attempts: failuresPerDay, Window: 24 * time.Hour},
	}
	if err := ratelimit.Take(ctx, s.DB, limits...); err != nil {
		return err
	}
	if err := s.DB.InTx(ctx, try); err != nil {
		return err
	}
	return ratelimit.Refund(ctx, s.DB, limits...)
}

// spendAppCode allows the app's clock to be one step off. The caller holds the row's lock.
func (s *Store) spendAppCode(ctx context.Context, tx *database.Tx, app authenticator, code string) error {
	if s.Box == nil {
		return errNoKey
	}
	secret, err := s.Box.Open(app.UserID, secretField, app.Secret)
	if err != nil {
		return fmt.Errorf("read the authenticator app's secret: %w", err)
	}
	now := time.Now().Unix() / stepSeconds
	for step := max(now-1, app.LastStep+1); step <= now+1; step++ {
		if hotp.Validate(code, uint64(step), string(secret)) { //nolint:gosec // A time after 1970.
			_, err := tx.Exec(ctx, `UPDATE authenticators SET last_step = $2 WHERE user_id = $1`, app.UserID, step)
			return err
		}
	}
	return errWrongCode
}

// normalCode forgives the spaces, dashes and capitals that come with typing a code off a screen or a page.
func normalCode(code string) string {
	return strings.ToLower(strings.ReplaceAll(strings.Join(strings.Fields(code), ""), "-", ""))
}

// hashBackupCode can be quick, since a code has 80 random bits.
func hashBackupCode(userID uuid.UUID, code string) []byte {
	sum := sha256.Sum256(append(userID[:], code...))
	return sum[:]
}

func replaceBackupCodes(ctx context.Context, tx *database.Tx, userID uuid.UUID) ([]string, error) {
	var codes []string
	var hashes [][]byte
	for range backupCodeCount {
		code := strings.ToLower(rand.Text()[:16])
		codes = append(codes, code[:4]+"-"+code[4:8]+"-"+code[8:12]+"-"+code[12:])
		hashes = append(hashes, hashBackupCode(userID, code))
	}
	_, err := tx.Exec(ctx, `
		WITH earlier AS (DELETE FROM backup_codes WHERE user_id = $1)
		INSERT INTO backup_codes (user_id, code_hash) SELECT $1, unnest($2::bytea[])`, userID, hashes)
	if err != nil {
		return nil, fmt.Errorf("store the backup codes: %w", err)
	}
	return codes, nil
}
