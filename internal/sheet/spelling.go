package sheet

import (
	"cmp"
	"fmt"
	"net"
	"regexp"
	"strconv"
	"strings"
	"time"
	"unicode"

	"golang.org/x/text/width"
)

// Spelling says how to read text that could be read in two ways. What is left empty is unknown.
type Spelling struct {
	// Decimal is "." or ",".
	Decimal string `json:"decimal"`
	// DateOrder is [DayFirst] or [MonthFirst].
	DateOrder string `json:"date_order"`
}

// The orders of a date.
const (
	DayFirst   = "dmy"
	MonthFirst = "mdy"
	// mixed is the evidence of a column that has both spellings.
	mixed = "mixed"
)

func (s Spelling) or(other Spelling) Spelling {
	return Spelling{cmp.Or(s.Decimal, other.Decimal), cmp.Or(s.DateOrder, other.DateOrder)}
}

func (s Spelling) with(other Spelling) Spelling {
	join := func(a, b string) string {
		if a != "" && b != "" && a != b {
			return mixed
		}
		return cmp.Or(a, b)
	}
	return Spelling{join(s.Decimal, other.Decimal), join(s.DateOrder, other.DateOrder)}
}

// reading is what a text would be with a decimal point or the day first, and with a decimal comma or the month first.
// Either is "" where the text can't be read so.
type reading struct {
	kind          Kind
	first, second string
	// adorned says that reading it as a number drops something, such as a currency.
	adorned bool
}

func read(text string) reading {
	if text = strings.TrimSpace(text); len(text) > 60 || !strings.ContainsFunc(text, unicode.IsDigit) {
		return reading{}
	}
	text = width.Fold.String(text)
	// Most numbers are plain, and need no pattern.
	if whole, fraction, _ := strings.Cut(text, "."); isDigits(whole) && whole[0] != '0' && len(whole) <= maxDigits {
		if whole == text {
			return reading{kind: Number, first: text, second: text}
		} else if isDigits(fraction) && len(fraction) != 3 {
			return reading{kind: Number, first: text}
		}
	}
	if number := readNumber(text); number.first != "" || number.second != "" {
		return number
	}
	if date := readDate(text); date.first != "" || date.second != "" {
		return date
	}
	return reading{}
}

func isDigits(text string) bool { return text != "" && strings.Trim(text, "0123456789") == "" }

// evidence is what a text that can be read in only one way says of its neighbours.
func (r reading) evidence() Spelling {
	switch {
	case r.kind == Empty, r.first != "" && r.second != "":
		return Spelling{}
	case r.kind == Number && r.first != "":
		return Spelling{Decimal: "."}
	case r.kind == Number:
		return Spelling{Decimal: ","}
	case r.first != "":
		return Spelling{DateOrder: DayFirst}
	default:
		return Spelling{DateOrder: MonthFirst}
	}
}

// as picks a reading. It reports false if there are two, and the spelling does not decide.
func (r reading) as(spelling Spelling) (Cell, bool) {
	choice := spelling.Decimal
	if r.kind == Date {
		choice = spelling.DateOrder
	}
	switch {
	case r.first == r.second, r.second == "", r.first != "" && (choice == "." || choice == DayFirst):
		return Cell{Kind: r.kind, Value: r.first}, true
	case r.first == "", choice == ",", choice == MonthFirst:
		return Cell{Kind: r.kind, Value: r.second}, true
	}
	return Cell{}, false
}

func (r reading) doubt(text string) string {
	if r.kind == Date {
		return fmt.Sprintf("%q could be %s or %s", text, r.first, r.second)
	}
	return fmt.Sprintf("%q could be %s or %s (written with a decimal point)", text, r.first, r.second)
}

var (
	adornments = regexp.MustCompile(`^\+|^([-(]?) ?(?:[€$£¥₹]|EUR|USD|GBP|CHF) ?| ?(?:[€$£¥₹%]|EUR|USD|GBP|CHF)(\)?)$`)
	spaces     = strings.NewReplacer("\u00a0", " ", "\u202f", " ", "'", " ", "’", " ", "−", "-")
	// A whole part that starts with 0 is a code, such as 00123.
	withPoint = regexp.MustCompile(`^(0|[1-9]\d*|[1-9]\d{0,2}(?:(?:,\d{3})+|(?: \d{3})+)|[1-9]\d?(?:,\d\d)+,\d{3})?(?:\.(\d+))?$`)
	withComma = regexp.MustCompile(`^(0|[1-9]\d*|[1-9]\d{0,2}(?:(?:\.\d{3})+|(?: \d{3})+))(?:,(\d+))?$`)
	// An exponent needs its sign, since 12E3 is more often a code.
	scientific = regexp.MustCompile(`^-?[1-9](?:[.,]\d+)?[eE][-+]\d\d?$`)
	ungrouped  = strings.NewReplacer(",", "", ".", "", " ", "")
)

func readNumber(text string) reading {
	if strings.ContainsAny(text, "eE") && scientific.MatchString(text) {
		number, _ := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
		return reading{kind: Number, first: decimal(number), second: decimal(number)}
	}
	// Without a fraction, 123 456 789 may as well be a phone number. Programs group digits with other spaces.
	spaced := strings.Contains(text, " ") && !strings.ContainsAny(text, ".,")
	text = spaces.Replace(text)
	bare, sign := text, ""
	if strings.Trim(text, "-0123456789.,") != "" {
		bare = adornments.ReplaceAllString(text, "$1$2")
	} else if strings.Count(text, ".") == 3 && net.ParseIP(text) != nil {
		return reading{}
	}
	adorned := bare != text || spaced
	switch {
	case strings.HasPrefix(bare, "-"):
		bare, sign = bare[1:], "-"
	case strings.HasSuffix(bare, "-"):
		bare, sign, adorned = bare[:len(bare)-1], "-", true
	case strings.HasPrefix(bare, "(") && strings.HasSuffix(bare, ")"):
		bare, sign, adorned = bare[1:len(bare)-1], "-", true
	}
	by := func(pattern *regexp.Regexp) string {
		parts := pattern.FindStringSubmatch(strings.TrimSpace(bare))
		if parts == nil || parts[0] == "" {
			return ""
		}
		whole := cmp.Or(ungrouped.Replace(parts[1]), "0")
		if len(whole) > maxDigits {
			return ""
		}
		number := sign + strings.TrimSuffix(whole+"."+parts[2], ".")
		if strings.Contains(text, "%") {
			return decimal(Cell{Value: number}.number() / 100)
		}
		return number
	}
	return reading{Number, by(withPoint), by(withComma), adorned}
}

var (
	datePattern = regexp.MustCompile(`^(\d{1,4}|\pL{3,9})([-/. ]+)(\d{1,2}|\pL{3,9})(?:st|nd|rd|th)?[-/., ]+(\d{1,4})` +
		`(?:[ T,]+(\d\d?):(\d\d)(?::(\d\d))? ?([AaPp][Mm])?)?$`)
	monthNames = [12]string{
		"january januar", "february februar", "march märz mrz", "april", "may mai", "june juni", "july juli", "august",
		"september", "october oktober", "november", "december dezember",
	}
)

func readDate(text string) reading {
	parts := datePattern.FindStringSubmatch(text)
	if parts == nil {
		return reading{}
	}
	a, dots, b, c, clock := parts[1], parts[2][0] == '.', parts[3], parts[4], parts[5:]
	only := func(value string) reading { return reading{kind: Date, first: value, second: value} }
	switch {
	case a[0] > '9':
		return only(date(c, a, b, clock))
	case len(a) == 4:
		return only(date(a, b, c, clock))
	case b[0] > '9', dots && (len(c) == 4 || len(a)+len(b) == 4): // 1.2.10 is a version.
		return only(date(c, b, a, clock))
	case dots || parts[2] == " " || parts[2] == "-" && len(c) < 4:
		return reading{}
	}
	return reading{kind: Date, first: date(c, b, a, clock), second: date(c, a, b, clock)}
}

// date returns "" for one that does not exist.
func date(year, month, day string, clock []string) string {
	number := func(digits string) int {
		n, _ := strconv.Atoi(digits)
		return n
	}
	y, m, d, hour := number(year), number(month), number(day), number(clock[0])
	for i, names := range monthNames {
		if strings.Contains(" "+names, " "+strings.ToLower(month)) {
			m = i + 1
		}
	}
	if len(year) == 2 { // As Excel does: 1930 to 2029.
		y = 1930 + (y+70)%100
	}
	if half := strings.ToLower(clock[3]); half != "" {
		hour = hour%12 + map[string]int{"pm": 12}[half]
	}
	moment := time.Date(y, time.Month(m), d, hour, number(clock[1]), number(clock[2]), 0, time.UTC)
	if y < 1000 || int(moment.Month()) != m || moment.Day() != d || moment.Hour() != hour {
		return ""
	}
	return dateCell(moment).Value
}

// Parse reads a number or an ISO date as a program writes it, or else returns text.
func Parse(text string) Cell {
	r := read(text)
	if r.kind == Number && r.first == text || r.kind == Date && r.first == r.second && strings.HasPrefix(text, r.first[:len(time.DateOnly)]) {
		return Cell{Kind: r.kind, Value: r.first}
	}
	return TextCell(text)
}
