package mail

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"

	"planchat/internal/config"
)

// The error codes with which Postmark refuses this one mail. Its other codes are about the account.
const (
	postmarkInvalidRequest    = 300
	postmarkInactiveRecipient = 406
)

// postmarkClient follows no redirect, which would carry the token along.
var postmarkClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

type postmark struct {
	config.Mail
	token string
}

func (p postmark) deliver(ctx context.Context, m message) error {
	body, err := json.Marshal(map[string]any{
		"From": p.From, "To": m.To, "Subject": m.Subject, "HtmlBody": m.HTML, "TextBody": m.Text, "MessageStream": p.PostmarkStream,
		// Tracking would send each one-time link through Postmark's redirector.
		"TrackLinks": "None", "TrackOpens": false,
	})
	if err != nil {
		return fmt.Errorf("prepare Postmark's request: %w", err)
	}
	return p.ask(ctx, http.MethodPost, "/email", bytes.NewReader(body))
}

func (p postmark) check(ctx context.Context) error { return p.ask(ctx, http.MethodGet, "/server", nil) }

func (p postmark) ask(ctx context.Context, method, path string, body io.Reader) error {
	request, err := http.NewRequestWithContext(ctx, method, p.PostmarkURL+path, body)
	if err != nil {
		return fmt.Errorf("prepare Postmark's request: %w", err)
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("X-Postmark-Server-Token", p.token)
	response, err := postmarkClient.Do(request)
	if err != nil {
		return fmt.Errorf("reach Postmark: %w", err)
	}
	defer response.Body.Close()

	var answer struct {
		ErrorCode int
		Message   string
	}
	const maxAnswerBytes = 64 << 10
	err = json.NewDecoder(io.LimitReader(response.Body, maxAnswerBytes)).Decode(&answer)
	switch {
	case err == nil && response.StatusCode == http.StatusOK && answer.ErrorCode == 0:
		return nil
	case answer.ErrorCode == postmarkInvalidRequest || answer.ErrorCode == postmarkInactiveRecipient:
		return fmt.Errorf("%w: Postmark's error %d: %s", ErrRejected, answer.ErrorCode, answer.Message)
	default:
		return fmt.Errorf("refused by Postmark: %s, error %d: %s", response.Status, answer.ErrorCode, answer.Message)
	}
}
