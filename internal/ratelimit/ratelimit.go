// Package ratelimit counts attempts in PostgreSQL, so that a limit holds across all processes.
package ratelimit

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math"
	"net/netip"
	"time"

	"planchat/internal/database"
	"planchat/internal/problem"
)

// Limit allows a number of attempts under one key, from the first of them until the window ends.
type Limit struct {
	Key      string
	Attempts int
	Window   time.Duration
}

func (l Limit) hash() []byte {
	sum := sha256.Sum256([]byte(l.Key))
	return sum[:]
}

// Take counts an attempt against each limit in turn, and refuses at the first that is used up.
func Take(ctx context.Context, q database.Querier, limits ...Limit) error {
	for _, limit := range limits {
		var attempts int
		var left time.Duration
		err := q.QueryRow(ctx, `
			INSERT INTO rate_limits AS r (key_hash, attempts, resets_at) VALUES ($1, 1, now() + $2::interval)
			ON CONFLICT (key_hash) DO UPDATE SET
				attempts  = CASE WHEN r.resets_at > now() THEN least(r.attempts, $3) + 1 ELSE 1 END,
				resets_at = CASE WHEN r.resets_at > now() THEN r.resets_at ELSE excluded.resets_at END
			RETURNING attempts, resets_at - now()`, limit.hash(), limit.Window, limit.Attempts).Scan(&attempts, &left)
		if err != nil {
			return fmt.Errorf("count an attempt: %w", err)
		}
		if attempts > limit.Attempts {
			refusal := problem.New(problem.TooMany, "too_many_attempts", "Too many attempts. Try again in %.0f min.", math.Ceil(left.Minutes()))
			refusal.RetryAfter = left
			return refusal
		}
	}
	return nil
}

// Refund takes back an attempt that turned out well, so that only failures add up.
func Refund(ctx context.Context, q database.Querier, limits ...Limit) error {
	for _, limit := range limits {
		if _, err := q.Exec(ctx, `UPDATE rate_limits SET attempts = greatest(attempts - 1, 0) WHERE key_hash = $1`, limit.hash()); err != nil {
			return fmt.Errorf("refund an attempt: %w", err)
		}
	}
	return nil
}

// Network names a client for a key. An IPv6 client has a whole /64 to pick addresses from.
func Network(address netip.Addr) string {
	if address.Is6() {
		return netip.PrefixFrom(address, 64).Masked().String()
	}
	return address.String()
}

// Prune deletes the counts whose window has ended.
func Prune(ctx context.Context, q database.Querier) error {
	_, err := q.Exec(ctx, `DELETE FROM rate_limits WHERE resets_at < now()`)
	return err
}
