package main

import (
	"context"
	"fmt"
	"time"

	"planchat/internal/llm"
	"planchat/internal/scripted"
)

const (
	shortAnswer = 10
	shortPace   = 5 * time.Millisecond
	// pause stands for the user's reading, and lets the turn before finish its bookkeeping.
	pause   = 50 * time.Millisecond
	warmUps = 5
)

// measureLatency takes the three kinds of turn in rotation, so that a drift of the machine affects them alike.
func measureLatency(ctx context.Context, site *installation, opts options) error {
	ctx, closeStream := context.WithCancel(ctx)
	defer closeStream()
	u, err := site.newUser(ctx)
	if err != nil {
		return err
	}
	var direct, creating, opening, following []time.Duration
	for range warmUps + opts.turns {
		wait, err := askDirectly(ctx, site)
		if err != nil {
			return err
		}
		direct = append(direct, wait)
		began := time.Now()
		chat, err := u.newChat(ctx)
		if err != nil {
			return err
		}
		for i, waits := range []*[]time.Duration{&opening, &following} {
			t := newTurn(shortAnswer, shortPace)
			if err := u.take(ctx, chat, t); err != nil {
				return err
			}
			if err := u.checkStored(ctx, t); err != nil {
				return err
			}
			if *waits = append(*waits, t.first.Sub(t.sent)); i == 0 {
				creating = append(creating, t.first.Sub(began))
			}
			time.Sleep(pause)
		}
	}
	heading("First token, one turn at a time (p50 / p95 of %d)", opts.turns)
	row("The model, called directly", "%s", spread(direct[warmUps:]))
	through := func(label string, waits []time.Duration) {
		row(label, "%s (p50 %.1f ms above the model)", spread(waits[warmUps:]), ms(percentile(waits[warmUps:], 50)-percentile(direct[warmUps:], 50)))
	}
	through("First message of a conversation", opening)
	through("The same, with creating the conversation", creating)
	through("Follow-up", following)
	return nil
}

func askDirectly(ctx context.Context, site *installation) (firstToken time.Duration, err error) {
	client := llm.Client{Transport: site.http.Transport, BaseURL: site.modelURL}
	t, began := newTurn(shortAnswer, shortPace), time.Now()
	response, err := client.Stream(ctx, scripted.DefaultModel, llm.Request{Messages: []llm.Message{{Role: llm.RoleUser, Text: t.prompt}}}, func(llm.Delta) {
		if firstToken == 0 {
			firstToken = time.Since(began)
		}
	})
	if err == nil && response.Text != t.answer {
		err = fmt.Errorf("the model answered %q, want %q", response.Text, t.answer)
	}
	return firstToken, err
}
