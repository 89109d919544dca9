package sheet

import (
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// formulaTags are the elements that hold a formula, outside of cells.
var formulaTags = []string{"f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula", "totalsRowFormula"}

// rewriteParts changes the formulas of names, rules, links, tables and charts. home is nil for those that are on no sheet.
func (w *Workbook) rewriteParts(change func(formula string, home *Sheet) string) {
	p := w.parts
	in := func(part string, home *Sheet) {
		walk(p.root(part), func(element *etree.Element) {
			if location := attribute(element, "location"); element.Tag == "hyperlink" && change(location, home) != location {
				p.edit(part)
				element.CreateAttr("location", change(location, home))
			}
			if formula := element.Text(); slices.Contains(formulaTags, element.Tag) && change(formula, home) != formula {
				p.edit(part)
				element.SetText(change(formula, home))
			}
		})
	}
	in(p.workbook, nil)
	for _, s := range w.Sheets {
		for _, part := range append(p.linked(s.part, "table"), s.part) {
			in(part, s)
		}
	}
	for _, owner := range p.linked(p.workbook, "worksheet", "chartsheet") {
		for _, drawing := range p.linked(owner, "drawing") {
			for _, chart := range p.linked(drawing, "chart", "chartEx") {
				in(chart, nil)
			}
		}
	}
}

// rewriteAll changes every formula in the workbook.
func (w *Workbook) rewriteAll(change func(formula string) string) {
	w.formulas(func(s *Sheet, _, _ int, cell *Cell) {
		if formula := change(cell.Formula); formula != cell.Formula {
			cell.Formula, s.changed = formula, true
		}
	})
	w.rewriteParts(func(formula string, _ *Sheet) string { return change(formula) })
}

// pivotSources visits what the pivot tables take from a sheet.
func (s *Sheet) pivotSources(visit func(*etree.Element)) {
	p := s.book.parts
	for _, cache := range p.linked(p.workbook, "pivotCacheDefinition") {
		if source := p.root(cache).FindElement("cacheSource/worksheetSource"); source != nil && attribute(source, "sheet") == s.Name {
			p.edit(cache)
			visit(source)
		}
	}
}

// applyToParts moves all that an xlsx file ties to cells. As in Excel, a sort leaves rules, charts and pictures where they are.
func (m move) applyToParts() {
	s, p := m.sheet, m.sheet.book.parts
	for _, part := range append(p.linked(s.part, "comments", "threadedComment", "table"), s.part) {
		m.moveRanges(p.edit(part))
	}
	for _, part := range p.linked(s.part, "vmlDrawing") {
		m.moveNotes(p.edit(part))
	}
	if m.sorts {
		return
	}
	s.book.rewriteParts(func(formula string, home *Sheet) string {
		return rewrite(formula, func(ref *reference) {
			if s.book.target(*ref, home) != s {
				return
			}
			// A rule is written for the first cell that it covers, and holds for the next when that one goes.
			m.follow(ref, -1)
			if ref.lost && home != nil && !m.columns && !ref.from.fixedRow {
				ref.from.row = max(ref.from.row, ref.to.row)
				ref.to.row, ref.lost = ref.from.row, false
			}
		})
	})
	s.pivotSources(func(source *etree.Element) {
		if moved := m.ranges(attribute(source, "ref"), false); moved != "" {
			source.CreateAttr("ref", moved)
		}
	})
	for _, drawing := range p.linked(s.part, "drawing") {
		for _, anchor := range p.edit(drawing).FindElements(map[bool]string{false: "//row", true: "//col"}[m.columns]) {
			if i, err := strconv.Atoi(anchor.Text()); err == nil && i >= 0 {
				anchor.SetText(strconv.Itoa(m.near(i)))
			}
		}
	}
}

// ranges moves a list such as "A1:B2 D4", and returns "" if nothing is left. One that grows takes in a column added at its end.
func (m move) ranges(list string, grows bool) string {
	var kept []string
	for _, word := range strings.Fields(list) {
		ref, ok := parseReference(word)
		if !ok {
			kept = append(kept, word)
			continue
		}
		if m.follow(&ref, -1); grows && m.added > 0 && ref.to.column == m.added-1 {
			ref.to.column++
		}
		if grows && ref.to.row == ref.from.row { // A table needs a row below its header.
			ref.to.row++
		}
		if !ref.lost {
			kept = append(kept, ref.String())
		}
	}
	return strings.Join(kept, " ")
}

// moveRanges reports false if the element is to go, since all that it was about is gone.
func (m move) moveRanges(element *etree.Element) bool {
	if m.sorts && slices.Contains([]string{"conditionalFormatting", "dataValidations", "extLst", "table", "autoFilter"}, element.Tag) {
		return true
	}
	old, _ := parseReference(attribute(element, "ref"))
	switch element.Tag {
	case "sheetViews", "dimension":
		return true
	case "sortState":
		return !m.columns && !m.sorts && m.moveAttributes(element)
	case "col":
		ref := area(span{whole, whole}, span{max(numberIn(element, "min"), 1) - 1, max(numberIn(element, "max"), 1) - 1})
		m.follow(&ref, -1)
		element.CreateAttr("min", strconv.Itoa(ref.from.column+1))
		element.CreateAttr("max", strconv.Itoa(ref.to.column+1))
		return !ref.lost
	case "sqref":
		element.SetText(m.ranges(element.Text(), false))
		return element.Text() != ""
	}
	if !m.moveAttributes(element) {
		return false
	}
	if now, _ := parseReference(attribute(element, "ref")); m.columns && old.from.column != whole {
		m.moveColumnLists(element, old.columns(), now.columns())
	}
	children, needed := element.ChildElements(), true
	gone := map[etree.Token]bool{}
	for _, child := range children {
		if !m.moveRanges(child) {
			gone[child], needed = true, needed && child.Tag != "sqref"
		}
	}
	// From the end, so that removing many is quick.
	for i := len(element.Child) - 1; i >= 0 && len(gone) > 0; i-- {
		if gone[element.Child[i]] {
			element.RemoveChildAt(i)
		}
	}
	recount(element)
	return needed && (len(gone) == 0 || len(gone) < len(children) || element.Tag == "commentList" || element.Tag == "autoFilter")
}

func (m move) moveAttributes(element *etree.Element) bool {
	for _, name := range []string{"ref", "sqref"} {
		if list := attribute(element, name); list != "" {
			moved := m.ranges(list, element.Tag == "table" || element.Tag == "autoFilter")
			if moved == "" || element.Tag == "mergeCell" && !strings.Contains(moved, ":") {
				return false
			}
			element.CreateAttr(name, moved)
		}
	}
	return true
}

// moveColumnLists keeps up with a table's list of its columns, and a filter's, which counts from its own first.
func (m move) moveColumnLists(element *etree.Element, old, now span) {
	for _, filter := range element.SelectElements("filterColumn") {
		if place := m.place(max(old.first+numberIn(filter, "colId"), 0)); place < 0 {
			element.RemoveChild(filter)
		} else {
			filter.CreateAttr("colId", strconv.Itoa(place-now.first))
		}
	}
	list := element.SelectElement("tableColumns")
	if list == nil {
		return
	}
	lastID := 0
	for i, column := range list.ChildElements() {
		if lastID = max(lastID, numberIn(column, "id")); m.place(old.first+i) < 0 {
			list.RemoveChild(column)
		}
	}
	if now.has(m.added) {
		added := child(list, "tableColumn", "id", strconv.Itoa(lastID+1), "name", "")
		if columns := list.ChildElements(); m.added-now.first < len(columns)-1 {
			list.InsertChildAt(columns[m.added-now.first].Index(), added)
		}
	}
}

// moveNotes moves the boxes in which comments show.
func (m move) moveNotes(drawing *etree.Element) {
	for _, place := range drawing.FindElements("shape/ClientData/" + map[bool]string{false: "Row", true: "Column"}[m.columns]) {
		if i, err := strconv.Atoi(strings.TrimSpace(place.Text())); err != nil || i < 0 {
			continue
		} else if m.place(i) < 0 {
			drawing.RemoveChild(place.Parent().Parent())
		} else {
			place.SetText(strconv.Itoa(m.place(i)))
		}
	}
}
