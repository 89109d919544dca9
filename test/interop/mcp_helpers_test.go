//go:build interop

package interop

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
	"planchat/test/harness"
)

// longOperation reports progress five times a second, and does not end before the test.
// The config calls it mutating, since no tool of the peers both writes and takes time.
const (
	longOperation = "trigger-long-running-operation"
	endless       = `{"duration":600,"steps":3000}`
)

// peers is a planchat with three services: server-everything as "stdio" and as "http", and server-filesystem as "files".
type peers struct {
	site   *harness.Site
	server *harness.Process
	token  string
	// folder is all that server-filesystem may touch.
	folder string

	httpAddress string
	http        *harness.Process
	// mu guards posted, the bodies of the requests to the server on HTTP.
	mu     sync.Mutex
	posted []string
}

func entryOf(t *testing.T, server string) string {
	t.Helper()
	path, _ := filepath.Abs(filepath.Join("node_modules", "@modelcontextprotocol", server, "dist", "index.js"))
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("`make test-interop` installs the servers: %v", err)
	}
	return path
}

func startPeers(t *testing.T) *peers {
	t.Helper()
	p := &peers{folder: t.TempDir(), httpAddress: harness.FreeAddress(t)}
	p.startHTTP(t)
	proxy := httputil.NewSingleHostReverseProxy(&url.URL{Scheme: "http", Host: p.httpAddress})
	proxy.ErrorLog = log.New(io.Discard, "", 0)
	recorder := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		p.mu.Lock()
		p.posted = append(p.posted, string(body))
		p.mu.Unlock()
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(recorder.Close)

	risks := fmt.Sprintf(`tool_risks = { %s = "mutating" }`, longOperation)
	p.site = harness.NewSite(t, `secrets.app_env.stdio.API_KEY = "only for stdio"`, fmt.Sprintf(`apps = [
		{ name = "stdio", mcp = { command = "node", args = [%q, "stdio"], env = { REGION = "eu" } }, %s },
		{ name = "http", mcp = { url = "%s/mcp", auth = "none" }, %[2]s },
		{ name = "files", mcp = { command = "node", args = [%[4]q, %q] } },
	]`, entryOf(t, "server-everything"), risks, recorder.URL, entryOf(t, "server-filesystem"), p.folder))
	p.server = p.site.Serve()
	p.site.Run("user", "add", "ada@example.com")
	p.token = p.site.Run("token", "create", "ada@example.com")
	return p
}

// startHTTP hands on none of our environment, which one of the server's tools would show.
func (p *peers) startHTTP(t *testing.T) {
	t.Helper()
	node, err := exec.LookPath("node")
	if err != nil {
		t.Fatal(err)
	}
	_, port, _ := net.SplitHostPort(p.httpAddress)
	p.http = harness.Start(t, "env", "-i", "PORT="+port, node, "--require", "./loopback.cjs", entryOf(t, "server-everything"), "streamableHttp")
	apptest.Eventually(t, "server-everything listens", func() bool { return harness.Listens(t, p.httpAddress) })
}

// sentOverHTTP counts the calls of a tool that have gone to the server on HTTP.
func (p *peers) sentOverHTTP(tool string) (count int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, body := range p.posted {
		if strings.Contains(body, `"tools/call"`) && strings.Contains(body, `"`+tool+`"`) {
			count++
		}
	}
	return count
}

// tally is a file that gets one more stroke each time that server-filesystem carries out its edit.
type tally struct {
	t    *testing.T
	path string
}

func (p *peers) newTally(t *testing.T, name string) tally {
	t.Helper()
	path := filepath.Join(p.folder, name)
	if err := os.WriteFile(path, []byte("edits:"), 0o600); err != nil {
		t.Fatal(err)
	}
	return tally{t, path}
}

func (f tally) edit() string {
	return fmt.Sprintf(`{"path":%q,"edits":[{"oldText":"edits:","newText":"edits:|"}]}`, f.path)
}

func (f tally) want(edits int) {
	f.t.Helper()
	content, err := os.ReadFile(f.path)
	if err != nil {
		f.t.Fatal(err)
	}
	apptest.Equal(f.t, filepath.Base(f.path), string(content), "edits:"+strings.Repeat("|", edits))
}

// turn is a new conversation, in which the model has taken one step.
type turn struct {
	t       *testing.T
	model   *scripted.Model
	ada     *apiclient.Client
	events  *apiclient.Stream
	chat    apiclient.Chat
	replyID string
}

func (p *peers) begin(t *testing.T, step scripted.Reply, fields ...apiclient.JSON) *turn {
	t.Helper()
	ada := p.site.Client(p.token)
	ada.T = t
	u := &turn{t: t, model: p.site.Model, ada: ada, events: ada.Events(), chat: ada.NewChat()}
	t.Cleanup(u.events.Close)
	u.model.Queue(step)
	u.replyID = u.chat.Send("Go", fields...).ReplyID
	return u
}

func (u *turn) allow() *turn {
	u.t.Helper()
	u.ada.Allow(u.events.NextApproval())
	return u
}

func (u *turn) waitForProgress() {
	u.t.Helper()
	u.events.WaitMessage(u.replyID, "progress", func(m apiclient.Message) bool {
		calls := m.Calls()
		return len(calls) > 0 && calls[0].Progress.Done > 0 && calls[0].Progress.Total == 3000
	})
}

// end waits for the reply, checks how its calls did, and returns their results.
func (u *turn) end(statuses ...string) (results []string) {
	u.t.Helper()
	reply := u.events.WaitFinished(u.replyID)
	for _, call := range reply.Calls() {
		results = append(results, u.ada.Details(call).Result)
	}
	if got := reply.CallStatuses(); fmt.Sprint(got) != fmt.Sprint(statuses) || reply.Status == "failed" {
		u.t.Fatalf("the reply is %s %s, and its calls are %v, want %v: %.500q", reply.Status, reply.Error.Message, got, statuses, results)
	}
	return results
}
