package extract

import (
	"strings"

	"planchat/internal/cleantext"
	"planchat/internal/sheet"
)

var errRowsLeftOut = flaw("spreadsheet_text_cut", "Only the first %d MB of rows are read as text. The spreadsheet tools reach all of them.", MaxText>>20)

func readSpreadsheet(name string, content []byte) (document Document, err error) {
	workbook, err := sheet.Read(name, content)
	if err != nil {
		return document, err
	}
	text := cleantext.Clean(workbook.Text())
	if len(text) > MaxText {
		text, document.Warning = text[:max(0, strings.LastIndexByte(text[:MaxText], '\n'))], errRowsLeftOut
	}
	if text == "" {
		return Document{}, errNoText
	}
	document.Pages, document.Outline = []Page{{Text: text}}, cleantext.Clean(workbook.Summary())
	return document, nil
}
