// Package extract tells what kind of file some bytes are, and reads their text.
//
// What is wrong with a file is a [Flaw], and reading it again gives the same one. Any other error may pass.
package extract

import (
	"context"
	"fmt"
	"iter"
	"strings"
	"sync"
	"time"

	"planchat/internal/charset"
	"planchat/internal/sheet"
)

const (
	// MaxText is the most text that one file can hold, in bytes.
	MaxText = 32 << 20
	// maxTime is for one file. Waiting for a turn does not count.
	maxTime = 2 * time.Minute
	// maxAtOnce bounds the memory that reading takes.
	maxAtOnce = 2
)

// Document is the text of a file.
type Document struct {
	// Pages leave out those with no text.
	Pages []Page
	// PageCount is 0 where the format has no pages.
	PageCount int
	// Outline says in a few lines what a spreadsheet holds.
	Outline string
	// Warning names the pages that could not be read, where others could.
	Warning *Flaw
}

// Page is a page of a PDF, a slide, or all of a file that has no pages. Then its number is 0.
type Page struct {
	Number int    `json:"number"`
	Text   string `json:"text"`
}

// String is the text as a model is shown it: each page under its number, after any warning.
func (d Document) String() string {
	var text strings.Builder
	for i, page := range d.Pages {
		text.WriteString(d.before(i))
		text.WriteString(page.Text)
	}
	return text.String()
}

// before is what stands between the text of a page and that of the one before.
func (d Document) before(index int) (text string) {
	if index > 0 {
		text = "\n\n"
	} else if d.Warning != nil {
		text = "[" + d.Warning.Message + "]\n\n"
	}
	if number := d.Pages[index].Number; number > 0 {
		text += pageMark(number)
	}
	return text
}

func pageMark(number int) string { return fmt.Sprintf("[Page %d]\n", number) }

// Placed yields each page with the offset of its text in [Document.String].
func (d Document) Placed() iter.Seq2[int, Page] {
	return func(yield func(int, Page) bool) {
		offset := 0
		for i, page := range d.Pages {
			if offset += len(d.before(i)); !yield(offset, page) {
				return
			}
			offset += len(page.Text)
		}
	}
}

// OffsetOf returns where in [Document.String] a page begins, or else the next one that has text, or else the end.
func (d Document) OffsetOf(number int) (end int) {
	for offset, page := range d.Placed() {
		if page.Number >= number {
			return offset - len(pageMark(page.Number))
		}
		end = offset + len(page.Text)
	}
	return end
}

// Reader reads files. Its zero value is ready, and holds no memory until it meets a PDF.
type Reader struct {
	// CacheDir keeps the PDF reader's compiled code, which takes seconds to make. It may be empty.
	CacheDir string

	once  sync.Once
	turns chan struct{}
	pdf   pdfEngine
}

// Text reads a file. The name's extension counts only where the content leaves the format open.
func (r *Reader) Text(ctx context.Context, name string, content []byte) (Document, error) {
	format, err := Identify(name, content)
	if err != nil {
		return Document{}, asFlaw(err)
	}
	if format.Kind == Spreadsheet {
		leave, err := sheet.Admit(ctx, int64(len(content)))
		if err != nil {
			return Document{}, err
		}
		defer leave()
	}
	r.once.Do(func() { r.turns = make(chan struct{}, maxAtOnce) })
	select {
	case r.turns <- struct{}{}:
		defer func() { <-r.turns }()
	case <-ctx.Done():
		return Document{}, ctx.Err()
	}
	ctx, cancel := context.WithTimeoutCause(ctx, maxTime, ErrTooSlow)
	defer cancel()

	document, err := r.read(ctx, format, name, content)
	switch {
	case ctx.Err() != nil:
		return Document{}, context.Cause(ctx)
	case err == nil && len(document.Pages) == 0:
		return document, errNoText
	}
	return document, asFlaw(err)
}

func (r *Reader) read(ctx context.Context, format Format, name string, content []byte) (Document, error) {
	switch {
	case format.Kind == Image:
		return Document{}, errImage
	case format.Kind == Other:
		return Document{}, errUnsupported
	case format.Kind == Spreadsheet:
		return readSpreadsheet(name, content)
	case format.MediaType == pdfType:
		return r.pdf.read(ctx, r.CacheDir, content)
	case format.MediaType == wordType:
		return readWord(content)
	case format.MediaType == slidesType:
		return readSlides(content)
	case format.MediaType == htmlType:
		return unpaged(readHTML(charset.Decode(content)))
	default:
		return unpaged(charset.Decode(content))
	}
}

func unpaged(text string) (Document, error) {
	switch {
	case len(text) > MaxText:
		return Document{}, errTooMuchText
	case strings.TrimSpace(text) == "":
		return Document{}, errNoText
	}
	return Document{Pages: []Page{{Text: text}}}, nil
}
