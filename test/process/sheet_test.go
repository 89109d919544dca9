package process

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
	"planchat/internal/workbench"
	"planchat/test/harness"
)

func TestACrashInTheMiddleOfAFillAsksAgainOnlyForTheBatchesInFlight(t *testing.T) {
	t.Parallel()
	const rows, half = 5000, 2500 / workbench.BatchRows
	site := harness.NewSite(t)
	server := site.Serve()
	ada := site.User("ada@example.com")
	events, chat := ada.Events(), ada.NewChat()

	var mu sync.Mutex
	batches, asked, inFlight := 0, map[any]int{}, map[any]bool{}
	hold, allHeld := scripted.NewHold(), make(chan struct{})
	site.Model.Answer(func(request scripted.Request) scripted.Reply {
		batch, isBatch := request.Batch()
		if !isBatch {
			return site.Model.Direct(request)
		}
		mu.Lock()
		defer mu.Unlock()
		batches++
		held := batches > half && batches <= half+workbench.Parallel
		for _, row := range batch.Rows {
			asked[row["Code"]]++
			inFlight[row["Code"]] = inFlight[row["Code"]] || held
		}
		if batches == half+workbench.Parallel {
			close(allHeld)
		}
		if held {
			return scripted.Say("{").Wait(hold)
		}
		return batch.Echo()
	})
	var before, want strings.Builder
	for n := range rows {
		fmt.Fprintf(&before, "%05d\n", n)
		fmt.Fprintf(&want, "%05d,Item %05[1]d\n", n)
	}
	reply := chat.Send(`[[call]] sheet_fill {"column":"Label","instruction":"Item {Code}"} [[call]] sheet_download`,
		apiclient.JSON{"file_ids": []string{ada.Upload("items.csv", []byte("Code\n"+before.String())).ID}}).ReplyID
	apptest.Await(t, "the batches in flight", allHeld)
	events.WaitMessage(reply, "progress by row", func(m apiclient.Message) bool {
		return len(m.Calls()) > 0 && m.Calls()[0].Progress.Done == rows/2 && m.Calls()[0].Progress.Total == rows
	})

	server.Stop(syscall.SIGKILL)
	hold.Release()
	site.Serve()
	events.Resume(ada)
	finished := events.WaitFinished(reply)

	apptest.Equal(t, "the calls", finished.CallStatuses(), []string{"done", "done"})
	content := ada.Do(http.MethodGet, "/files/"+finished.Calls()[1].Files[0].ID+"/content", nil).Body
	apptest.Equal(t, "the file is right", string(content) == "Code,Label\n"+want.String(), true)
	mu.Lock()
	defer mu.Unlock()
	apptest.Equal(t, "batches", batches, rows/workbench.BatchRows+workbench.Parallel)
	for code, times := range asked {
		if times != map[bool]int{false: 1, true: 2}[inFlight[code]] {
			t.Fatalf("the row %s was asked about %d times; in flight at the crash: %t", code, times, inFlight[code])
		}
	}
}
