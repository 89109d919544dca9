package extract

import (
	"bytes"
	"strings"
)

// layout writes marked-up text as plain text: a paragraph or a table's row on each line, and " | " between cells.
type layout struct {
	text bytes.Buffer
	// mark begins the next line that has text, as for a heading.
	mark string
	// cells counts the cells that are open. Inside one, a line's end is a space.
	cells int
	// bars counts the cells of this row that have ended since the last text.
	bars int
}

func (l *layout) atLineStart() bool {
	return l.text.Len() == 0 || l.text.Bytes()[l.text.Len()-1] == '\n'
}

func (l *layout) write(text string) {
	if text == "" || l.bars > 0 && text == " " {
		return
	}
	if l.bars > 0 {
		l.trimSpaces()
		l.text.WriteString(strings.Repeat(" |", l.bars) + " ")
		text = strings.TrimLeft(text, " ")
	} else if l.atLineStart() {
		l.text.WriteString(l.mark)
	}
	l.text.WriteString(text)
	l.mark, l.bars = "", 0
}

// space separates words, once.
func (l *layout) space() {
	if !l.atLineStart() && !bytes.HasSuffix(l.text.Bytes(), []byte(" ")) {
		l.write(" ")
	}
}

func (l *layout) trimSpaces() { l.text.Truncate(len(bytes.TrimRight(l.text.Bytes(), " "))) }

// endLine leaves at most this many line ends in a row.
func (l *layout) endLine(count int) {
	if l.cells > 0 {
		l.space()
		return
	}
	l.trimSpaces()
	for l.text.Len() > 0 && !bytes.HasSuffix(l.text.Bytes(), []byte("\n\n")[:count]) {
		l.text.WriteByte('\n')
	}
}

func (l *layout) startCell() { l.cells++ }

func (l *layout) endCell() {
	if l.cells > 0 {
		l.cells--
		l.bars++
	}
}

func (l *layout) endRow() {
	l.bars = 0
	l.endLine(1)
}

func (l *layout) heading(level int) {
	l.endLine(2)
	l.mark = strings.Repeat("#", level) + " "
}

func (l *layout) String() string { return strings.TrimSpace(l.text.String()) }
