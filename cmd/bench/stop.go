package main

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"time"
)

// measureStop presses Stop at the first token of a long answer.
func measureStop(ctx context.Context, site *installation, opts options) error {
	ctx, closeStream := context.WithCancel(ctx)
	defer closeStream()
	u, err := site.newUser(ctx)
	if err != nil {
		return err
	}
	waits := make([]time.Duration, max(opts.turns/4, 1))
	for i := range waits {
		if waits[i], err = u.sendAndStop(ctx); err != nil {
			return err
		}
		time.Sleep(pause)
	}
	heading("Stop (p50 / p95 of %d)", len(waits))
	row("Until the reply has ended on the stream", "%s", spread(waits))
	return nil
}

func (u *user) sendAndStop(ctx context.Context) (time.Duration, error) {
	chat, err := u.newChat(ctx)
	if err != nil {
		return 0, err
	}
	if err := u.call(ctx, http.MethodPost, chat, map[string]string{"text": newTurn(longAnswer, longPace).prompt}, nil); err != nil {
		return 0, err
	}
	var pressed time.Time
	for timeout := time.After(patience); ; {
		select {
		case <-timeout:
			return 0, errors.New("a stopped reply did not end")
		case next, open := <-u.events:
			switch {
			case !open:
				return 0, errors.Join(errors.New("the event stream broke off"), ctx.Err())
			case next.finished && next.Status != "stopped":
				return 0, fmt.Errorf("a stopped reply ended %s", next.Status)
			case next.finished:
				return next.arrived.Sub(pressed), nil
			case pressed.IsZero():
				pressed = time.Now()
				if err := u.call(ctx, http.MethodPost, strings.TrimSuffix(chat, "messages")+"stop", nil, nil); err != nil {
					return 0, err
				}
			}
		}
	}
}
