package main

import (
	"cmp"
	"context"
	"sync"
	"time"
)

const (
	longAnswer = 200
	longPace   = 20 * time.Millisecond
	// settle lets the work that follows the last token end, so that its CPU time is counted.
	settle = time.Second
)

type burst struct {
	firstTokens []time.Duration
	total, cpu  time.Duration
	peak        memory
}

func measureBursts(ctx context.Context, site *installation, opts options) error {
	ctx, closeStreams := context.WithCancel(ctx)
	defer closeStreams()
	var users []*user
	for _, size := range []int{max(opts.burst/4, 1), opts.burst} {
		for len(users) < size {
			u, err := site.newUser(ctx)
			if err != nil {
				return err
			}
			users = append(users, u)
		}
		rounds := make([]burst, opts.rounds)
		for i := range rounds {
			if err := rounds[i].run(ctx, site, users); err != nil {
				return err
			}
		}
		firstToken := func(percent float64) float64 {
			return ms(medianOf(rounds, func(b burst) time.Duration { return percentile(b.firstTokens, percent) }))
		}
		heading("%d users at one instant, %d tokens each, which take the model %s (medians of %d)", size, longAnswer, (longAnswer-1)*longPace, opts.rounds)
		row("First token, p50 / p95", "%.0f / %.0f ms", firstToken(50), firstToken(95))
		row("Until the last answer has ended", "%.2f s", medianOf(rounds, func(b burst) time.Duration { return b.total }).Seconds())
		if canWatchProcesses {
			row("CPU a turn, with PostgreSQL and Temporal", "%.1f ms", ms(medianOf(rounds, func(b burst) time.Duration { return b.cpu }))/float64(size))
			row("Peak memory, with PostgreSQL and Temporal", "%s", memory{
				proportional: medianOf(rounds, func(b burst) int { return b.peak.proportional }),
				resident:     medianOf(rounds, func(b burst) int { return b.peak.resident }),
			})
		}
	}
	return nil
}

func (b *burst) run(ctx context.Context, site *installation, users []*user) (err error) {
	chats, turns, failures := make([]string, len(users)), make([]*turn, len(users)), make([]error, len(users))
	for i, u := range users {
		if chats[i], err = u.newChat(ctx); err != nil {
			return err
		}
		turns[i] = newTurn(longAnswer, longPace)
	}
	peak, cpuBefore, began := watchMemory(site.pid), cpuTime(site.pid), time.Now()
	var running sync.WaitGroup
	for i, u := range users {
		running.Go(func() { failures[i] = u.take(ctx, chats[i], turns[i]) })
	}
	running.Wait()
	time.Sleep(settle)
	b.cpu, b.peak = cpuTime(site.pid)-cpuBefore, peak()
	if err := cmp.Or(failures...); err != nil {
		return err
	}
	for i, t := range turns {
		b.firstTokens, b.total = append(b.firstTokens, t.first.Sub(began)), max(b.total, t.ended.Sub(began))
		if err := users[i].checkStored(ctx, t); err != nil {
			return err
		}
	}
	return nil
}
