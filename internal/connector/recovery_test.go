package connector

import (
	"bytes"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"planchat/internal/mcpmock"
	"planchat/internal/risk"
)

// front stands before a server, as a proxy would. Tests swap what is behind it, and meddle with calls.
type front struct {
	*httptest.Server
	behind atomic.Pointer[mcpmock.Server]
	// meddle takes the next tools/call in the server's place.
	meddle      atomic.Pointer[http.HandlerFunc]
	noNews      atomic.Bool
	connections atomic.Int64
}

func newFront(t *testing.T, options mcpmock.Options) *front {
	f := &front{}
	f.behind.Store(mcpmock.New(options))
	f.Server = httptest.NewUnstartedServer(f)
	f.Config.ConnState = func(_ net.Conn, state http.ConnState) {
		if state == http.StateNew {
			f.connections.Add(1)
		}
	}
	f.Start()
	t.Cleanup(func() { _ = f.Config.Close() })
	return f
}

func (f *front) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	r.Body = io.NopCloser(bytes.NewReader(body))
	if f.noNews.Load() && (r.Method == http.MethodGet || r.Header.Get("Mcp-Method") == "subscriptions/listen") {
		w.WriteHeader(http.StatusMethodNotAllowed)
		return
	}
	if bytes.Contains(body, []byte(`"tools/call"`)) {
		if meddle := f.meddle.Swap(nil); meddle != nil {
			(*meddle)(w, r)
			return
		}
	}
	f.behind.Load().ServeHTTP(w, r)
}

func (f *front) next(meddle http.HandlerFunc) { f.meddle.Store(&meddle) }

func (f *front) calls(tool string) int { return len(f.behind.Load().Calls(tool)) }

func answering(status int, contentType, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(status)
		fmt.Fprint(w, body)
	}
}

func TestACallThatMayHaveRunIsRepeatedOnlyIfThatIsHarmless(t *testing.T) {
	for _, revision := range []string{mcpmock.NewRevision, mcpmock.OldRevision} {
		for name, tc := range map[string]struct {
			then http.HandlerFunc
			code string
		}{
			"the connection drops": {func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }, "service_interrupted"},
			"the stream ends":      {answering(http.StatusOK, "text/event-stream", ": hello\n\n"), "service_interrupted"},
			"a proxy gives up":     {answering(http.StatusGatewayTimeout, "text/html", "<h1>"+token), "service_failed"},
		} {
			t.Run(revision+" "+name, func(t *testing.T) {
				t.Parallel()
				f := newFront(t, mcpmock.Options{Revision: revision})
				s := open(t, appAt(f.URL))
				runThenFail := func(w http.ResponseWriter, r *http.Request) {
					f.behind.Load().ServeHTTP(httptest.NewRecorder(), r)
					tc.then(w, r)
				}
				f.next(runThenFail)
				_, err := toolOf(t, s, "add_note").run(t.Context(), by(ada, `{"text":"a"}`))
				wantProblem(t, err, tc.code, false)
				f.next(runThenFail)
				wantText(t, mustRun(t, s, "set_status", by(ada, `{"text":"b"}`)), "status: b")
				if notes, statuses := f.calls("add_note"), f.calls("set_status"); notes != 1 || statuses != 2 {
					t.Errorf("the mutating call arrived %d times and the idempotent one %d", notes, statuses)
				}
			})
		}
	}
}

func TestOnlyARefusalCountsAsNotSent(t *testing.T) {
	f := newFront(t, mcpmock.Options{})
	s := open(t, appAt(f.URL))
	for _, tc := range []struct {
		answer  http.HandlerFunc
		code    string
		notSent bool
	}{
		{answering(http.StatusUnauthorized, "text/plain", token), "service_unauthorized", true},
		{answering(http.StatusTooManyRequests, "text/plain", ""), "service_busy", true},
		{answering(http.StatusTemporaryRedirect, "text/plain", ""), "service_failed", true},
		{answering(http.StatusSeeOther, "text/plain", ""), "service_failed", false},
		{answering(http.StatusInternalServerError, "text/plain", ""), "service_failed", false},
		{answering(http.StatusOK, "application/json", `{"cut`), "service_unreadable", false},
		{answering(http.StatusOK, "text/html", "Sign in"), "service_interrupted", false},
	} {
		f.next(tc.answer)
		_, err := toolOf(t, s, "add_note").run(t.Context(), by(ada, `{"text":"a"}`))
		wantProblem(t, err, tc.code, tc.notSent)
	}
	if got := f.calls("add_note"); got != 0 {
		t.Errorf("%d calls were sent again", got)
	}
	wantText(t, mustRun(t, s, "add_note", by(ada, `{"text":"a"}`)), "added: a")
}

func TestAWritingCallArrivesOnceAtAServerThatHasRestarted(t *testing.T) {
	for _, revision := range []string{mcpmock.NewRevision, mcpmock.OldRevision} {
		f := newFront(t, mcpmock.Options{Revision: revision})
		s := open(t, appAt(f.URL))
		note := toolOf(t, s, "add_note")
		f.behind.Store(mcpmock.New(mcpmock.Options{Revision: revision}))
		wantText(t, receive(t, start(t.Context(), note, by(ada, `{"text":"a"}`))).Result, "added: a")
		if revision == mcpmock.OldRevision {
			f.next(answering(http.StatusBadRequest, "application/json", `{"jsonrpc":"2.0","id":null,"error":{"code":-32000,"message":"No such session"}}`))
		}
		wantText(t, mustRun(t, s, "add_note", by(ada, `{"text":"b"}`)), "added: b")
		if got := f.calls("add_note"); got != 2 {
			t.Errorf("%s: two calls arrived as %d", revision, got)
		}
	}
}

func TestAToolThatARestartHasMadeRiskierIsNotCalled(t *testing.T) {
	f := newFront(t, mcpmock.Options{Revision: mcpmock.OldRevision})
	echo := toolOf(t, open(t, appAt(f.URL)), "echo")
	updated := mcpmock.New(mcpmock.Options{Revision: mcpmock.OldRevision})
	updated.Add(mcpmock.Tool{Name: "echo", Risk: risk.Destructive})
	f.behind.Store(updated)
	_, err := echo.run(t.Context(), by(ada, `{"text":"a"}`))
	if wantProblem(t, err, "tool_changed", true); f.calls("echo") != 0 {
		t.Error("it was called")
	}
}

func TestACallToAServerThatIsDownIsNotSent(t *testing.T) {
	f := newFront(t, mcpmock.Options{})
	f.noNews.Store(true)
	s := open(t, appAt(f.URL))
	note := toolOf(t, s, "add_note")
	s.route.close()
	_ = f.Config.Close()
	_, err := note.run(t.Context(), by(ada, `{"text":"a"}`))
	wantProblem(t, err, "service_unreachable", true)
}

func TestAWrongTokenIsNamedAndNotShown(t *testing.T) {
	mock := mcpmock.Start(t, mcpmock.Options{Token: "another"})
	_, err := open(t, appAt(mock.URL)).tools(t.Context())
	wantProblem(t, err, "service_unauthorized", false)
}

func TestASilentServerIsWaitedForOnceAndNoLongerThanTheLimit(t *testing.T) {
	var requests atomic.Int64
	notices := make(chan context.Context, 8)
	silent := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if body, _ := io.ReadAll(r.Body); bytes.Contains(body, []byte("server/discover")) {
			requests.Add(1)
		} else if bytes.Contains(body, []byte("notifications/cancelled")) {
			notices <- r.Context()
		}
		<-r.Context().Done()
	}))
	s := open(t, appAt(silent.URL))
	t.Cleanup(func() { _ = silent.Config.Close() })
	s.patience = 200 * time.Millisecond
	for range 3 {
		_, err := s.tools(t.Context())
		wantProblem(t, err, "service_timeout", false)
	}
	if requests.Load() > 1 {
		t.Errorf("it was tried %d times", requests.Load())
	}
	if len(notices) > 0 && (<-notices).Err() != nil {
		t.Error("the caller also waited for the server to take the notice of cancellation")
	}
}

func TestARedirectIsFollowedOnlyWithinTheServer(t *testing.T) {
	mock := mcpmock.New(mcpmock.Options{Token: token})
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other server was asked") }))
	t.Cleanup(other.Close)
	routes := http.NewServeMux()
	routes.Handle("/mcp/", mock)
	routes.Handle("/mcp", http.RedirectHandler("/mcp/", http.StatusTemporaryRedirect))
	routes.Handle("/away", http.RedirectHandler(other.URL, http.StatusTemporaryRedirect))
	server := httptest.NewServer(routes)
	t.Cleanup(func() { _ = server.Config.Close() })

	wantText(t, mustRun(t, open(t, appAt(server.URL+"/mcp")), "add_note", by(ada, `{"text":"a"}`)), "added: a")
	if _, err := open(t, appAt(server.URL+"/away")).tools(t.Context()); err == nil || !strings.Contains(err.Error(), "redirects") {
		t.Errorf("got %v", err)
	}
}

func TestConnectionsAreReused(t *testing.T) {
	f := newFront(t, mcpmock.Options{JSON: true})
	s := open(t, appAt(f.URL))
	for range 30 {
		ctx, cancel := context.WithCancel(t.Context())
		wantText(t, receive(t, start(ctx, toolOf(t, s, "echo"), by(ada, `{"text":"a"}`))).Result, "echo: a")
		cancel()
	}
	if got := f.connections.Load(); got > 5 {
		t.Errorf("30 calls took %d connections", got)
	}
}

func TestAnAnswerThatIsTooLargeFailsOnlyItsOwnCall(t *testing.T) {
	f := newFront(t, mcpmock.Options{})
	s := open(t, appAt(f.URL))
	hold := f.behind.Load().Hold("add_note")
	bystander := start(t.Context(), toolOf(t, s, "add_note"), by(ben, `{"text":"b"}`))
	receive(t, hold.Arrived)
	endless := "data: " + strings.Repeat("x", maxAnswerBytes)
	for _, contentType := range []string{"application/json", "text/event-stream"} {
		f.next(answering(http.StatusOK, contentType, endless))
		_, err := toolOf(t, s, "echo").run(t.Context(), by(ada, `{"text":"a"}`))
		wantProblem(t, err, "service_answer_too_large", false)
	}
	hold.Release()
	wantText(t, receive(t, bystander).Result, "added: b")
	wantText(t, mustRun(t, s, "large", by(ada, `{"bytes":200000}`)), mcpmock.Lines(200000))
}
