package process

import (
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
	"planchat/test/harness"
)

func TestAMistakeInTheAgentTypesOrASkillStopsTheStartWithFileAndLine(t *testing.T) {
	t.Parallel()
	folder := t.TempDir()
	write := func(name, text string) string {
		file := filepath.Join(folder, name)
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
		return file
	}
	skill := write("vpn.md", "---\nname: vpn\ndescription: [VPN]\n---\nUse the app.")
	site := harness.NewSite(t, fmt.Sprintf("agents.skills_dir = %q", folder))
	site.Refuse(skill+", line 3: description must be text", "serve", "--listen", site.Address)

	types := write("chat.hcl", "agent \"assistant\" {\n  prompt = \"Help.\"\n  tools  = [\"call_tol\"]\n}\n")
	site.Configure(fmt.Sprintf("agents.file = %q", types))
	mistake := types + `, line 3: there is no built-in tool "call_tol"`
	site.Refuse(mistake, "serve", "--listen", site.Address)
	site.Refuse(mistake, "worker")
	untouched(t, site)
}

func TestAModelCallThatDiesWithItsProcessStillCounts(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t)
	server := site.Serve()
	ada := site.User("ada@example.com")
	type used struct {
		Calls        int
		OutputTokens int `json:"output_tokens"`
	}
	usage := func() []used { return apiclient.Get[struct{ Models []used }](ada, "/usage").Models }
	site.Model.Queue(scripted.Say("Sixteen bytes...").Wait(scripted.NewHold()), scripted.Say("Again"))
	events := ada.Events()
	reply := ada.NewChat().Send("Tell me").ReplyID
	apptest.Eventually(t, "the running call counts", func() bool { models := usage(); return len(models) == 1 && models[0].OutputTokens == 4 })

	server.Stop(syscall.SIGKILL)
	site.Serve()
	events.Resume(ada)
	apptest.Equal(t, "the reply's usage is an estimate", events.WaitFinished(reply).Usage.Estimated, true)
	apptest.Equal(t, "both tries", usage(), []used{{Calls: 2, OutputTokens: 4 + 1}})
}
