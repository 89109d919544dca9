//go:build interop

package interop

import (
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
)

// The cases share one planchat, since starting it takes longer than most of them.
func TestTheReferenceMCPServers(t *testing.T) {
	t.Parallel()
	p := startPeers(t)
	for _, service := range []string{"stdio", "http"} {
		t.Run(service, func(t *testing.T) {
			t.Run("reads run unasked", func(t *testing.T) { readsRunUnasked(t, p, service) })
			t.Run("an image reaches the user and the model", func(t *testing.T) { imagesArrive(t, p, service) })
			t.Run("a form is filled in", func(t *testing.T) { formsAreAnswered(t, p, service) })
			t.Run("links are followed", func(t *testing.T) { linksAreFollowed(t, p, service) })
			t.Run("Stop leaves a result for every call", func(t *testing.T) { stopLeavesResults(t, p, service) })
		})
	}
	t.Run("a command gets only its own environment", func(t *testing.T) { environmentIsOwn(t, p) })
	t.Run("picked tools go to the model directly", func(t *testing.T) { pickedToolsAreDirect(t, p) })
	t.Run("allowed, denied and allowed in one step", func(t *testing.T) { callsAreDecidedSeparately(t, p) })
	t.Run("racing Allows run a call once", func(t *testing.T) { racingAllowsRunOnce(t, p) })

	// What is started again must outlive its case.
	restartHTTP, restartPlanchat := func() { p.startHTTP(t) }, func() { p.server = p.site.Serve() }
	t.Run("a server that is down spoils nothing else, and is found again", func(t *testing.T) { serverRestartIsSurvived(t, p, restartHTTP) })
	t.Run("kill -9 loses no approval and repeats no call", func(t *testing.T) { killIsSurvived(t, p, restartPlanchat) })
}

func readsRunUnasked(t *testing.T, p *peers, service string) {
	results := p.begin(t, scripted.Call("list_tools", fmt.Sprintf(`{"service":%q}`, service)).
		Use(service, "get-sum", `{"a":2,"b":40}`).
		Use(service, "get-sum", `{"a":"two"}`).
		Use(service, "get-structured-content", `{"location":"Chicago"}`).
		Use(service, "get-resource-reference", `{"resourceType":"Blob","resourceId":2}`).
		Use(service, "get-resource-links", `{"count":1}`),
	).end("done", "done", "error", "done", "done", "done")
	apptest.Contains(t, "the tools", results[0], `"echo","risk":"read_only"`, `"trigger-elicitation-request","risk":"mutating"`)
	for i, want := range []string{"is 42", "don't fit the schema", `"temperature"`, "Resource 2: This is a base64 blob", "[Resource demo://"} {
		apptest.Contains(t, "a result", results[i+1], want)
	}
	apptest.Equal(t, "what the model was shown", p.site.Model.Last().Results(), results)
}

func imagesArrive(t *testing.T, p *peers, service string) {
	u := p.begin(t, scripted.Use(service, "get-tiny-image", `{}`))
	u.end("done")
	var shown []string
	for _, message := range u.model.Last().Messages {
		shown = append(shown, message.Images...)
	}
	ids := u.ada.Details(u.chat.Messages()[1].Calls()[0]).ImageFileIDs
	if len(ids) != 1 {
		t.Fatalf("the call has the images %v", ids)
	}
	stored := u.ada.Do(http.MethodGet, "/files/"+ids[0]+"/content", nil).Body
	apptest.Equal(t, "the stored image's type", http.DetectContentType(stored), "image/png")
	apptest.Equal(t, "the model's images", shown, []string{"data:image/png;base64," + base64.StdEncoding.EncodeToString(stored)})
}

func formsAreAnswered(t *testing.T, p *peers, service string) {
	u := p.begin(t, scripted.Use(service, "trigger-elicitation-request", `{}`)).allow()
	form := u.events.NextQuestion()
	apptest.Equal(t, "the question's kind", form.Kind, "form")
	u.ada.Refused(http.StatusUnprocessableEntity, "answer_invalid", http.MethodPost, "/questions/"+form.ID,
		apiclient.JSON{"action": "accept", "values": apiclient.JSON{"name": "Ada", "integer": 101}})
	u.ada.Answer(form, apiclient.JSON{"action": "accept", "values": apiclient.JSON{
		"name": "Ada Lövelace", "check": true, "email": "ada@example.com", "birthdate": "1815-12-10", "integer": 7,
		"titledSingleSelectEnum": "hero-3", "titledMultipleSelectEnum": []string{"fish-2", "fish-3"}, "legacyTitledEnum": "pet-2",
	}})
	apptest.Contains(t, "the result", u.end("done")[0], "Name: Ada Lövelace", "Favorite Integer: 7", "hero-3", "fish-3", "pet-2")

	u = p.begin(t, scripted.Use(service, "trigger-elicitation-request", `{}`)).allow()
	u.ada.Answer(u.events.NextQuestion(), apiclient.JSON{"action": "decline"})
	apptest.Contains(t, "the result", u.end("done")[0], "User declined")
}

// The server first refuses the call until one link is followed, and then asks for another while the call is open. Nobody opens either.
func linksAreFollowed(t *testing.T, p *peers, service string) {
	const link = "https://example.com/confirm"
	u := p.begin(t, scripted.Use(service, "trigger-url-elicitation", `{"url":"`+link+`","errorPath":true}`)).allow()
	for _, want := range []string{"https://modelcontextprotocol.io", link} {
		question := u.events.NextQuestion()
		apptest.Equal(t, "the question", question.Kind+" "+question.URL, "link "+want)
		u.ada.Answer(question, apiclient.JSON{"action": "accept"})
	}
	apptest.Contains(t, "the result", u.end("done")[0], "User completed the URL elicitation")
}

func stopLeavesResults(t *testing.T, p *peers, service string) {
	file := p.newTally(t, "stopped")
	u := p.begin(t, scripted.Use(service, longOperation, endless).Use("files", "edit_file", file.edit()))
	approvals := []apiclient.Approval{u.events.NextApproval(), u.events.NextApproval()}
	u.ada.Allow(approvals[slices.IndexFunc(approvals, func(a apiclient.Approval) bool { return a.Tool == longOperation })])
	u.waitForProgress()
	u.chat.Stop()
	results := u.end("unknown", "stopped")
	apptest.Equal(t, "the open approvals", len(u.ada.Approvals()), 0)

	u.model.Queue(scripted.Use(service, "echo", `{"message":"still there"}`))
	u.replyID = u.chat.Send("And now?").ReplyID
	u.end("done")
	apptest.Equal(t, "what the model was shown", u.model.Last().Results(), append(results, "Echo: still there"))
	file.want(0)
}

func environmentIsOwn(t *testing.T, p *peers) {
	var env map[string]string
	if err := json.Unmarshal([]byte(p.begin(t, scripted.Use("stdio", "get-env", `{}`)).end("done")[0]), &env); err != nil {
		t.Fatal(err)
	}
	delete(env, "__CF_USER_TEXT_ENCODING") // macOS gives it to every process.
	apptest.Equal(t, "the environment", env, map[string]string{"REGION": "eu", "API_KEY": "only for stdio"})
}

// The scripted model refuses the names that a provider would, and schemas that are not an object's.
func pickedToolsAreDirect(t *testing.T, p *peers) {
	ada, choice, want := p.site.Client(p.token), apiclient.JSON{}, []string{}
	for _, service := range []string{"stdio", "files"} {
		var names []string
		for _, tool := range apiclient.Get[apiclient.List[struct{ Name string }]](ada, "/services/app:"+service+"/tools").Items {
			names, want = append(names, tool.Name), append(want, service+"__"+tool.Name)
		}
		choice["app:"+service] = apiclient.JSON{"mode": "only", "tools": names}
	}
	file := p.newTally(t, "picked")
	u := p.begin(t, scripted.Call("files__read_text_file", fmt.Sprintf(`{"path":%q}`, file.path)), apiclient.JSON{"tools": apiclient.JSON{"services": choice}})
	apptest.Equal(t, "the result", u.end("done")[0], "edits:")
	direct := slices.DeleteFunc(u.model.Last().ToolNames(), func(name string) bool { return !strings.Contains(name, "__") })
	apptest.Equal(t, "the tools on offer", direct, want)
}

func callsAreDecidedSeparately(t *testing.T, p *peers) {
	first, second, third := p.newTally(t, "first"), p.newTally(t, "second"), p.newTally(t, "third")
	u := p.begin(t, scripted.Use("files", "edit_file", first.edit()).Use("files", "edit_file", second.edit()).Use("files", "edit_file", third.edit()))
	for range 3 {
		approval := u.events.NextApproval()
		apptest.Equal(t, "the risk", approval.Risk, "destructive")
		if strings.Contains(string(approval.Arguments), second.path) {
			u.ada.Deny(approval, apiclient.JSON{"note": "Not this one."})
		} else {
			u.ada.Allow(approval)
		}
	}
	u.end("done", "denied", "done")
	for i, want := range []string{first.path, "Not this one.", third.path} {
		apptest.Contains(t, "what the model was shown", u.model.Last().Results()[i], want)
	}
	first.want(1)
	second.want(0)
	third.want(1)
}

func racingAllowsRunOnce(t *testing.T, p *peers) {
	file := p.newTally(t, "raced")
	u := p.begin(t, scripted.Use("files", "edit_file", file.edit()))
	path, statuses := "/approvals/"+u.events.NextApproval().ID, make([]int, 2)
	var racing sync.WaitGroup
	for i := range statuses {
		racing.Go(func() { statuses[i] = u.ada.Do(http.MethodPost, path, apiclient.JSON{"decision": "allow"}).Status })
	}
	racing.Wait()
	slices.Sort(statuses)
	apptest.Equal(t, "the answers", statuses, []int{http.StatusNoContent, http.StatusConflict})
	u.end("done")
	file.want(1)
}

func serverRestartIsSurvived(t *testing.T, p *peers, restart func()) {
	before := p.sentOverHTTP("toggle-simulated-logging")
	u := p.begin(t, scripted.Use("http", "toggle-simulated-logging", `{}`))
	approval := u.events.NextApproval()
	running := p.begin(t, scripted.Use("http", longOperation, endless)).allow()
	running.waitForProgress()
	p.http.Stop(syscall.SIGKILL)
	running.end("unknown")
	results := p.begin(t, scripted.Use("http", "echo", `{"message":"a"}`).Use("stdio", "echo", `{"message":"b"}`)).end("error", "done")
	apptest.Contains(t, "the error", results[0], `The service "http"`)

	restart()
	u.ada.Allow(approval)
	apptest.Contains(t, "the result", u.end("done")[0], "Started simulated")
	apptest.Equal(t, "calls sent", p.sentOverHTTP("toggle-simulated-logging")-before, 1)
}

func killIsSurvived(t *testing.T, p *peers, restart func()) {
	before, file := p.sentOverHTTP(longOperation), p.newTally(t, "killed")
	var running []*turn
	for _, service := range []string{"http", "stdio"} {
		u := p.begin(t, scripted.Use(service, longOperation, endless)).allow()
		u.waitForProgress()
		running = append(running, u)
	}
	asking := p.begin(t, scripted.Use("http", "trigger-elicitation-request", `{}`)).allow()
	asking.events.NextQuestion()
	waiting := p.begin(t, scripted.Use("files", "edit_file", file.edit()))
	approval := waiting.events.NextApproval()

	p.server.Stop(syscall.SIGKILL)
	restart()
	apptest.Equal(t, "the open approvals", waiting.ada.Approvals(), []apiclient.Approval{approval})
	file.want(0)
	waiting.events.Resume(waiting.ada)
	waiting.ada.Allow(approval)
	waiting.end("done")
	for _, u := range append(running, asking) {
		u.events.Resume(u.ada)
		u.end("unknown")
		apptest.Contains(t, "the model's answer", u.chat.Texts()[1], "Result: Outcome unknown")
	}
	file.want(1)
	apptest.Equal(t, "the open questions", len(apiclient.Get[apiclient.List[apiclient.Question]](waiting.ada, "/questions").Items), 0)
	apptest.Equal(t, "calls sent", p.sentOverHTTP(longOperation)-before, 1)
}
