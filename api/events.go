package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"maps"
	"net/http"
	"reflect"
	"slices"
	"strconv"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"
	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/event"
	"planchat/internal/feed"
	"planchat/internal/risk"
)

const (
	// stuckAfter is how long a client may take nothing before it is dropped. It resumes by its last id.
	stuckAfter = 30 * time.Second
	// keptBufferBytes bounds what an idle stream holds on to.
	keptBufferBytes = 4 << 10
)

type eventsRequest struct {
	Header string `header:"Last-Event-ID" doc:"Resume after this event."`
	Query  string `query:"last_event_id" doc:"The same, for clients that can't set a header."`
}

// lastID returns nil for a new client. An id that is no number is one that no event has, which leads to a resync.
func (in *eventsRequest) lastID() *int64 {
	text := cmp.Or(in.Header, in.Query)
	if text == "" {
		return nil
	}
	id, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		id = -1
	}
	return &id
}

func (s *Server) registerEvents() {
	register(s, operation{
		ID: "event_stream", Method: get, Path: "/chat/events", Summary: "Follow all your conversations as server-sent events",
		Description: "Each connection gets the text of unfinished replies from offset 0. A delta has no id.",
		Access:      signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, Responses: s.describeEvents(),
	}, func(_ context.Context, caller account.Caller, in *eventsRequest) (*huma.StreamResponse, error) {
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			r, w := humachi.Unwrap(ctx)
			s.streamEvents(w, r, caller, func(ctx context.Context, client feed.Client) error {
				return s.Feed.Follow(ctx, caller.ID, in.lastID(), client)
			})
		}}, nil
	})
}

func (s *Server) streamEvents(w http.ResponseWriter, r *http.Request, caller account.Caller, follow func(context.Context, feed.Client) error) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(s.Draining, cancel)()
	if caller.ExpiresAt != nil {
		defer time.AfterFunc(time.Until(*caller.ExpiresAt), cancel).Stop()
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-store, no-transform")
	w.Header().Set("X-Accel-Buffering", "no") // nginx would hold the events back.
	client := &eventClient{server: s, request: r, userID: caller.ID, w: w}
	if err := follow(ctx, client); err != nil {
		slog.DebugContext(ctx, "an event stream ended", "error", err)
		_ = client.Flush() // The client reconnects, and then learns the cause.
	}
}

// eventClient writes a feed as server-sent events.
type eventClient struct {
	server  *Server
	request *http.Request
	userID  uuid.UUID
	w       http.ResponseWriter
	queued  bytes.Buffer
}

func (c *eventClient) Send(id *int64, eventType event.Type, data any) {
	if id != nil {
		fmt.Fprintf(&c.queued, "id: %d\n", *id)
	}
	fmt.Fprintf(&c.queued, "event: %s\ndata: ", eventType)
	if err := json.NewEncoder(&c.queued).Encode(data); err != nil {
		panic(err) // Every payload is plain data.
	}
	c.queued.WriteByte('\n')
}

func (c *eventClient) Flush() error {
	if c.queued.Len() == 0 {
		c.queued.WriteString(": ping\n\n")
	}
	control := http.NewResponseController(c.w)
	if err := control.SetWriteDeadline(time.Now().Add(stuckAfter)); err != nil {
		return err
	}
	if _, err := c.queued.WriteTo(c.w); err != nil {
		return err
	}
	if c.queued.Cap() > keptBufferBytes {
		c.queued = bytes.Buffer{}
	}
	return control.Flush()
}

func (c *eventClient) Recheck(context.Context) error {
	caller, err := c.server.identify(c.request)
	if err == nil && caller.ID != c.userID { // An impersonation has begun or ended.
		return account.ErrUnauthenticated
	}
	return err
}

func (s *Server) describeEvents() map[string]*huma.Response {
	var events []*huma.Schema
	for _, name := range slices.Sorted(maps.Keys(feed.Payloads)) {
		events = append(events, &huma.Schema{
			Title: string(name), Type: huma.TypeObject, Required: []string{"event", "data"},
			Properties: map[string]*huma.Schema{
				"id":    {Type: huma.TypeInteger},
				"event": {Type: huma.TypeString, Enum: []any{name}},
				"data":  s.operations.OpenAPI().Components.Schemas.Schema(reflect.TypeOf(feed.Payloads[name]), true, ""),
			},
		})
	}
	return map[string]*huma.Response{"200": {
		Description: "One of these for each event.",
		Content:     map[string]*huma.MediaType{"text/event-stream": {Schema: &huma.Schema{OneOf: events}}},
	}}
}
