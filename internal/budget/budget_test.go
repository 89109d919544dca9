package budget_test

import (
	"errors"
	"fmt"
	"reflect"
	"testing"
	"time"

	"github.com/google/uuid"

	"planchat/internal/apptest/testdb"
	"planchat/internal/budget"
	"planchat/internal/config"
	"planchat/internal/database"
	"planchat/internal/problem"
)

const day = 24 * time.Hour

type call struct {
	ago    time.Duration
	tokens int
	cost   *float64
}

// ledger writes users and their calls, counting back from one moment.
type ledger struct {
	testing.TB
	db  *database.DB
	now time.Time
}

func newLedger(t testing.TB) ledger {
	return ledger{t, testdb.New(t), time.Now().Truncate(time.Second)}
}

func (l ledger) exec(sql string, args ...any) {
	l.Helper()
	if _, err := l.db.Exec(l.Context(), sql, args...); err != nil {
		l.Fatal(err)
	}
}

func (l ledger) user(calls ...call) uuid.UUID {
	l.Helper()
	id := uuid.New()
	l.exec(`INSERT INTO users (id, email, name, time_zone) VALUES ($1, $2, 'Ada', 'Asia/Calcutta')`, id, id.String()+"@example.com")
	for _, c := range calls {
		l.record(id, "local/a", c)
	}
	return id
}

func (l ledger) record(userID uuid.UUID, model string, c call) {
	l.Helper()
	l.exec(`
		INSERT INTO model_calls (id, user_id, purpose, model, input_tokens, output_tokens, cached_tokens, estimated, cost, duration_ms, created_at)
		VALUES (gen_random_uuid(), $1, 'title', $2, $3, 1, 0, false, $4, 1, $5)`, userID, model, c.tokens-1, c.cost, l.now.Add(-c.ago))
}

func (l ledger) budgets(limits ...config.Budget) *budget.Budgets {
	return budget.New(l.db, config.Config{Budgets: limits})
}

func tokensPer(period string, tokens int64) config.Budget {
	return config.Budget{Per: period, Tokens: &tokens}
}

func TestALimitLiftsWhenEnoughHasAgedOut(t *testing.T) {
	l := newLedger(t)
	l.user(call{time.Minute, 1e6, new(100.0)})
	hourly, daily, monthly := tokensPer("hour", 1000), tokensPer("day", 2000), config.Budget{Per: "month", Cost: new(0.8)}
	for _, tc := range []struct {
		name    string
		calls   []call
		reached string
		liftsIn time.Duration
	}{
		{name: "another user's calls don't count"},
		{name: "one token is left", calls: []call{{time.Minute, 999, nil}}},
		{name: "old calls don't count", calls: []call{{61 * time.Minute, 1000, nil}, {25 * time.Hour, 5000, nil}, {31 * day, 1, new(9.0)}}},
		{"exactly at the limit", []call{{50 * time.Minute, 400, nil}, {time.Minute, 600, nil}}, "1,000 tokens per hour", 10 * time.Minute},
		{"the oldest call is not enough", []call{{50 * time.Minute, 10, nil}, {20 * time.Minute, 600, nil}, {time.Minute, 600, nil}}, "1,000 tokens per hour", 40 * time.Minute},
		{"the later of two limits", []call{{20 * time.Hour, 1000, nil}, {time.Minute, 1000, nil}}, "2,000 tokens per day", 4 * time.Hour},
		{"the shorter period can be the later", []call{{day - 5*time.Minute, 1000, nil}, {time.Minute, 1000, nil}}, "1,000 tokens per hour", 59 * time.Minute},
		{"cents add up exactly", []call{{29 * day, 1, new(0.1)}, {2 * day, 1, nil}, {day, 1, new(0.7)}}, "$0.80 per month", day},
	} {
		t.Run(tc.name, func(t *testing.T) {
			err := l.budgets(monthly, hourly, daily).Check(t.Context(), l.user(tc.calls...))
			if tc.reached == "" {
				if err != nil {
					t.Fatal(err)
				}
				return
			}
			exceeded, _ := problem.As(err)
			if !errors.Is(err, budget.ErrExceeded) {
				t.Fatalf("got %v", err)
			}
			liftsAt := l.now.Add(tc.liftsIn)
			stated := liftsAt.Add(59 * time.Second).In(time.FixedZone("", 5*3600+1800)).Format("Monday, 2 January at 15:04")
			if want := fmt.Sprintf("You have reached your limit of %s. It lifts on %s (Asia/Calcutta).", tc.reached, stated); exceeded.Message != want {
				t.Errorf("got  %s\nwant %s", exceeded.Message, want)
			}
			if exceeded.RetryAfter > tc.liftsIn || exceeded.RetryAfter < time.Until(liftsAt) {
				t.Errorf("retry after %s, want just under %s", exceeded.RetryAfter, tc.liftsIn)
			}
		})
	}
}

func TestAUsersOwnLimitReplacesTheDefaultOfItsKind(t *testing.T) {
	l := newLedger(t)
	spent := call{time.Minute, 150, new(0.25)}
	ada, ben := l.user(spent), l.user(spent)
	l.exec(`INSERT INTO user_budgets VALUES ($1, 'hour', 'tokens', NULL), ($1, 'day', 'tokens', 500), ($1, 'hour', 'cost', 1)`, ada)
	budgets := l.budgets(tokensPer("hour", 100), tokensPer("day", 100), tokensPer("month", 900))

	got, err := budgets.Allowances(t.Context(), ada)
	want := []budget.Allowance{
		{Limit: budget.Limit{Per: budget.Hour, Unit: budget.Cost, Amount: 1}, Used: 0.25, Left: 0.75},
		{Limit: budget.Limit{Per: budget.Day, Unit: budget.Tokens, Amount: 500}, Used: 150, Left: 350},
		{Limit: budget.Limit{Per: budget.Month, Unit: budget.Tokens, Amount: 900}, Used: 150, Left: 750},
	}
	if err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %#v, %v", got, err)
	}
	if err := budgets.Check(t.Context(), ben); !errors.Is(err, budget.ErrExceeded) {
		t.Errorf("the defaults should still hold for others: %v", err)
	}
}

func TestACheckMakesOneQueryAndNoneWithoutLimits(t *testing.T) {
	l := newLedger(t)
	ada := l.user(call{time.Minute, 5, nil})
	for want, budgets := range []*budget.Budgets{l.budgets(), l.budgets(tokensPer("hour", 100), tokensPer("day", 100))} {
		var queries int64
		// The first check also reads the overrides.
		for range 2 {
			before := l.db.Stat().AcquireCount()
			if err := budgets.Check(t.Context(), ada); err != nil {
				t.Fatal(err)
			}
			queries = l.db.Stat().AcquireCount() - before
		}
		if queries != int64(want) {
			t.Errorf("%d queries, want %d", queries, want)
		}
	}
}

// BenchmarkCheck has a user with 10,000 calls in the month, among 100,000 of others.
func BenchmarkCheck(b *testing.B) {
	l := newLedger(b)
	ada := l.user()
	for range 10 {
		l.user()
	}
	l.exec(`
		INSERT INTO model_calls (id, user_id, purpose, model, input_tokens, output_tokens, cached_tokens, estimated, cost, duration_ms, created_at)
		SELECT gen_random_uuid(), id, 'reply', 'local/a', 900, 100, 0, false, 0.001, 1, now() - n * interval '4 minutes'
		FROM generate_series(1, 10000) n, users ORDER BY n DESC`)
	l.exec(`VACUUM ANALYZE model_calls`)
	budgets := l.budgets(tokensPer("day", 1e9), config.Budget{Per: "month", Cost: new(100.0)})
	for b.Loop() {
		if err := budgets.Check(b.Context(), ada); err != nil {
			b.Fatal(err)
		}
	}
}
