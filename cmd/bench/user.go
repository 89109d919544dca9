package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/scripted"
)

// user has an account and an open event stream, and takes one turn at a time.
type user struct {
	id     uuid.UUID
	site   *installation
	header http.Header
	events chan event
}

// event is a delta of a reply, or its end.
type event struct {
	arrived         time.Time
	finished        bool
	MessageID       string `json:"message_id"`
	Attempt, Offset int
	Text, Status    string
}

// newUser returns a user whose stream stays open until ctx ends.
func (s *installation) newUser(ctx context.Context) (*user, error) {
	s.users++
	created, err := s.accounts.Create(ctx, account.NewUser{Email: fmt.Sprintf("user%d@example.com", s.users)})
	if err != nil {
		return nil, fmt.Errorf("create a user: %w", err)
	}
	_, token, err := s.accounts.CreateToken(ctx, created.ID, "bench", account.ScopeAPI)
	if err != nil {
		return nil, fmt.Errorf("create a token: %w", err)
	}
	u := &user{id: created.ID, site: s, header: http.Header{"Authorization": {"Bearer " + token}, "Content-Type": {"application/json"}}, events: make(chan event, 1024)}
	stream, err := s.open(ctx, http.MethodGet, "/api/v1/chat/events", u.header, nil)
	if err != nil {
		return nil, err
	}
	go u.listen(ctx, stream)
	return u, nil
}

func (u *user) listen(ctx context.Context, stream io.ReadCloser) {
	defer close(u.events)
	defer stream.Close()
	var name string
	lines := bufio.NewScanner(stream)
	lines.Buffer(nil, 16<<20)
	for lines.Scan() {
		field, value, _ := bytes.Cut(lines.Bytes(), []byte(": "))
		if string(field) == "event" {
			name = string(value)
		}
		if string(field) != "data" || (name != "message.delta" && name != "message.finished") {
			continue
		}
		next := event{arrived: time.Now(), finished: name == "message.finished"}
		if json.Unmarshal(value, &next) != nil {
			return
		}
		select {
		case u.events <- next:
		case <-ctx.Done():
			return
		}
	}
}

func (u *user) call(ctx context.Context, method, path string, body, result any) error {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	var content io.Reader
	if body != nil {
		encoded, err := json.Marshal(body)
		if err != nil {
			return err
		}
		content = bytes.NewReader(encoded)
	}
	response, err := u.site.open(ctx, method, "/api/v1"+path, u.header, content)
	if err != nil {
		return err
	}
	defer response.Close()
	text, err := io.ReadAll(response)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(text, result)
}

// newChat returns the path of the conversation's messages.
func (u *user) newChat(ctx context.Context) (string, error) {
	var created struct{ ID string }
	err := u.call(ctx, http.MethodPost, "/conversations", struct{}{}, &created)
	return "/conversations/" + created.ID + "/messages", err
}

// turn is a prompt with an answer that no other turn has, and what became of it.
type turn struct {
	prompt, answer     string
	chat, replyID      string
	sent, first, ended time.Time
}

func newTurn(tokens int, pace time.Duration) *turn {
	mark := rand.Text()[:8]
	return &turn{
		prompt: fmt.Sprintf("[[pace]] %d [[say]] %s [[count]] %d", pace.Milliseconds(), mark, tokens-1),
		answer: mark + " " + scripted.Count(tokens-1),
	}
}

// take sends the turn's prompt, and checks the streamed answer.
func (u *user) take(ctx context.Context, chat string, t *turn) error {
	var accepted struct {
		ReplyID string `json:"reply_id"`
	}
	t.chat, t.sent = chat, time.Now()
	if err := u.call(ctx, http.MethodPost, chat, map[string]string{"text": t.prompt}, &accepted); err != nil {
		return err
	}
	t.replyID = accepted.ReplyID
	var streamed []byte // The answer is ASCII, so an offset counts bytes too.
	for attempt, timeout := 0, time.After(patience); ; {
		var next event
		var open bool
		select {
		case next, open = <-u.events:
		case <-timeout:
			return fmt.Errorf("a reply did not end; it had %q", streamed)
		}
		if next.Attempt > attempt {
			attempt, streamed = next.Attempt, nil
		}
		switch {
		case !open:
			return errors.Join(errors.New("the event stream broke off"), ctx.Err())
		case next.MessageID != t.replyID:
			return fmt.Errorf("got an event of reply %s while waiting for %s", next.MessageID, t.replyID)
		case next.finished && (next.Status != "done" || string(streamed) != t.answer):
			return fmt.Errorf("a reply ended %s after streaming %q, want %q", next.Status, streamed, t.answer)
		case next.finished:
			t.ended = next.arrived
			return nil
		case next.Offset > len(streamed):
			return fmt.Errorf("a delta at offset %d leaves a gap after %q", next.Offset, streamed)
		case next.Attempt == attempt:
			streamed = append(streamed, next.Text[min(len(streamed)-next.Offset, len(next.Text)):]...)
		}
		if t.first.IsZero() {
			t.first = next.arrived
		}
	}
}

// checkStored checks that the turn is the last of its conversation, whole and once.
func (u *user) checkStored(ctx context.Context, t *turn) error {
	var page struct {
		Items []struct {
			ID, Status string
			SiblingIDs []string `json:"sibling_ids"`
			Parts      []struct{ Type, Text string }
		}
	}
	if err := u.call(ctx, http.MethodGet, t.chat+"?limit=2", nil, &page); err != nil {
		return err
	}
	var texts []string
	for _, message := range page.Items {
		for _, part := range message.Parts {
			if part.Type == "text" {
				texts = append(texts, part.Text)
			}
		}
		if message.Status != "done" || len(message.SiblingIDs) != 1 {
			return fmt.Errorf("message %s is stored as %s, in %d versions", message.ID, message.Status, len(message.SiblingIDs))
		}
	}
	if got, want := strings.Join(texts, " → "), t.prompt+" → "+t.answer; got != want {
		return fmt.Errorf("a turn is stored as %q, want %q", got, want)
	}
	u.site.checked.Add(1)
	return nil
}
