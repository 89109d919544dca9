// Package budget limits what each user's model calls may take, and tells users where they stand.
//
// It counts the calls that package usage has recorded. Nothing is reserved, so calls in flight can go past a limit.
package budget

import (
	"context"
	"fmt"
	"time"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/database"
	"planchat/internal/problem"
)

// ErrExceeded matches what [Budgets.Check] returns at a limit.
var ErrExceeded = problem.New(problem.TooMany, "budget_exceeded", "You have used up your budget.")

// Budgets knows every user's limits.
type Budgets struct {
	db        *database.DB
	defaults  []Limit
	overrides overrides
}

// New returns the budgets that the config and the database set.
func New(db *database.DB, cfg config.Config) *Budgets {
	return &Budgets{db: db, defaults: configured(cfg.Budgets)}
}

// Allowance is a limit, and how much of it a user has used.
type Allowance struct {
	Limit
	Used    float64    `json:"used"`
	Left    float64    `json:"left"`
	LiftsAt *time.Time `json:"lifts_at" doc:"When enough has aged out for the next call. Null unless the limit is reached."`
}

// Check returns [ErrExceeded], with the time at which the last of the reached limits lifts, if the user may make no call now.
func (b *Budgets) Check(ctx context.Context, userID uuid.UUID) error {
	measures, err := b.measure(ctx, userID)
	if err != nil {
		return err
	}
	var longest measure
	for _, m := range measures {
		if m.LiftsAt != nil && (longest.LiftsAt == nil || m.LiftsAt.After(*longest.LiftsAt)) {
			longest = m
		}
	}
	if longest.LiftsAt == nil {
		return nil
	}
	// Rounded up, so that trying at the stated minute works.
	minute := longest.LiftsAt.Add(time.Minute - 1).Truncate(time.Minute).In(location(longest.TimeZone))
	exceeded := problem.New(ErrExceeded.Kind, ErrExceeded.Code, "You have reached your limit of %s. It lifts on %s (%s).",
		longest.Limit, minute.Format("Monday, 2 January at 15:04"), minute.Location())
	exceeded.RetryAfter = longest.LiftsAt.Sub(longest.Now)
	return exceeded
}

// Allowances returns the limits that hold for a user, the shortest period first.
func (b *Budgets) Allowances(ctx context.Context, userID uuid.UUID) ([]Allowance, error) {
	measures, err := b.measure(ctx, userID)
	allowances := make([]Allowance, len(measures))
	for i, m := range measures {
		allowances[i] = m.Allowance
	}
	return allowances, err
}

type measure struct {
	Allowance
	TimeZone string
	// Now is the database's, as the times of the calls are.
	Now time.Time
}

// measure makes one query, and none for a user without limits.
func (b *Budgets) measure(ctx context.Context, userID uuid.UUID) ([]measure, error) {
	limits, err := b.limitsOf(ctx, userID)
	if err != nil || len(limits) == 0 {
		return nil, err
	}
	var periods, units []string
	var amounts, seconds []float64
	for _, limit := range limits {
		periods, units = append(periods, string(limit.Per)), append(units, string(limit.Unit))
		amounts, seconds = append(amounts, limit.Amount), append(seconds, lengthOf[limit.Per].Seconds())
	}
	// Dollars are added as whole billionths, so that ten calls of $0.10 reach $1.
	// A limit lifts when the call ages out that, with all later ones, fills it.
	const (
		taken    = `CASE l.unit WHEN 'cost' THEN round(coalesce(cost, 0) * scale) ELSE input_tokens + output_tokens END`
		inPeriod = `FROM model_calls WHERE user_id = $1 AND created_at > now() - length`
	)
	measures, err := database.All[measure](ctx, b.db, `
		SELECT l.per, l.unit, l.amount, used / scale, greatest(round(l.amount * scale) - used, 0) / scale,
			CASE WHEN used >= round(l.amount * scale) THEN (
				SELECT created_at + length
				FROM (SELECT created_at, sum(`+taken+`) OVER (ORDER BY created_at DESC) AS since `+inPeriod+`) calls
				WHERE since >= round(l.amount * scale) ORDER BY created_at DESC LIMIT 1
			) END,
			u.time_zone, now()
		FROM users u, unnest($2::text[], $3::text[], $4::float8[], $5::float8[]) AS l (per, unit, amount, seconds),
			LATERAL (SELECT make_interval(secs => l.seconds) AS length, CASE l.unit WHEN 'cost' THEN 1e9 ELSE 1 END::float8 AS scale) s,
			LATERAL (SELECT coalesce(sum(`+taken+`), 0) AS used `+inPeriod+`) total
		WHERE u.id = $1
		ORDER BY l.seconds, l.unit DESC`,
		userID, periods, units, amounts, seconds)
	if err != nil {
		return nil, fmt.Errorf("measure a user's budget: %w", err)
	}
	return measures, nil
}

// location is UTC for a user who has no time zone yet.
func location(timeZone string) *time.Location {
	if zone, err := time.LoadLocation(timeZone); err == nil {
		return zone
	}
	return time.UTC
}
