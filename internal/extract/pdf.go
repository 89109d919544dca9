package extract

import (
	"context"
	"errors"
	"strings"

	"github.com/klippa-app/go-pdfium"
	pdferrors "github.com/klippa-app/go-pdfium/errors"
	"github.com/klippa-app/go-pdfium/requests"

	"planchat/internal/cleantext"
)

const maxPages = 10_000

// pdfMarks are PDFium's line ends, and what it leaves where a word was broken across two lines.
var pdfMarks = strings.NewReplacer("\r\n", "\n", "\r", "\n", "\x02", "", "\uFFFE", "")

func readPDF(ctx context.Context, reader pdfium.Pdfium, content []byte) (document Document, err error) {
	opened, err := reader.OpenDocument(&requests.OpenDocument{File: &content})
	if errors.Is(err, pdferrors.ErrPassword) || errors.Is(err, pdferrors.ErrSecurity) {
		return document, errEncrypted
	} else if err != nil {
		return document, errDamagedPDF
	}
	count, err := reader.FPDF_GetPageCount(&requests.FPDF_GetPageCount{Document: opened.Document})
	if err != nil || count.PageCount == 0 {
		return document, errDamagedPDF
	} else if count.PageCount > maxPages {
		return document, errTooManyPages
	}
	document.PageCount = count.PageCount

	var scanned, damaged []int
	for number, size := 1, 0; number <= count.PageCount && ctx.Err() == nil; number++ {
		text, drawn, err := readPage(reader, requests.Page{ByIndex: &requests.PageByIndex{Document: opened.Document, Index: number - 1}})
		switch size += len(text); {
		case size > MaxText:
			return Document{}, errTooMuchText
		case err != nil:
			damaged = append(damaged, number)
		case text != "":
			document.Pages = append(document.Pages, Page{number, text})
		case drawn:
			scanned = append(scanned, number)
		}
	}
	if document.Warning = flawOfPages(scanned, damaged); document.Warning != nil && len(document.Pages) == 0 {
		return Document{PageCount: count.PageCount}, document.Warning
	}
	return document, nil
}

// readPage also tells a scan, which has something drawn on it, from an empty page.
func readPage(reader pdfium.Pdfium, page requests.Page) (text string, drawn bool, err error) {
	found, err := reader.GetPageText(&requests.GetPageText{Page: page})
	if err != nil {
		return "", false, err
	}
	if text = strings.TrimSpace(cleantext.Clean(pdfMarks.Replace(found.Text))); text != "" {
		return text, true, nil
	}
	objects, err := reader.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: page})
	return "", err == nil && objects.Count > 0, err
}
