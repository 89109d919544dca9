package budget

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
)

// overridesLast is how long a changed override may take to reach a process.
const overridesLast = 30 * time.Second

// overrides is a copy of the table user_budgets. It spares users without limits a query before each model call.
type overrides struct {
	// mu guards both fields. The map is replaced, never changed.
	mu     sync.Mutex
	byUser map[uuid.UUID][]override
	readAt time.Time
}

// override replaces the default limit of the same period and unit. A nil amount lifts it.
type override struct {
	UserID uuid.UUID
	Per    Period
	Unit   Unit
	Amount *float64
}

func (b *Budgets) limitsOf(ctx context.Context, userID uuid.UUID) ([]Limit, error) {
	byUser, err := b.overrides.read(ctx, b.db)
	if err != nil {
		return nil, err
	}
	limits := slices.Clone(b.defaults)
	for _, own := range byUser[userID] {
		limits = slices.DeleteFunc(limits, func(l Limit) bool { return l.Per == own.Per && l.Unit == own.Unit })
		if own.Amount != nil {
			limits = append(limits, Limit{own.Per, own.Unit, *own.Amount})
		}
	}
	return limits, nil
}

func (o *overrides) read(ctx context.Context, q database.Querier) (map[uuid.UUID][]override, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if time.Since(o.readAt) < overridesLast {
		return o.byUser, nil
	}
	rows, err := database.All[override](ctx, q, `SELECT user_id, per, unit, amount FROM user_budgets`)
	if err != nil {
		return nil, fmt.Errorf("read the users' own budgets: %w", err)
	}
	o.byUser, o.readAt = map[uuid.UUID][]override{}, time.Now()
	for _, row := range rows {
		o.byUser[row.UserID] = append(o.byUser[row.UserID], row)
	}
	return o.byUser, nil
}
