package sheet

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/beevik/etree"
)

// styles are the number formats of a workbook's styles. Nothing else of a style is looked at.
type styles struct {
	part string
	// formats are by the style's number.
	formats []numberFormat
	derived map[derivation]int32
}

type numberFormat struct {
	code string
	kind Kind
}

type derivation struct {
	base int32
	code string
}

const (
	general    = "General"
	firstOwnID = 164
)

var literals = regexp.MustCompile(`"[^"]*"|[\\_*].|\[[^\]]*\]|(?i:general|e[-+])`)

func formatOf(code string) numberFormat {
	lower := strings.ToLower(code)
	switch {
	case code == "@":
		return numberFormat{code, Text}
	case strings.Contains(lower, "[h") || strings.Contains(lower, "[m]") || strings.Contains(lower, "[mm]") || strings.Contains(lower, "[s"): // A duration.
	case strings.ContainsAny(literals.ReplaceAllString(lower, ""), "ymdhs"):
		return numberFormat{code, Date}
	}
	return numberFormat{code, Number}
}

// builtInCode stands for a format that has no code in the file, as far as its kind goes.
func builtInCode(id int) string {
	switch {
	case id == 0:
		return general
	case id == 49:
		return "@"
	case span{18, 21}.has(id), id == 45, id == 47:
		return "hh:mm:ss"
	case span{14, 22}.has(id), span{27, 36}.has(id), span{50, 58}.has(id):
		return "yyyy-mm-dd"
	}
	return "0"
}

func (p *parts) readStyles() error {
	p.styles = styles{part: cmp.Or(p.linked(p.workbook, "styles")...), derived: map[derivation]int32{}}
	if p.files[p.styles.part] == nil {
		return nil
	}
	text, err := p.content(p.styles.part)
	if err != nil {
		return err
	}
	root, err := p.parse(p.styles.part, text)
	if err != nil {
		return err
	}
	formats := map[int]numberFormat{}
	for _, format := range root.FindElements("numFmts/numFmt") {
		formats[numberIn(format, "numFmtId")] = formatOf(attribute(format, "formatCode"))
	}
	for _, style := range root.FindElements("cellXfs/xf") {
		id := numberIn(style, "numFmtId")
		if _, known := formats[id]; !known {
			formats[id] = formatOf(builtInCode(id))
		}
		p.styles.formats = append(p.styles.formats, formats[id])
	}
	return nil
}

func (p *parts) format(style int32) numberFormat {
	if style < 0 || int(style) >= len(p.styles.formats) {
		return numberFormat{general, Number}
	}
	return p.styles.formats[style]
}

// derive returns a style that looks like base, and has another number format.
func (p *parts) derive(base int32, code string) int32 {
	if style, made := p.styles.derived[derivation{base, code}]; made {
		return style
	}
	if p.trees[p.styles.part] == nil {
		p.styles.part, _, _ = p.add("styles", `<styleSheet xmlns="`+mainNamespace+`"><fonts><font/></fonts><fills><fill/></fills><borders><border/></borders></styleSheet>`)
	}
	root := p.edit(p.styles.part)
	list := ensure(root, "cellXfs", "cellStyles", "dxfs", "tableStyles", "colors", "extLst")
	if len(p.styles.formats) == 0 {
		child(list, "xf")
		p.styles.formats = []numberFormat{formatOf(general)}
	}
	style := list.SelectElements("xf")[min(max(int(base), 0), len(p.styles.formats)-1)].Copy()
	style.CreateAttr("numFmtId", formatID(root, code))
	style.CreateAttr("applyNumberFormat", "1")
	list.AddChild(style)
	recount(list)
	p.styles.derived[derivation{base, code}] = int32(len(p.styles.formats)) //nolint:gosec // maxTreeBytes bounds it.
	p.styles.formats = append(p.styles.formats, formatOf(code))
	return p.styles.derived[derivation{base, code}]
}

func formatID(styleSheet *etree.Element, code string) string {
	if code == general {
		return "0"
	}
	list, id := ensure(styleSheet, "numFmts", "fonts", "fills", "borders", "cellStyleXfs", "cellXfs"), firstOwnID
	for _, format := range styleSheet.FindElements("//numFmt") {
		if format.Parent() == list && attribute(format, "formatCode") == code {
			return attribute(format, "numFmtId")
		}
		id = max(id, numberIn(format, "numFmtId")+1)
	}
	child(list, "numFmt", "numFmtId", strconv.Itoa(id), "formatCode", code)
	recount(list)
	return strconv.Itoa(id)
}

// fit gives a new value a style that shows it as what it is.
func (p *parts) fit(cell *Cell) {
	format := p.format(cell.style)
	_, fraction, _ := strings.Cut(cell.Value, ".")
	switch {
	case cell.Kind == Date && format.kind != Date:
		cell.style = p.derive(cell.style, map[int]string{len(time.TimeOnly): "hh:mm:ss", len(time.DateOnly): "yyyy-mm-dd", len(time.DateTime): "yyyy-mm-dd hh:mm:ss"}[len(cell.Value)])
	case cell.Kind == Number && format.kind != Number, cell.Formula != "" && format.kind == Text:
		cell.style = p.derive(cell.style, general)
	case cell.Kind == Number && format.code == general && strings.HasSuffix(fraction, "0") && !strings.Contains(fraction, "e"):
		cell.style = p.derive(cell.style, "0."+strings.Repeat("0", len(fraction)))
	}
}

const secondsADay = 24 * 60 * 60

// epoch is the day 0 of a workbook's dates. It is right from March 1900 on, before which programs disagree.
func (p *parts) epoch() time.Time {
	if p.from1904 {
		return time.Date(1904, 1, 1, 0, 0, 0, 0, time.UTC)
	}
	return time.Date(1899, 12, 30, 0, 0, 0, 0, time.UTC)
}

// shownAs reads a stored number as the date that it is in some styles.
func (p *parts) shownAs(number float64, style int32) (Kind, string) {
	const lastDay = 2_950_000 // In the year 9976.
	if p.format(style).kind != Date || number < -300_000 || number > lastDay {
		return Number, decimal(number)
	}
	moment := time.Unix(p.epoch().Unix()+int64(math.Round(number*secondsADay)), 0).UTC()
	if number >= 0 && number < 1 {
		return Date, moment.Format(time.TimeOnly)
	}
	return Date, dateCell(moment).Value
}

// serial is the number that stores a date.
func (p *parts) serial(value string) float64 {
	switch len(value) {
	case len(time.TimeOnly):
		value = p.epoch().Format(time.DateOnly) + " " + value
	case len(time.DateOnly):
		value += " 00:00:00"
	}
	moment, _ := time.Parse(time.DateTime, value)
	return float64(moment.Unix()-p.epoch().Unix()) / secondsADay
}
