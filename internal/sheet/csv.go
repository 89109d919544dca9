package sheet

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"planchat/internal/charset"
	"planchat/internal/problem"
)

const (
	byteOrderMark = "\ufeff"
	// sampleBytes is how much of a file its dialect is told from.
	sampleBytes = 1 << 16
)

// dialect is how a text file was saved, and so how it is saved again.
type dialect struct {
	separator rune
	// announced says that the file begins with a line such as "sep=;".
	announced bool
	crlf      bool
	// marked says that it needs a byte order mark, without which Excel does not read UTF-8.
	marked bool
	// decimal is the mark that new numbers get.
	decimal string
}

var announcement = regexp.MustCompile(`^"?sep=([,;|\t])"?\n`)

func readText(content []byte, format Format) (*Workbook, error) {
	text := charset.Decode(content)
	if strings.HasPrefix(text, "%PDF-") || strings.ContainsFunc(text[:min(len(text), 512)], func(r rune) bool { return r < '\b' }) {
		return nil, errDamaged
	}
	w := &Workbook{Format: format, dialect: dialect{
		crlf: bytes.ContainsRune(content, '\r'), marked: !utf8.Valid(content) || bytes.HasPrefix(content, []byte(byteOrderMark)),
	}}
	if line := announcement.FindStringSubmatch(text); line != nil {
		text, w.dialect.separator, w.dialect.announced = text[len(line[0]):], rune(line[1][0]), true
	} else {
		w.dialect.separator = separatorOf(text[:min(len(text), sampleBytes)], format)
	}
	if strings.Count(text, string(w.dialect.separator)) > 2*MaxCells {
		return nil, errTooLarge
	}
	s, err := w.readRecords(text, false)
	if errors.Is(err, csv.ErrBareQuote) { // Such as 24" monitor.
		s, err = w.readRecords(text, true)
	}
	if broken, ok := errors.AsType[*csv.ParseError](err); ok {
		return nil, problem.New(problem.Invalid, "sheet_quote",
			`Line %d has a quotation mark that is not closed where its cell ends. Close it, and write a " inside a cell as "".`, broken.StartLine)
	}
	if err != nil {
		return nil, err
	}
	w.Sheets = []*Sheet{s}
	if err := w.checkArea(); err != nil {
		return nil, err
	}
	w.dialect.decimal = s.inferKinds().Decimal
	return w, nil
}

func records(text string, separator rune, lazy bool) *csv.Reader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes, reader.ReuseRecord = separator, -1, lazy, true
	// A space after nearly every separator is padding, and no part of the values.
	sample := text[:min(len(text), sampleBytes)]
	reader.TrimLeadingSpace = separator != '\t' && 10*strings.Count(sample, string(separator)+" ") > 9*strings.Count(sample, string(separator))
	return reader
}

var loneDecimals = regexp.MustCompile(`^[^,]*\n(?:(?:-?[\d.]+(?:,\d+)?)?(?:\n|$))+$`)

// separatorOf picks the one that splits the most lines alike. A comma loses a tie, since it is also found inside values.
func separatorOf(sample string, format Format) rune {
	best, most := ',', 0
	if format == TSV {
		best = '\t'
	}
	for _, separator := range "\t;,|" {
		if separator == ',' && format == CSV && strings.Contains(sample, ",") && loneDecimals.MatchString(sample) {
			return ';'
		}
		reader, lines := records(sample, separator, true), map[int]int{}
		for record, err := reader.Read(); err == nil; record, err = reader.Read() {
			if lines[len(record)]++; len(record) > 1 && lines[len(record)] > most {
				best, most = separator, lines[len(record)]
			}
		}
		// One that splits only a few lines is part of the text of a single column.
		if best == separator && most*4 < lines[1] && separator != ',' && separator != '\t' {
			best, most = ',', 0
		}
	}
	return best
}

// readRecords keeps empty lines, so that rows have the numbers that a spreadsheet program shows.
func (w *Workbook) readRecords(text string, lazy bool) (*Sheet, error) {
	w.cells = 0
	s, reader := &Sheet{Name: "Sheet1", book: w}, records(text, w.dialect.separator, lazy)
	for r, endLine := -1, 0; ; {
		record, err := reader.Read()
		if errors.Is(err, io.EOF) {
			return s, nil
		} else if err != nil {
			return nil, err
		}
		line, _ := reader.FieldPos(0)
		r += line - endLine
		endLine, _ = reader.FieldPos(len(record) - 1)
		endLine += strings.Count(record[len(record)-1], "\n")
		if _, err := s.at(r, len(record)-1); err != nil {
			return nil, err
		}
		for c, field := range record {
			if rest, quoted := strings.CutPrefix(field, "'"); quoted && startsLikeFormula(rest) {
				field = rest
			}
			s.rows[r].cells[c] = TextCell(field)
		}
	}
}

// inferKinds makes numbers and dates of what can be nothing else, in the columns that mostly hold them.
func (s *Sheet) inferKinds() Spelling {
	t := s.Table()
	t.Rows = slices.Concat(t.Rows, t.Totals)
	for c := range t.Names {
		spelling, filled, readable := t.spellingOf(c), 0, 0
		readings := t.readings(c)
		for i, r := range t.Rows {
			if !s.Cell(r, c).Blank() {
				filled++
			}
			if readings[i].kind != Empty {
				readable++
			}
		}
		for i, r := range t.Rows {
			if cell, sure := readings[i].as(spelling); sure && cell.Kind != Empty && !readings[i].adorned && readable*2 >= filled {
				cell.stored = s.rows[r].cells[c].Value
				s.rows[r].cells[c] = cell
			}
		}
		delete(t.read, c)
	}
	return t.commonSpelling()
}

func startsLikeFormula(text string) bool {
	text = strings.TrimLeft(text, " \t\r\n")
	return text != "" && strings.ContainsRune("=+-@", rune(text[0]))
}

// Bytes writes one sheet as CSV or TSV, in UTF-8.
func (s *Sheet) Bytes(format Format) ([]byte, error) {
	w := s.book
	w.settle()
	d := w.dialect
	if format != w.Format {
		d = dialect{separator: map[Format]rune{CSV: ',', TSV: '\t'}[format], crlf: true, marked: true}
	}
	var out bytes.Buffer
	writer := csv.NewWriter(&out)
	writer.Comma, writer.UseCRLF = d.separator, d.crlf
	if d.marked {
		out.WriteString(byteOrderMark)
	}
	if d.announced {
		out.WriteString("sep=" + string(d.separator) + map[bool]string{true: "\r\n", false: "\n"}[d.crlf])
	}
	width, header := s.width(), s.headerRow()
	if err := w.checkArea(); err != nil {
		return nil, err
	}
	var record []string
	for r, row := range s.rows[:s.height()] {
		record = record[:0]
		length := min(len(row.cells), width)
		if r >= header && length > 0 {
			length = width
		}
		for c := range length {
			cell := s.Cell(r, c)
			if cell.Formula != "" && cell.Kind == Empty {
				return nil, invalid("The formula in %s has no value until a spreadsheet program opens it, so the sheet can only be saved as xlsx.", Address(r, c))
			}
			record = append(record, d.spell(cell, format == w.Format))
		}
		if err := writer.Write(record); err != nil {
			return nil, err
		}
	}
	writer.Flush()
	return out.Bytes(), writer.Error()
}

func (d dialect) spell(cell Cell, asStored bool) string {
	switch {
	case asStored && cell.stored != "":
		return cell.stored
	case cell.Kind == Number && (d.decimal == "," || d.decimal != "." && d.separator == ';'):
		return strings.Replace(cell.Value, ".", ",", 1)
	case cell.Kind == Text && startsLikeFormula(cell.Value) && (!asStored || cell.Value[0] != '-' || read(cell.Value).kind != Number):
		return "'" + cell.Value
	}
	return cell.Value
}
