package apiclient

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"slices"
	"strings"
	"time"
	"unicode/utf16"
)

// Event is a server-sent event, with the members of all kinds of data.
type Event struct {
	Name string `json:"-"`
	ID   string `json:"-"`
	Data string `json:"-"`

	ConversationID        string `json:"conversation_id"`
	MessageID             string `json:"message_id"`
	Attempt, Part, Offset int
	Type, Text, Status    string
	Message               Message
	Conversation          Conversation
	Approval              Approval
	Question              Question
}

// Stream is an open event stream. It assembles replies from their deltas, and fails the test
// if a delta leaves a gap or if a finished reply differs from what was assembled.
type Stream struct {
	// Seen has the events that waiting has consumed so far.
	Seen []Event
	// LastID is where to resume.
	LastID string

	client  *Client
	path    string
	body    io.Closer
	events  chan Event
	replies map[string]*assembly
	// taken has the ids of the approvals and questions that were handed out.
	taken []string
}

type assembly struct {
	attempt int
	parts   []Part
}

// Events opens the stream, and returns once it is ready.
func (c *Client) Events() *Stream {
	c.T.Helper()
	return c.EventsAt("/chat/events")
}

// EventsAt is [Client.Events] for another stream than the user's own.
func (c *Client) EventsAt(path string) *Stream {
	c.T.Helper()
	s := &Stream{path: path, replies: map[string]*assembly{}}
	s.Resume(c)
	return s
}

// Resume drops the connection and opens another through c, keeping what was assembled, as a browser does.
func (s *Stream) Resume(c *Client) {
	c.T.Helper()
	s.Close()
	request := c.request(http.MethodGet, "/api/v1"+s.path, nil)
	if s.LastID != "" {
		request.Header.Set("Last-Event-ID", s.LastID)
	}
	response, err := c.HTTP.Do(request) //nolint:bodyclose // Close does.
	if err != nil {
		c.T.Fatalf("open the event stream: %v", err)
	}
	s.client, s.body, s.events = c, response.Body, make(chan Event, 1<<12)
	if response.StatusCode != http.StatusOK {
		c.T.Fatalf("open the event stream: status %d", response.StatusCode)
	}
	go read(response.Body, s.events, c.T.Context().Done())
	if first, _ := s.next(time.After(Patience), "ready"); first.Name != "ready" {
		c.T.Fatalf("the stream began with %q, want ready", first.Name)
	}
}

// Close drops the connection, and with it the events that were not waited for.
func (s *Stream) Close() {
	if s.body != nil {
		_ = s.body.Close() // Nothing was written.
	}
}

func read(body io.Reader, events chan<- Event, testEnded <-chan struct{}) {
	defer close(events)
	lines := bufio.NewScanner(body)
	lines.Buffer(nil, 64<<20)
	var e Event
	for lines.Scan() {
		switch field, value, _ := strings.Cut(lines.Text(), ": "); {
		case field == "id":
			e.ID = value
		case field == "event":
			e.Name = value
		case field == "data":
			e.Data = value
		case lines.Text() == "" && e.Name != "":
			select {
			case events <- e:
				e = Event{}
			case <-testEnded:
				return
			}
		}
	}
}

func (s *Stream) next(timeout <-chan time.Time, waitingFor string) (e Event, open bool) {
	t := s.client.T
	t.Helper()
	select {
	case e, open = <-s.events:
	case <-timeout:
		t.Fatalf("gave up waiting for %s; the last events were %.2000s", waitingFor, fmt.Sprint(s.Seen[max(0, len(s.Seen)-3):]))
	}
	if !open {
		return e, false
	}
	if err := json.Unmarshal([]byte(e.Data), &e); err != nil {
		t.Fatalf("event %s: %v in %s", e.Name, err, e.Data)
	}
	if s.Seen = append(s.Seen, e); e.ID != "" {
		s.LastID = e.ID
	}
	switch e.Name {
	case "message.delta":
		s.apply(e)
	case "message.finished":
		if got, want := s.Text(e.MessageID), e.Message.Text(); got != want {
			t.Errorf("the deltas add up to %.200q, but the stored reply is %.200q", got, want)
		}
	}
	return e, true
}

func (s *Stream) apply(delta Event) {
	t := s.client.T
	t.Helper()
	if s.replies[delta.MessageID] == nil {
		s.replies[delta.MessageID] = &assembly{}
	}
	reply := s.replies[delta.MessageID]
	if delta.ID != "" {
		t.Errorf("a delta has the id %q", delta.ID)
	}
	if delta.Attempt < reply.attempt {
		return
	}
	if delta.Attempt > reply.attempt {
		reply.attempt, reply.parts = delta.Attempt, reply.parts[:min(delta.Part, len(reply.parts))]
	}
	for len(reply.parts) <= delta.Part {
		reply.parts = append(reply.parts, Part{})
	}
	have, more := utf16.Encode([]rune(reply.parts[delta.Part].Text)), utf16.Encode([]rune(delta.Text))
	if delta.Offset > len(have) {
		t.Fatalf("a delta at offset %d leaves a gap after %d units", delta.Offset, len(have))
	}
	have = append(have, more[min(len(have)-delta.Offset, len(more)):]...)
	reply.parts[delta.Part] = Part{Type: delta.Type, Text: string(utf16.Decode(have))}
}

// Text is what the deltas of a reply have added up to so far.
func (s *Stream) Text(replyID string) string {
	if reply := s.replies[replyID]; reply != nil {
		return textOf(reply.parts)
	}
	return ""
}

// Next waits for a new event that matches.
func (s *Stream) Next(what string, matches func(Event) bool) Event {
	s.client.T.Helper()
	for timeout := time.After(Patience); ; {
		e, open := s.next(timeout, what)
		if !open {
			s.client.T.Fatalf("the stream ended before %s", what)
		}
		if matches(e) {
			return e
		}
	}
}

// Wait returns the first event that matches, whether it has been seen already or is yet to come.
func (s *Stream) Wait(what string, matches func(Event) bool) Event {
	s.client.T.Helper()
	if i := slices.IndexFunc(s.Seen, matches); i >= 0 {
		return s.Seen[i]
	}
	return s.Next(what, matches)
}

// WaitText waits until the reply's deltas add up to text.
func (s *Stream) WaitText(replyID, text string) {
	s.client.T.Helper()
	if s.Text(replyID) != text {
		s.Next("the text "+text, func(Event) bool { return s.Text(replyID) == text })
	}
}

// WaitFinished waits for a reply to end, and returns it as stored.
func (s *Stream) WaitFinished(replyID string) Message {
	s.client.T.Helper()
	return s.Wait("the end of the reply", func(e Event) bool { return e.Name == "message.finished" && e.MessageID == replyID }).Message
}

// WaitClosed waits for the server to end the stream.
func (s *Stream) WaitClosed() {
	s.client.T.Helper()
	for open, timeout := true, time.After(Patience); open; {
		_, open = s.next(timeout, "the end of the stream")
	}
}
