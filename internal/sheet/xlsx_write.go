package sheet

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/xuri/excelize/v2"
)

// toXLSX moves a text file's cells into a blank workbook.
func (w *Workbook) toXLSX() error {
	if w.parts != nil {
		return nil
	}
	blank, err := excelize.NewFile().WriteToBuffer()
	if err != nil {
		return err
	}
	template, err := readXLSX(blank.Bytes())
	if err != nil {
		return err
	}
	s := w.Sheets[0]
	w.Format, w.parts, s.part, s.changed = XLSX, template.parts, template.Sheets[0].part, true
	for r, row := range s.rows {
		for c := range row.cells {
			cell := &row.cells[c]
			if err := checkLength(*cell, r, c); err != nil {
				return err
			}
			cell.stored = ""
			w.parts.fit(cell)
		}
	}
	for c := range s.width() {
		s.widen(c)
	}
	return nil
}

// widen makes a new column as wide as its first values, since a date that does not fit shows as ###.
func (s *Sheet) widen(column int) {
	if s.book.parts == nil {
		return
	}
	width := 10
	for r := s.headerRow(); r < min(len(s.rows), 200); r++ {
		width = min(max(width, utf8.RuneCountInString(s.Cell(r, column).Value)+2), 60)
	}
	list, number := ensure(s.book.parts.edit(s.part), "cols", "sheetData"), column+1
	before := len(list.Child)
	for _, other := range slices.Backward(list.ChildElements()) {
		if numberIn(other, "max") < number {
			break
		}
		if before = other.Index(); numberIn(other, "min") <= number {
			return
		}
	}
	list.InsertChildAt(before, child(list.Copy(), "col", "min", strconv.Itoa(number), "max", strconv.Itoa(number), "width", strconv.Itoa(width), "customWidth", "1"))
}

func (w *Workbook) writeXLSX() ([]byte, error) {
	p, fresh := w.parts, map[string]func(io.Writer) error{}
	for _, s := range w.Sheets {
		if s.changed || p.edited[s.part] {
			fresh[s.part] = s.writeXML
		}
	}
	if len(fresh) > 0 || p.edited[p.workbook] {
		// Excel refuses a chain that names a cell with no formula, and makes a new one where there is none.
		p.remove(func(l link) bool { return l.kind == "calcChain" })
		ensure(p.edit(p.workbook), "calcPr", "oleSize", "customWorkbookViews", "pivotCaches", "smartTagPr", "smartTagTypes",
			"webPublishing", "fileRecoveryPr", "webPublishObjects", "extLst").CreateAttr("fullCalcOnLoad", "1")
		if len(p.shared) > 0 {
			fresh[p.stringsPart] = w.writeSharedTexts
		}
	}
	return p.pack(fresh)
}

// writeSharedTexts empties those that no cell uses any more, so that what was removed is not left in the file.
func (w *Workbook) writeSharedTexts(to io.Writer) error {
	used := make([]bool, len(w.parts.shared))
	for _, s := range w.Sheets {
		for _, row := range s.rows {
			for _, cell := range row.cells {
				if cell.form != nil && cell.form.kind == "s" && cell.stored != "" {
					i, _ := strconv.Atoi(cell.stored)
					used[i] = true
				}
			}
		}
	}
	source, err := w.parts.content(w.parts.stringsPart)
	if err != nil {
		return err
	}
	in, out, prefix := scan(source), bufio.NewWriter(to), ""
	if root, _ := in.child(); root.Name.Space != "" {
		prefix = root.Name.Space + ":"
	}
	put(out, in.since(0))
	for i, shared := range w.parts.shared {
		if used[i] {
			put(out, shared.xml)
		} else {
			put(out, "<", prefix, "si><", prefix, "t/></", prefix, "si>")
		}
	}
	put(out, "</", prefix, "sst>")
	return out.Flush()
}

// put leaves any error to Flush.
func put(out *bufio.Writer, pieces ...string) {
	for _, piece := range pieces {
		_, _ = out.WriteString(piece)
	}
}

func (s *Sheet) writeXML(to io.Writer) error {
	tree := s.book.parts.trees[s.part]
	if dimension := tree.Root().SelectElement("dimension"); dimension != nil {
		width := 1
		for _, row := range s.rows {
			width = max(width, len(row.cells))
		}
		dimension.CreateAttr("ref", area(span{0, max(len(s.rows), 1) - 1}, span{0, width - 1}).String())
	}
	frame, err := tree.WriteToString()
	if err != nil {
		return err
	}
	before, after, _ := strings.Cut(frame, s.placeholder())
	out, x := bufio.NewWriterSize(to, 1<<16), s.prefix
	put(out, before, "<", x, "sheetData>")
	for r, row := range s.rows {
		if row.attributes == "" && len(row.cells) == 0 {
			continue
		}
		put(out, "<", x, `row r="`, strconv.Itoa(r+1), `"`, row.attributes, ">")
		for c, cell := range row.cells {
			if cell != (Cell{}) {
				s.writeCell(out, cell, r, c)
			}
		}
		put(out, "</", x, "row>")
	}
	put(out, "</", x, "sheetData>", after)
	return out.Flush()
}

func (s *Sheet) writeCell(out *bufio.Writer, cell Cell, r, c int) {
	x, f := s.prefix, form{}
	if cell.form != nil {
		f = *cell.form
	}
	if cell.stored == "" {
		f.kind, cell.stored = s.storable(cell)
	}
	put(out, "<", x, `c r="`, Address(r, c), `"`, f.attributes)
	if cell.style != 0 {
		put(out, ` s="`, strconv.Itoa(int(cell.style)), `"`)
	}
	if f.kind != "" {
		put(out, ` t="`, escapeXML(f.kind), `"`)
	}
	put(out, ">")
	if f.rows > 0 {
		f.formulaAttributes += ` ref="` + area(span{r, r + f.rows - 1}, span{c, c + f.columns - 1}).String() + `"`
	}
	if cell.Formula != "" || f.rows > 0 {
		put(out, "<", x, "f", f.formulaAttributes, ">", escapeXML(cell.Formula), "</", x, "f>")
	}
	if f.kind == "inlineStr" {
		put(out, cell.stored)
	} else if cell.Kind != Empty {
		put(out, "<", x, "v>", escapeXML(cell.stored), "</", x, "v>")
	}
	put(out, "</", x, "c>")
}

// storable is the type and the content with which a new value is stored. Text is marked as such, so it is never a formula.
func (s *Sheet) storable(cell Cell) (kind, stored string) {
	switch x := s.prefix; {
	case cell.Kind == Text && cell.Formula != "":
		return "str", escapeText(cell.Value)
	case cell.Kind == Text:
		return "inlineStr", "<" + x + "is><" + x + `t xml:space="preserve">` + escapeXML(escapeText(cell.Value)) + "</" + x + "t></" + x + "is>"
	case cell.Kind == Date:
		return "", strconv.FormatFloat(s.book.parts.serial(cell.Value), 'f', -1, 64)
	case cell.Kind == Bool:
		return "b", cmp.Or(map[string]string{"TRUE": "1"}[cell.Value], "0")
	case cell.Kind == Error:
		return "e", cell.Value
	}
	return "", cell.Value
}

var escapeXML = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;", "\r", "&#13;", "\n", "&#10;", "\t", "&#9;").Replace

func outsideXML(r rune) bool {
	return r < ' ' && r != '\t' && r != '\n' && r != '\r' || r == 0xFFFE || r == 0xFFFF
}

// escapeText is the reverse of [unescaped].
func escapeText(text string) string {
	if strings.Contains(text, "_x") {
		text = escapedCharacter.ReplaceAllString(text, "_x005F$0")
	}
	if !strings.ContainsFunc(text, outsideXML) && utf8.ValidString(text) {
		return text
	}
	var escaped strings.Builder
	for _, r := range text {
		if outsideXML(r) {
			fmt.Fprintf(&escaped, "_x%04X_", r)
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}
