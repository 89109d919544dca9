package budget

import (
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/problem"
)

var (
	errRepeatedLimit = problem.New(problem.Invalid, "limit_repeated", "There can be one limit for each period and unit.")
	errAmount        = problem.New(problem.Invalid, "limit_invalid", "A limit is a whole number of tokens from 1 on, or from 0.01 to a billion US dollars.")
)

// OwnLimit replaces the config's limit of the same period and unit for one user.
type OwnLimit struct {
	Per    Period   `json:"per" enum:"hour,day,month"`
	Unit   Unit     `json:"unit" enum:"tokens,cost"`
	Amount *float64 `json:"amount" doc:"Null is no limit."`
}

func (l OwnLimit) String() string {
	if l.Amount == nil {
		return fmt.Sprintf("unlimited %s per %s", l.Unit, l.Per)
	}
	return Limit{l.Per, l.Unit, *l.Amount}.String()
}

func (l OwnLimit) valid() bool {
	switch {
	case l.Amount == nil:
		return true
	case l.Unit == Cost:
		return *l.Amount >= 0.01 && *l.Amount <= 1e9
	default:
		return *l.Amount >= 1 && *l.Amount <= 1e15 && *l.Amount == math.Trunc(*l.Amount)
	}
}

// UserBudget is one user's limits, as admins see them.
type UserBudget struct {
	Defaults []Limit     `json:"defaults" doc:"Those of the config."`
	Own      []OwnLimit  `json:"own"`
	InForce  []Allowance `json:"in_force" doc:"What follows from both, and how much of it is used."`
}

// Of returns a user's budget.
func (b *Budgets) Of(ctx context.Context, userID uuid.UUID) (UserBudget, error) {
	own, err := database.All[OwnLimit](ctx, b.db, `SELECT per, unit, amount FROM user_budgets WHERE user_id = $1 ORDER BY per, unit`, userID)
	if err != nil {
		return UserBudget{}, fmt.Errorf("read a user's own limits: %w", err)
	}
	inForce, err := b.Allowances(ctx, userID)
	return UserBudget{append([]Limit{}, b.defaults...), own, inForce}, err
}

// Set replaces a user's own limits. They hold at once in this process, and in others within [overridesLast].
func (b *Budgets) Set(ctx context.Context, userID uuid.UUID, limits []OwnLimit) error {
	for i, limit := range limits {
		if !limit.valid() {
			return errAmount
		}
		if slices.ContainsFunc(limits[:i], func(other OwnLimit) bool { return other.Per == limit.Per && other.Unit == limit.Unit }) {
			return errRepeatedLimit
		}
	}
	err := b.db.InTx(ctx, func(tx *database.Tx) error {
		tx.Last(`SELECT FROM users WHERE id = $1 FOR NO KEY UPDATE`, userID) // Two admins' lists must not mix.
		tx.Last(`DELETE FROM user_budgets WHERE user_id = $1`, userID)
		for _, limit := range limits {
			tx.Last(`INSERT INTO user_budgets VALUES ($1, $2, $3, $4)`, userID, limit.Per, limit.Unit, limit.Amount)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("store a user's own limits: %w", err)
	}
	b.overrides.mu.Lock()
	defer b.overrides.mu.Unlock()
	b.overrides.readAt = time.Time{}
	return nil
}
