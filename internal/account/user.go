// Package account knows who the users are, and how each proves it.
//
// Passwords, session cookies, API tokens and one-time links are stored only as hashes.
package account

import (
	"cmp"
	"context"
	"fmt"
	"net/mail"
	"runtime"
	"strings"
	"time"
	_ "time/tzdata" // A small container has no zone files.

	"github.com/google/uuid"

	"planchat/internal/cleantext"
	"planchat/internal/database"
	"planchat/internal/event"
	"planchat/internal/problem"
)

// DevEmail is the address of the admin that everyone is under DEV_ONLY_NO_AUTH.
const DevEmail = "dev@localhost"

const (
	maxEmailBytes = 254
	userColumns   = `u.id, u.email, u.name, u.admin, u.language, u.theme, u.time_zone`
)

// The refusals about users.
var (
	ErrNoUser     = problem.Missing("user")
	ErrEmailTaken = problem.New(problem.Conflict, "email_taken", "There is already an account with this email address.")
	errTimeZone   = problem.New(problem.Invalid, "time_zone_invalid", "The time zone must be an IANA name, such as Europe/Berlin.")
	errNoName     = problem.New(problem.Invalid, "name_empty", "The name can't be empty.")
)

// User is a person with an account.
type User struct {
	ID       uuid.UUID `json:"id" format:"uuid"`
	Email    string    `json:"email"`
	Name     string    `json:"name"`
	Admin    bool      `json:"admin"`
	Language string    `json:"language" enum:"auto,en,de"`
	Theme    string    `json:"theme" enum:"system,light,dark"`
	TimeZone string    `json:"time_zone" example:"Europe/Berlin" doc:"Empty until it is set. The UI sets it to the browser's."`
}

// Options adjust a [Store]. The zero value suits the command line.
type Options struct {
	// Events tells a user's open streams of changes to the account.
	Events          *event.Log
	SessionLifetime time.Duration
	// CheapPasswords lowers the cost of hashing, for tests.
	CheapPasswords bool
}

// Store keeps accounts.
type Store struct {
	db      *database.DB
	options Options
	// hashing admits one password at a time for each core, which bounds the memory that sign-ins take.
	hashing chan struct{}
}

// NewStore returns the accounts in db.
func NewStore(db *database.DB, options Options) *Store {
	return &Store{db: db, options: options, hashing: make(chan struct{}, runtime.GOMAXPROCS(0))}
}

// NewUser describes an account to create. With no name, the start of the email address stands in.
type NewUser struct {
	Email string
	Name  string
	Admin bool
}

// Create adds an account that has no password yet.
func (s *Store) Create(ctx context.Context, user NewUser) (User, error) {
	return insertUser(ctx, s.db, user, nil)
}

func insertUser(ctx context.Context, q database.Querier, user NewUser, passwordHash *string) (User, error) {
	email := normalEmail(user.Email)
	if parsed, err := mail.ParseAddress(email); err != nil || parsed.Address != email || len(email) > maxEmailBytes {
		return User{}, problem.New(problem.Invalid, "email_invalid", "%q is not an email address.", cleantext.Shorten(email, 80))
	}
	localPart, _, _ := strings.Cut(email, "@")
	return database.One[User](ctx, q, ErrEmailTaken, `
		INSERT INTO users AS u (id, email, name, admin, password_hash) VALUES ($1, $2, $3, $4, $5)
		ON CONFLICT (email) DO NOTHING RETURNING `+userColumns,
		uuid.New(), email, cmp.Or(cleantext.Line(user.Name), localPart), user.Admin, passwordHash)
}

func normalEmail(email string) string {
	return strings.ToLower(strings.TrimSpace(cleantext.Clean(email)))
}

// ByEmail finds an account, whatever the letter case.
func (s *Store) ByEmail(ctx context.Context, email string) (User, error) {
	return database.One[User](ctx, s.db, ErrNoUser, `SELECT `+userColumns+` FROM users u WHERE email = $1`, normalEmail(email))
}

// ByID finds an account.
func (s *Store) ByID(ctx context.Context, id uuid.UUID) (User, error) {
	return database.One[User](ctx, s.db, ErrNoUser, `SELECT `+userColumns+` FROM users u WHERE id = $1`, id)
}

// DevUser returns the admin with [DevEmail], and creates it if need be.
func (s *Store) DevUser(ctx context.Context) (User, error) {
	return database.One[User](ctx, s.db, ErrNoUser, `
		INSERT INTO users AS u (id, email, name, admin) VALUES ($1, $2, 'Developer', true)
		ON CONFLICT (email) DO UPDATE SET admin = true RETURNING `+userColumns, uuid.New(), DevEmail)
}

// ProfileChange sets the fields that it has.
type ProfileChange struct {
	Name     *string `json:"name,omitempty" maxLength:"100"`
	Language *string `json:"language,omitempty" enum:"auto,en,de"`
	Theme    *string `json:"theme,omitempty" enum:"system,light,dark"`
	TimeZone *string `json:"time_zone,omitempty" maxLength:"64"`
}

// UpdateProfile changes what users may change about themselves.
func (s *Store) UpdateProfile(ctx context.Context, userID uuid.UUID, change ProfileChange) (user User, err error) {
	if change.Name != nil {
		if change.Name = new(cleantext.Line(*change.Name)); *change.Name == "" {
			return User{}, errNoName
		}
	}
	if change.TimeZone != nil {
		if _, err := time.LoadLocation(*change.TimeZone); err != nil || *change.TimeZone == "Local" {
			return User{}, errTimeZone
		}
	}
	err = s.change(ctx, userID, func(tx *database.Tx) error {
		user, err = database.One[User](ctx, tx, ErrNoUser, `
			UPDATE users u SET name = coalesce($2, name), language = coalesce($3, language), theme = coalesce($4, theme),
				time_zone = coalesce($5, time_zone)
			WHERE id = $1 RETURNING `+userColumns, userID, change.Name, change.Language, change.Theme, change.TimeZone)
		return err
	})
	return user, err
}

// change commits fn with an event, on which the user's streams check their credentials again.
func (s *Store) change(ctx context.Context, userID uuid.UUID, fn func(*database.Tx) error) error {
	return s.db.InTx(ctx, func(tx *database.Tx) error {
		if s.options.Events != nil {
			s.options.Events.Append(tx, userID, event.AccountChanged, userID)
		}
		return fn(tx)
	})
}

// Prune deletes expired sessions and links.
func (s *Store) Prune(ctx context.Context) error {
	_, err := s.db.Exec(ctx, `
		WITH links AS (DELETE FROM account_links WHERE expires_at < now())
		DELETE FROM sessions WHERE expires_at < now()`)
	if err != nil {
		return fmt.Errorf("delete expired sessions and links: %w", err)
	}
	return nil
}
