//go:build interop

package interop

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/beevik/etree"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/test/harness"
)

// convert has LibreOffice open a file and save it in another format.
func convert(t *testing.T, folder, path, format string) []byte {
	t.Helper()
	said, err := exec.CommandContext(t.Context(), "soffice", "-env:UserInstallation=file://"+folder+"/profile", "--headless",
		"--convert-to", format, "--outdir", folder, path).CombinedOutput()
	content, missing := os.ReadFile(filepath.Join(folder, strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))+"."+format))
	if err != nil || missing != nil {
		t.Fatalf("LibreOffice did not convert %s: %v, %v\n%s", path, err, missing, said)
	}
	return content
}

// seen is what LibreOffice makes of each cell that is not empty: its type, value, formula, text, look and note.
func seen(t *testing.T, flat []byte) (rows []string) {
	t.Helper()
	document := etree.NewDocument()
	if err := document.ReadFromBytes(flat); err != nil {
		t.Fatal(err)
	}
	for _, row := range document.FindElements("//table-row") {
		var cells []string
		for _, cell := range row.FindElements("table-cell[@office:value-type]") {
			var facts []string
			for _, name := range []string{"office:value-type", "office:value", "office:date-value", "table:formula", "table:number-columns-spanned"} {
				facts = append(facts, cell.SelectAttrValue(name, ""))
			}
			for _, text := range cell.FindElements(".//p") {
				facts = append(facts, text.Text())
				for _, run := range text.SelectElements("span") {
					facts = append(facts, "<"+run.Text()+">")
				}
			}
			// A style that a whole column shares is the column's.
			name := cell.SelectAttrValue("style-name", styleOfColumn(cell))
			for _, look := range []string{"*[@background-color='#ffff00']", "*[@font-weight='bold']"} {
				if document.FindElement(fmt.Sprintf("//style[@name='%s']/%s", name, look)) != nil {
					facts = append(facts, strings.Split(look, "'")[1])
				}
			}
			cells = append(cells, strings.Join(strings.Fields(strings.Join(facts, " ")), " "))
		}
		if len(cells) > 0 {
			rows = append(rows, strings.Join(cells, " | "))
		}
	}
	return rows
}

func styleOfColumn(cell *etree.Element) string {
	repeats := func(element *etree.Element) int {
		n, _ := strconv.Atoi(element.SelectAttrValue("number-columns-repeated", "1"))
		return n
	}
	before := 0
	for _, other := range cell.Parent().ChildElements() {
		if other.Index() < cell.Index() {
			before += repeats(other)
		}
	}
	for _, column := range cell.Parent().Parent().SelectElements("table-column") {
		if before -= repeats(column); before < 0 {
			return column.SelectAttrValue("default-cell-style-name", "")
		}
	}
	return ""
}

func TestAWorkbookSavedByLibreOfficeKeepsItsUntouchedCells(t *testing.T) {
	t.Parallel()
	folder, site := t.TempDir(), harness.NewSite(t)
	site.Serve()
	ada := site.User("ada@example.com")
	events, chat := ada.Events(), ada.NewChat()
	saved := ada.Upload("orders.xlsx", convert(t, folder, "testdata/orders.fods", "xlsx"))

	reply := events.WaitFinished(chat.Send(`
		[[call]] sheet_filter {"action":"remove","where":[{"column":"Customer","is":"=","value":"test"}]}
		[[call]] sheet_columns {"action":"remove","columns":["Old"]}
		[[call]] sheet_sort {"by":[{"column":"Day"}]}
		[[call]] sheet_fill {"column":"Label","instruction":"={Code}","from":["Code"]}
		[[call]] sheet_write {"column":"Due","value":"=D3+30","formulas":true,"number_format":"yyyy-mm-dd"}
		[[call]] sheet_sheets {"action":"rename","sheet":"Orders","new_name":"March 24"}
		[[call]] sheet_sheets {"action":"add","sheet":"Notes"}
		[[call]] sheet_write {"sheet":"Notes","start":"A1","values":[ ["2024-04-01","+49 30",true] ]}
		[[call]] sheet_download`, apiclient.JSON{"file_ids": []string{saved.ID}}).ReplyID)
	apptest.Equal(t, "the calls", strings.Join(reply.CallStatuses(), ""), strings.Repeat("done", 9))
	edited := filepath.Join(folder, "edited.xlsx")
	if err := os.WriteFile(edited, ada.Do(http.MethodGet, "/files/"+reply.Calls()[8].Files[0].ID+"/content", nil).Body, 0o600); err != nil {
		t.Fatal(err)
	}

	apptest.Equal(t, "what LibreOffice sees", seen(t, convert(t, folder, edited, "fods")), []string{
		"string 4 Orders of March",
		"string Code bold | string Customer bold | string Price bold | string Day bold | string Twice bold | string Label bold | string Due bold",
		"string 00007 | string =Ann | float 10 10.00 #ffff00 | date 2024-03-01 01.03.2024 | float 20 of:=[.C3]*2 20 | string =00007 | " +
			"date 2024-03-31 of:=[.D3]+30 2024-03-31",
		"string 00123 | string <Zoë > <Ltd> Pays late | float 1.23456 1.23 #ffff00 | date 2024-03-04 04.03.2024 | float 2.46912 of:=[.C4]*2 2.46912 | string =00123 | " +
			"date 2024-04-03 of:=[.D4]+30 2024-04-03",
		"float 22.46912 of:=SUM([.E3:.E4]) 22.46912",
		"float 22.46912 of:=[$'March 24'.E5] 22.46912 | float 101.5241383936 of:=SUMSQ([$'March 24'.C3:.C4]) 101.5241383936",
		"date 2024-04-01 2024-04-01 | string +49 30 | float 1 of:=TRUE() TRUE",
	})
}
