package extract

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"planchat/internal/problem"
)

// maxRanges keeps the message about a long scan readable.
const maxRanges = 20

// Flaw is why a file, or some of its pages, can't be read. It unwraps to a [problem.Error].
type Flaw struct {
	_       struct{} `nullable:"true"`
	Code    string   `json:"code"`
	Message string   `json:"message"`
	Pages   string   `json:"pages,omitempty" example:"2, 5–7" doc:"The pages that it is about."`
}

func (f *Flaw) Error() string { return f.Message }

func (f *Flaw) Unwrap() error { return problem.New(problem.Invalid, f.Code, "%s", f.Message) }

func flaw(code, format string, args ...any) *Flaw {
	return &Flaw{Code: code, Message: fmt.Sprintf(format, args...)}
}

var (
	errNoText       = flaw("file_no_text", "The file holds no text.")
	errImage        = flaw("file_is_image", "An image has no text to read.")
	errUnsupported  = flaw("file_unsupported", "This kind of file can't be read. Save it as PDF, .docx, .pptx, .xlsx or plain text.")
	errEncrypted    = flaw("file_encrypted", "The file is encrypted with a password, so none of its pages can be read. Save a copy without the password.")
	errDamagedPDF   = flaw("pdf_damaged", "The PDF is damaged or incomplete, so none of its pages can be read. Download or export it again.")
	errTooMuchText  = flaw("file_too_much_text", "The file holds more than %d MB of text. Split it.", MaxText>>20)
	errTooManyPages = flaw("pdf_too_many_pages", "The PDF has more than %d pages. Split it.", maxPages)
	// ErrTooSlow is the one flaw that another try may not meet.
	ErrTooSlow = flaw("file_too_slow", "Reading the file took more than %.0f minutes. Split it.", maxTime.Minutes())
)

// asFlaw makes a flaw of an error that is meant for users, and leaves any other as it is.
func asFlaw(err error) error {
	if known, ok := errors.AsType[*Flaw](err); ok {
		return known
	}
	if known, ok := problem.As(err); ok {
		return flaw(known.Code, "%s", known.Message)
	}
	return err
}

// flawOfPages returns nil if there are no such pages.
func flawOfPages(scanned, damaged []int) *Flaw {
	const scan = "There is only an image, and no text, on %s. Run text recognition (OCR) on the PDF."
	const damage = "The PDF is damaged on %s. Download or export it again."
	switch {
	case len(scanned) > 0 && len(damaged) > 0:
		return &Flaw{Code: "pdf_pages_unread", Message: fmt.Sprintf(scan+" "+damage, named(scanned), named(damaged)), Pages: ranges(scanned) + ", " + ranges(damaged)}
	case len(scanned) > 0:
		return &Flaw{Code: "pdf_scanned", Message: fmt.Sprintf(scan, "scanned "+named(scanned)), Pages: ranges(scanned)}
	case len(damaged) > 0:
		return &Flaw{Code: "pdf_pages_damaged", Message: fmt.Sprintf(damage, named(damaged)), Pages: ranges(damaged)}
	}
	return nil
}

func named(pages []int) string {
	if len(pages) == 1 {
		return "page " + ranges(pages)
	}
	return "pages " + ranges(pages)
}

// ranges writes ascending numbers as "2, 5–7".
func ranges(pages []int) string {
	var written []string
	for i := 0; i < len(pages); i++ {
		if len(written) == maxRanges {
			return strings.Join(written, ", ") + ", …"
		}
		first := i
		for i+1 < len(pages) && pages[i+1] == pages[i]+1 {
			i++
		}
		text := strconv.Itoa(pages[first])
		if i > first {
			text += "–" + strconv.Itoa(pages[i])
		}
		written = append(written, text)
	}
	return strings.Join(written, ", ")
}
