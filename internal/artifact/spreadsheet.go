package artifact

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"strings"
)

const (
	maxColumns = 200
	// maxDigits is what a spreadsheet keeps of a number. One with more is an id.
	maxDigits = 15
)

// plainNumber leaves out what a number would lose something of, such as a postcode's leading zero.
var plainNumber = regexp.MustCompile(`^-?(0|[1-9]\d*)(\.\d+)?$`)

// Rows reads a spreadsheet's content. The first row is the header, and all are as long. A cell is text, a [json.Number] or nil.
func Rows(content string) (rows [][]any, err error) {
	content = strings.TrimSpace(strings.TrimPrefix(content, "\uFEFF"))
	if err := checkHeader(content); err != nil {
		return nil, err
	}
	reader := csv.NewReader(strings.NewReader(content))
	reader.TrimLeadingSpace = true
	for {
		fields, err := reader.Read()
		switch {
		case errors.Is(err, io.EOF):
			return rows, nil
		case err != nil:
			return nil, invalid(`A spreadsheet is CSV with a header row, and this is not (%v). Put a cell with a comma, quote or line break in quotes, and double its quotes.`, err)
		case len(fields) > maxColumns:
			return nil, invalid("A spreadsheet can have %d columns.", maxColumns)
		}
		row := make([]any, len(fields))
		for i, field := range fields {
			row[i] = cell(strings.TrimSpace(field), len(rows) == 0)
		}
		rows = append(rows, row)
	}
}

// checkHeader refuses what would pass for a single column, such as cells that were pasted from Excel.
func checkHeader(content string) error {
	const advice = "A spreadsheet needs commas between its cells, and this header has %s. If it is the name of one column, put it in quotes."
	header, _, _ := strings.Cut(content, "\n")
	switch {
	case header == "":
		return errEmpty
	case strings.ContainsAny(header, `,"`):
		return nil
	case strings.Contains(header, "\t"):
		return invalid(advice, "tabs")
	case strings.Contains(header, ";"):
		return invalid(advice, "semicolons")
	}
	return nil
}

func cell(text string, inHeader bool) any {
	switch {
	case inHeader:
		return text
	case text == "":
		return nil
	case plainNumber.MatchString(text) && len(text)-strings.Count(text, "-")-strings.Count(text, ".") <= maxDigits:
		return json.Number(text)
	}
	return text
}
