package sheet_test

import (
	"strings"
	"testing"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/encoding/unicode"

	"planchat/internal/sheet"
)

func TestFilesAsPeopleSaveThemReadLikeCleanOnes(t *testing.T) {
	const clean = "Code,Name,Price,Day\n00123,Müller,1234.5,2024-01-31\n00007,\"Café, Bar\",-0.25,2024-02-01\n"
	const want = "Code\tName\tPrice\tDay\n00123\tMüller\t1234.5\t2024-01-31\n00007\tCafé, Bar\t-0.25\t2024-02-01\n"
	german := "Code;Name;Price;Day\r\n00123;Müller;1.234,5;31.01.2024\r\n00007;Café, Bar;-0,25;01.02.2024\r\n"
	for name, content := range map[string]string{
		"clean":        clean,
		"BOM and CRLF": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16 tabs":  must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(want)),
		"Windows-1252": must(charmap.Windows1252.NewEncoder().String(german)),
		"sep line":     "sep=;\n" + german,
		"empty rows":   "\n" + strings.ReplaceAll(clean, "\n", "\n,,,\n\n"),
		"US":           "Code,Name,Price,Day\n00123,Müller,\"1,234.5\",1/31/2024\n00007,\"Café, Bar\",-.25,2/1/24",
		"UK":           "Code,Name,Price,Day\n00123,Müller,1234.5,31/01/2024\n00007,\"Café, Bar\",−0.25,1 Feb 2024\n",
		"padded":       "Code, Name, Price, Day\n00123, Müller, 1234.5, 2024-01-31\n00007, \"Café, Bar\", -0.25, 2024-02-01\n",
	} {
		equal(t, name, csv(content).Text(), want)
	}
	for _, title := range []string{"Prices\n", "Prices, as of today\n\n", "Prices,,,\nExported:,2024-02-02,by Ann\n"} {
		equal(t, title, csv(title+clean).Summary(), `Sheet "Sheet1": 2 rows with the columns "Code", "Name", "Price", "Day".`)
	}
	equal(t, "one column of decimals", csv("Price\n1,5\n2,25\n3\n").Text(), "Price\n1.5\n2.25\n3\n")
	equal(t, "padded, with no quotes", csv("Name, City\nAda, Bonn\n").Text(), "Name\tCity\nAda\tBonn\n")
	equal(t, "other digits and spaces", csv("N;M\n１２．５;1\u00a0200\n").Text(), "N\tM\n12.5\t1200\n")
	equal(t, "inches", csv("Item,Count\n24\" monitor,2\n").Text(), "Item\tCount\n24\" monitor\t2\n")
}

func TestATextFileComesBackAsItWasSaved(t *testing.T) {
	const before = "\ufeffPrices\r\n\r\nCode;Price;Day;Note\r\n00123;1.234,50;31.01.24;\"a;\r\nb\"\r\n00007;-3,00 €;1.2.2024;1.10\r\n"
	w := csv(before)
	equal(t, "untouched", saved(w), before)
	check(t, w.Sheets[0].Write(4, 1, [][]any{{2.5}}))
	equal(t, "with a new number", saved(w), strings.Replace(before, "-3,00 €", "2,5", 1))
}

func TestTextThatLooksLikeAFormulaStaysText(t *testing.T) {
	texts := []string{"=1+1", "+49 30 1234", "-ish", "@SUM(A1)", " \t=cmd|' /C calc'!A0", "-1+1"}
	rows := [][]any{{"Text", "Number"}}
	for _, text := range texts {
		rows = append(rows, []any{text, -5})
	}
	w := must(sheet.FromRows(sheet.Rows{Cells: rows}))
	asCSV, asXLSX := string(must(w.Bytes(sheet.CSV))), opened(w)
	again := csv(asCSV)
	for i, text := range texts {
		equal(t, "quoted in CSV: "+text, strings.Contains(asCSV, "'"+text+",-5\r\n"), true)
		equal(t, "read again", again.Sheets[0].Cell(i+1, 0).Value, text)
		equal(t, "value in xlsx", must(asXLSX.GetCellValue("Sheet1", sheet.Address(i+1, 0))), text)
		equal(t, "formula in xlsx", must(asXLSX.GetCellFormula("Sheet1", sheet.Address(i+1, 0))), "")
	}
	equal(t, "quoted once", saved(again), asCSV)
}

func TestAnAmbiguousValueIsNamedAndNotGuessed(t *testing.T) {
	for _, tc := range []struct {
		content, doubt, sorted string
		spelling               sheet.Spelling
	}{
		{"V\n01/02/2024\n02/01/2024\n", `A2, "01/02/2024" could be 2024-02-01 or 2024-01-02`, "V\n02/01/2024\n01/02/2024\n", sheet.Spelling{DateOrder: sheet.DayFirst}},
		{"V\n1.234\n20\n", `A2, "1.234" could be 1.234 or 1234`, "V\n20\n1.234\n", sheet.Spelling{Decimal: ","}},
		{"V\n13/01/2024\n01/14/2024\n01/02/2024\n", `A4, "01/02/2024"`, "V\n01/02/2024\n13/01/2024\n01/14/2024\n", sheet.Spelling{DateOrder: sheet.MonthFirst}},
	} {
		w := csv(tc.content)
		equal(t, "described", strings.Contains(table(w).Describe(), "AMBIGUOUS: in "+tc.doubt), true)
		refused(t, table(w).Sort([]sheet.SortKey{{Column: "V"}}), tc.doubt)
		told := table(w)
		told.Spelling = tc.spelling
		check(t, told.Sort([]sheet.SortKey{{Column: "V"}}))
		equal(t, "sorted", saved(w), tc.sorted)
	}
}

func TestCodesStayTextInAWorkbook(t *testing.T) {
	for _, code := range []string{"00123", "12345678901234567890", "12E3", "1.2.10", "+4930123", "10.0.0.1", "192.168.100.200", "12-10-11", "030 123 456"} {
		s := must(sheet.Read("a.xlsx", must(csv("Code,N\n"+code+",1\n").Bytes(sheet.XLSX)))).Sheets[0]
		equal(t, code, s.Cell(1, 0).JSON(), any(code))
		equal(t, "its neighbour", s.Cell(1, 1).Kind, sheet.Number)
	}
}

func TestAFileThatCannotBeReadSaysWhy(t *testing.T) {
	whole := unpacked(orders(t))
	with := func(name, text string) string {
		parts := unpacked(packed(whole))
		parts[name] = text
		return string(packed(parts))
	}
	const first = "xl/worksheets/sheet1.xml"
	for _, tc := range []struct{ name, content, why string }{
		{"a.csv", "A,B\n1,2\n3,\"open\n4,5\n", "Line 3"},
		{"a.csv", "\x89PNG\r\n\x1a\n\x01\x02\x03", "not a spreadsheet"},
		{"a.csv", strings.Repeat(",", 20_000), "16,384 columns"},
		{"a.csv", strings.Repeat(",", 16_000) + "far\n" + strings.Repeat("a\n", 3000), "reaches to WQK3001"},
		{"a.xls", "\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1", "Save it as .xlsx"},
		{"a.xlsx", "A,B\n", "damaged"},
		{"a.xlsx", string(orders(t)[:900]), "damaged"},
		{"a.xlsx", with(first, whole[first][:900]), "damaged"},
		{"a.xlsx", with("xl/sharedStrings.xml", "<sst/>"), "damaged"},
		{"a.xlsx", with(first, `<worksheet><sheetData><row r="2000000000"/></sheetData></worksheet>`), "1,048,576 rows"},
	} {
		_, err := sheet.Read(tc.name, []byte(tc.content))
		refused(t, err, tc.why)
	}
}
