package process

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"syscall"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/mcpmock"
	"planchat/internal/scripted"
	"planchat/test/harness"
)

func TestABackupOfARunningServerCarriesOnElsewhereAndAsksAgain(t *testing.T) {
	t.Parallel()
	notes := mcpmock.Start(t, mcpmock.Options{})
	site := harness.NewSite(t, fmt.Sprintf(`apps = [{ name = "notes", mcp = { url = %q, auth = "none" } }]`, notes.URL))
	archive := filepath.Join(t.TempDir(), "planchat.tar.gz")
	site.Refuse("holds no installation", "backup", archive)
	server := site.Serve()
	site.Run("user", "add", "ada@example.com", "--admin")
	ada := site.Client(site.Run("token", "create", "ada@example.com"))
	events, chat := ada.Events(), ada.NewChat()

	t.Log("there are a file and a secret; a write and a granted idempotent write are running, and a deletion waits")
	file := ada.Upload("plan.txt", []byte("Launch in May"))
	var provider struct {
		ID  string
		Key string `json:"api_key"`
	}
	ada.Must(http.MethodPost, "/providers", apiclient.JSON{"name": "mine", "base_url": site.URL(), "api_key": "sk-0123456789-0123456789-abcdef"}, &provider)
	running := []*mcpmock.Hold{notes.Hold("add_note"), notes.Hold("set_status")}
	site.Model.Queue(scripted.Use("notes", "add_note", `{"text":"a"}`).Use("notes", "set_status", `{"text":"a"}`).Use("notes", "delete_note", `{"id":"a"}`),
		scripted.Say("Done."))
	reply := chat.Send("Go").ReplyID
	for range 3 {
		if approval := events.NextApproval(); approval.Tool != "delete_note" {
			ada.Allow(approval, apiclient.JSON{"remember": true})
		}
	}
	for _, hold := range running {
		apptest.Await(t, "a running call", hold.Arrived)
	}
	site.Run("backup", archive)
	later := ada.NewChat()
	server.Stop(syscall.SIGKILL)
	for _, hold := range running {
		hold.Release()
	}

	t.Log("a restore replaces nothing, and a bad file leaves the directory empty")
	site.Refuse("is not empty", "restore", archive)
	site.DataDir = filepath.Join(t.TempDir(), "restored")
	whole, err := os.ReadFile(archive)
	if err != nil {
		t.Fatal(err)
	}
	for reason, content := range map[string][]byte{"damaged or cut short": whole[:len(whole)/20], "not a file that": []byte("notes")} {
		if err := os.WriteFile(archive+".bad", content, 0o600); err != nil {
			t.Fatal(err)
		}
		site.Refuse(reason, "restore", archive+".bad")
	}
	apptest.Contains(t, "the restore", site.Run("restore", archive), "Unfinished calls that will ask again: 3.")

	site.Serve()
	events.Resume(ada)
	apptest.Eventually(t, "all three calls ask", func() bool { return len(ada.Approvals()) == 3 })
	apptest.Equal(t, "calls sent so far", len(notes.Calls("")), 2)
	for _, approval := range ada.Approvals() {
		apptest.Equal(t, "why "+approval.Tool+" asks", approval.Cause, "restored")
		if approval.Tool == "add_note" {
			ada.Deny(approval)
		} else {
			ada.Allow(approval)
		}
	}
	finished := events.WaitFinished(reply)
	apptest.Equal(t, "the calls", finished.CallStatuses(), []string{"denied", "done", "done"})
	apptest.Equal(t, "the answer", finished.Text(), "Done.")
	var arrived []string
	for _, call := range notes.Calls("") {
		arrived = append(arrived, call.Tool)
	}
	slices.Sort(arrived)
	apptest.Equal(t, "what the service got", arrived, []string{"add_note", "delete_note", "set_status", "set_status"})

	apptest.Equal(t, "the file", apiclient.Get[struct{ Text string }](ada, "/files/"+file.ID+"/text").Text, "Launch in May")
	apptest.Equal(t, "the secret, masked", apiclient.Get[map[string]any](ada, "/providers/"+provider.ID)["api_key"], any(provider.Key))
	ada.Refused(http.StatusNotFound, "not_found", http.MethodGet, later.Path, nil)
}
