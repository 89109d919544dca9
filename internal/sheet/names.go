package sheet

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"
)

// definition is a defined name, or one of Excel's tables.
type definition struct {
	// scope is the sheet that a name is limited to, if any.
	scope, formula string

	// sheet is set for a table.
	sheet   *Sheet
	all     reference
	body    span
	columns []string
}

func (w *Workbook) definitions() map[string][]definition {
	p := w.parts
	if p.names != nil {
		return p.names
	}
	p.names = map[string][]definition{}
	entries := p.sheetEntries()
	for _, name := range p.root(p.workbook).FindElements("definedNames/definedName") {
		d, key := definition{formula: name.Text()}, strings.ToLower(attribute(name, "name"))
		if i := numberIn(name, "localSheetId"); name.SelectAttr("localSheetId") != nil && i >= 0 && i < len(entries) {
			d.scope = attribute(entries[i], "name")
			p.names[key] = slices.Insert(p.names[key], 0, d)
		} else if !strings.HasPrefix(key, "_xlnm.") {
			p.names[key] = append(p.names[key], d)
		}
	}
	w.tables(func(s *Sheet, _ string, table *etree.Element, all reference) {
		d := definition{sheet: s, all: all, body: span{all.from.row, all.to.row - numberIn(table, "totalsRowCount")}}
		if attribute(table, "headerRowCount") != "0" {
			d.body.first++
		}
		for _, column := range table.FindElements("tableColumns/tableColumn") {
			d.columns = append(d.columns, strings.ToLower(unescaped(attribute(column, "name"))))
		}
		p.names[strings.ToLower(attribute(table, "displayName"))] = []definition{d}
	})
	return p.names
}

func (w *Workbook) tables(visit func(s *Sheet, part string, table *etree.Element, all reference)) {
	for _, s := range w.Sheets {
		for _, part := range w.parts.linked(s.part, "table") {
			if all, ok := parseReference(attribute(w.parts.root(part), "ref")); ok && all.from.row != whole && all.from.column != whole {
				visit(s, part, w.parts.root(part), all)
			}
		}
	}
}

// expand spells out the names and tables in a cell's formula, so that its references show all that it reads.
func (w *Workbook) expand(formula string, home *Sheet, r, c int) string {
	if formula == "" || w.parts == nil || len(w.definitions()) == 0 {
		return formula
	}
	return tokens.ReplaceAllStringFunc(formula, func(word string) string {
		name, _, _ := strings.Cut(word, "[")
		for _, d := range w.definitions()[strings.ToLower(name)] {
			if d.sheet != nil {
				return d.resolve(word[len(name):], r).String()
			}
			if d.scope == "" || d.scope == home.Name {
				return "(" + shifted(d.formula, r, c) + ")"
			}
		}
		return word
	})
}

var (
	specifier         = regexp.MustCompile(`\[((?:'.|[^\[\]'])*)\]`)
	unescapeSpecifier = strings.NewReplacer("''", "'", "'[", "[", "']", "]", "'#", "#", "'@", "@").Replace
	escapeSpecifier   = strings.NewReplacer("'", "''", "[", "'[", "]", "']", "#", "'#", "@", "'@").Replace
)

// resolve reads what follows a table's name, such as [[#This Row],[Price]].
func (d definition) resolve(specifiers string, r int) reference {
	rows, lost := d.body, false
	var columns []int
	for _, found := range specifier.FindAllStringSubmatch(specifiers, -1) {
		switch item := strings.ToLower(found[1]); item {
		case "#this row":
			rows = span{r, r}
		case "#all":
			rows = d.all.rows()
		case "#headers":
			rows = span{d.all.from.row, d.all.from.row}
		case "#totals":
			rows = span{d.all.to.row, d.all.to.row}
		case "#data", "":
		default:
			i := slices.Index(d.columns, unescapeSpecifier(item))
			columns, lost = append(columns, d.all.from.column+i), lost || i < 0
		}
	}
	ref := area(rows, d.all.columns())
	if len(columns) > 0 {
		ref = area(rows, span{slices.Min(columns), slices.Max(columns)})
	}
	ref.sheet, ref.lost = d.sheet.Name, lost
	return ref
}

// nameTableColumns keeps each table's own list of headings the same as its cells, or Excel would call the file damaged.
func (w *Workbook) nameTableColumns() {
	w.tables(func(s *Sheet, part string, table *etree.Element, all reference) {
		if !s.changed || attribute(table, "headerRowCount") == "0" {
			return
		}
		taken, renamed := map[string]bool{}, []string{}
		for i, column := range table.FindElements("tableColumns/tableColumn") {
			cell, old := s.Cell(all.from.row, all.from.column+i), unescaped(attribute(column, "name"))
			name := cell.Value
			for n := 1; name == "" || taken[strings.ToLower(name)]; n++ {
				name = "Column" + strconv.Itoa(n)
			}
			if taken[strings.ToLower(name)] = true; name != cell.Value || cell.Kind != Text {
				_ = s.Set(all.from.row, all.from.column+i, TextCell(name)) // It is inside the sheet, and no longer than it was.
			}
			if name != old {
				w.parts.edit(part)
				column.CreateAttr("name", strings.ReplaceAll(escapeText(name), "\n", "_x000a_"))
				renamed = append(renamed, "["+escapeSpecifier(old)+"]", "["+escapeSpecifier(name)+"]")
			}
		}
		if len(renamed) == 0 {
			return
		}
		rename, prefix := strings.NewReplacer(renamed...), strings.ToLower(attribute(table, "displayName"))+"["
		w.rewriteAll(func(formula string) string {
			return tokens.ReplaceAllStringFunc(formula, func(word string) string {
				if strings.HasPrefix(strings.ToLower(word), prefix) && !strings.HasSuffix(word, "[]") {
					return rename.Replace(word)
				}
				return word
			})
		})
	})
}
