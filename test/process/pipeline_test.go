package process

import (
	"bytes"
	"errors"
	"syscall"
	"testing"

	"github.com/xuri/excelize/v2"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/test/harness"
)

func ordersWorkbook(t *testing.T) []byte {
	book := excelize.NewFile()
	err := errors.Join(
		book.SetSheetRow("Sheet1", "A1", &[]any{"Code", "Item", "Price"}),
		book.SetSheetRow("Sheet1", "A2", &[]any{"00123", "Tea", 1.23456}),
		book.SetSheetRow("Sheet1", "A3", &[]any{"00007", "Jam", 4}),
		book.SetSheetRow("Sheet1", "A4", &[]any{"00123", "Tea", 1.23456}))
	var content bytes.Buffer
	if err := errors.Join(err, book.Write(&content)); err != nil {
		t.Fatal(err)
	}
	return content.Bytes()
}

func rowsOf(t *testing.T, content []byte) [][]string {
	book, err := excelize.OpenReader(bytes.NewReader(content))
	if err != nil {
		t.Fatal(err)
	}
	rows, err := book.GetRows("Sheet1")
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

func TestAThreeStepRunWaitsAtItsGateAcrossACrashAndEndsWithItsWorkbook(t *testing.T) {
	t.Parallel()
	site := harness.NewSite(t)
	server := site.Serve()
	ada := site.User("ada@example.com")
	events, orders := ada.Events(), ada.Upload("orders.xlsx", ordersWorkbook(t))
	steps := func(before string, gated bool) []apiclient.JSON {
		return []apiclient.JSON{
			{"prompt": `[[call]] sheet_remove_duplicates {}`},
			{"prompt": before + `[[call]] sheet_fill {"column":"Label","instruction":"{Item} no. {Code}"}`, "review": gated},
			{"prompt": `[[call]] sheet_sort {"by":[{"column":"Code"}]}`},
		}
	}

	t.Log("one run waits at the gate after its second step, and another is in the middle of that step")
	gated := ada.WaitRun(events, ada.StartRun(ada.NewPipeline("Gated", steps("", true)), orders), "review")
	busy, writing := ada.StartRun(ada.NewPipeline("Busy", steps("[[say]] Now [[hold]] writing ", false)), orders), site.Model.Hold("writing")
	apptest.Await(t, "the second step", writing.Reached())

	server.Stop(syscall.SIGKILL)
	writing.Release()
	site.Serve()
	events.Resume(ada)
	busy = ada.WaitRun(events, busy, "done")
	apptest.Equal(t, "the run at its gate", apiclient.Get[apiclient.Run](ada, gated.Path()), gated)
	ada.Review(gated, "approve")

	want := [][]string{{"Code", "Item", "Price", "Label"}, {"00007", "Jam", "4", "Jam no. 00007"}, {"00123", "Tea", "1.23456", "Tea no. 00123"}}
	for _, run := range []apiclient.Run{ada.WaitRun(events, gated, "done"), busy} {
		apptest.Equal(t, run.Name+"'s workbook", rowsOf(t, ada.Download(run.Steps[2].Output)), want)
	}
	apptest.Equal(t, "model calls: two a step and a batch of rows for each run, and the one that died", len(site.Model.Requests()), 2*(3*2+1)+1)
}
