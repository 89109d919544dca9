package process

import (
	"context"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	collector "go.opentelemetry.io/proto/otlp/collector/trace/v1"
	otlp "go.opentelemetry.io/proto/otlp/trace/v1"
	"google.golang.org/grpc"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/mcpmock"
	"planchat/internal/scripted"
	"planchat/test/harness"
)

const (
	privateWords = "quarterly-layoffs"
	providerKey  = "sk-never-in-a-log"
	traceID      = "0af7651916cd43dd8448eb211c80319c"
)

// One server shows all that an operator sees, since a start takes seconds.
func TestAnOperatorSeesATurnButNotWhatWasSaid(t *testing.T) {
	t.Parallel()
	notes, traces, metricsAddress := mcpmock.Start(t, mcpmock.Options{}), collectTraces(t), harness.FreeAddress(t)
	site := harness.NewSite(t, fmt.Sprintf(`apps = [{ name = "notes", mcp = { url = %q, auth = "none" } }]
		server = { log_level = "debug", log_format = "json" }
		secrets.provider_keys = { local = %q }
		telemetry = { metrics_listen = %q, otlp_endpoint = "http://%s" }`, notes.URL, providerKey, metricsAddress, traces.address))
	server := site.Serve()
	ada := site.User("ada@example.com")
	site.Run("user", "add", "root@example.com", "--admin")
	token := site.Run("token", "create", "root@example.com")
	admin := site.Client(token)
	var verdict string
	apptest.Eventually(t, "the doctor finds Temporal ready", func() bool {
		doctor := site.Start("doctor")
		code := doctor.Wait()
		verdict = doctor.Stdout()
		return code == 0 && strings.Contains(verdict, "ok    temporal")
	})
	apptest.Contains(t, "the doctor", verdict, "ok    config", "ok    database", "ok    key", "ok    storage", "ok    providers  local answers",
		"note  mail", "ok    sign-in    admins: 1")

	site.Model.Queue(scripted.Use("notes", "add_note", `{"text":"`+privateWords+`"}`), scripted.Say("Noted ").BreakOff(), scripted.Say("Noted ", privateWords))
	events, chat := ada.Events(), ada.NewChat()
	reply := ada.With("traceparent", "00-"+traceID+"-b7ad6b7169203331-01").With("X-Request-Id", "from-the-proxy").Chat(chat.ID).Send(privateWords).ReplyID
	ada.Allow(events.NextApproval())
	apptest.Equal(t, "the answer", events.WaitFinished(reply).Text(), "Noted "+privateWords)
	ada.Do(http.MethodGet, "/conversations?q="+privateWords, nil)

	t.Log("the Temporal UI finds the workflows, for admins, and changes none")
	userID := apiclient.Get[struct{ ID string }](ada, "/me").ID
	const workflows = "/temporal/api/v1/namespaces/default/workflows"
	for _, query := range []string{`PlanchatUser="` + userID + `"`, `PlanchatConversation="` + chat.ID + `"`} {
		apptest.Eventually(t, "workflows with "+query, func() bool {
			found := string(admin.DoAtRoot(http.MethodGet, workflows+"?query="+url.QueryEscape(query), nil).Body)
			return strings.Contains(found, `"conversation/`+chat.ID) && strings.Contains(found, `"wait/`)
		})
	}
	workflow := workflows + "/conversation%2F" + chat.ID
	history := string(admin.DoAtRoot(http.MethodGet, workflow+"/history", nil).Body)
	apptest.Contains(t, "the history", history, "RunCall")
	apptest.Contains(t, "the page", string(admin.DoAtRoot(http.MethodGet, "/temporal/", nil).Body), `base: "/temporal"`)
	for _, refused := range []struct {
		as           *apiclient.Client
		method, path string
		status       int
	}{
		{site.Client(""), http.MethodGet, workflows, http.StatusUnauthorized},
		{ada, http.MethodGet, "/temporal/", http.StatusForbidden},
		{ada, http.MethodGet, workflows, http.StatusForbidden},
		{admin, http.MethodPost, workflow + "/terminate", http.StatusForbidden},
		{admin, http.MethodGet, "/temporal/api/v1/namespaces/temporal-system/workflows", http.StatusNotFound},
	} {
		apptest.Equal(t, refused.method+" "+refused.path, refused.as.DoAtRoot(refused.method, refused.path, nil).Status, refused.status)
	}

	metrics := string(site.Client("").At("http://"+metricsAddress).DoAtRoot(http.MethodGet, "/metrics", nil).Body)
	apptest.Contains(t, "the metrics", metrics,
		`planchat_http_requests_total{route="POST /api/v1/conversations/{id}/messages",status="202"} 1`+"\n",
		`planchat_model_calls_total{model="local/scripted",outcome="ok",purpose="reply"} 2`+"\n",
		`planchat_tool_calls_total{origin="assistant",outcome="ok",risk="mutating"} 1`+"\n",
		"planchat_unfinished_replies 0\n", "planchat_database_up 1\n")
	if strings.Contains(string(admin.DoAtRoot(http.MethodGet, "/metrics", nil).Body), "planchat_database_up") {
		t.Error("the users' listener serves the metrics")
	}

	apptest.Equal(t, "the exit code", server.Stop(syscall.SIGTERM), 0)
	apptest.Equal(t, "the message's trace", traces.tree(), []string{
		"POST /api/v1/conversations/{id}/messages",
		"POST /api/v1/conversations/{id}/messages > execute_tool add_note",
		"POST /api/v1/conversations/{id}/messages > step",
		"step > chat local/scripted",
	})
	tagged := map[string]bool{}
	for line := range strings.Lines(server.Stderr()) {
		var fields map[string]any
		if err := json.Unmarshal([]byte(line), &fields); err != nil {
			t.Errorf("a line of the log is not JSON: %s", line)
		}
		tagged["request"] = tagged["request"] || fields["request_id"] == "from-the-proxy" && fields["trace_id"] == traceID
		tagged["workflow"] = tagged["workflow"] || fields["workflow_id"] == "conversation/"+chat.ID && fields["trace_id"] == traceID
	}
	apptest.Equal(t, "ids in the log", tagged, map[string]bool{"request": true, "workflow": true})
	for name, text := range map[string]string{"log": server.Stderr(), "metrics": metrics, "traces": fmt.Sprint(traces.spans), "doctor": verdict} {
		for _, private := range []string{privateWords, providerKey, token} {
			if strings.Contains(text, private) {
				t.Errorf("%q is in the %s", private, name)
			}
		}
	}
}

// traceSink is an OpenTelemetry collector.
type traceSink struct {
	collector.UnimplementedTraceServiceServer
	address string
	mu      sync.Mutex
	spans   []*otlp.Span
}

func collectTraces(t *testing.T) *traceSink {
	listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	sink, server := &traceSink{address: listener.Addr().String()}, grpc.NewServer()
	collector.RegisterTraceServiceServer(server, sink)
	go func() { _ = server.Serve(listener) }()
	t.Cleanup(server.Stop)
	return sink
}

func (s *traceSink) Export(_ context.Context, request *collector.ExportTraceServiceRequest) (*collector.ExportTraceServiceResponse, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, resource := range request.GetResourceSpans() {
		for _, scope := range resource.GetScopeSpans() {
			s.spans = append(s.spans, scope.GetSpans()...)
		}
	}
	return &collector.ExportTraceServiceResponse{}, nil
}

// tree lists each kind of span in the test's trace, after its parent.
func (s *traceSink) tree() (lines []string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	parents := map[string]string{}
	for _, span := range s.spans {
		parents[string(span.GetSpanId())] = span.GetName() + " > "
	}
	for _, span := range s.spans {
		if hex.EncodeToString(span.GetTraceId()) == traceID {
			lines = append(lines, parents[string(span.GetParentSpanId())]+span.GetName())
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}
