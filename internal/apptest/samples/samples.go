// Package samples writes small files of the formats that users attach.
package samples

import (
	"archive/zip"
	"bytes"
	"fmt"
	"html"
	"image"
	"image/png"
	"maps"
	"slices"
	"strings"
)

// Pages of a [PDF] that are not text.
const (
	Scanned = "\x00scanned"
	Damaged = "\x00damaged"
	// Endless draws a form that draws another twice, and so on, 2^30 times in all.
	Endless = "\x00endless"
)

// PDF has a page for each text, which must be ASCII with no brackets or backslashes.
func PDF(pages ...string) []byte { return pdf("", pages) }

// EncryptedPDF asks for a password that nobody has.
func EncryptedPDF() []byte {
	hash := strings.Repeat("5a", 32)
	return pdf("/ID [<01> <01>] /Encrypt << /Filter /Standard /V 1 /R 2 /P -4 /O <"+hash+"> /U <"+hash+"> >>", []string{"Secret"})
}

func pdf(trailer string, pages []string) []byte {
	objects, kids := []string{"<< /Type /Catalog /Pages 2 0 R >>", "", "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica >>"}, ""
	for _, text := range pages {
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		page := fmt.Sprintf("<< /Type /Page /Parent 2 0 R /MediaBox [0 0 595 842] /Resources << /Font << /F 3 0 R >> >> /Contents %d 0 R >>", len(objects)+2)
		drawing := "BT /F 11 Tf 14 TL 50 800 Td (" + strings.ReplaceAll(text, "\n", ") Tj T* (") + ") Tj ET"
		switch text {
		case Scanned:
			drawing = "595 0 0 842 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 ID \x80 EI"
		case Damaged:
			page = "null"
		case Endless:
			page, drawing = strings.Replace(page, "/Font << /F 3", fmt.Sprintf("/XObject << /X %d", len(objects)+3), 1), "/X Do"
		}
		objects = append(objects, page, stream("", drawing))
		for depth := 0; text == Endless && depth < 30; depth++ {
			form := fmt.Sprintf("/Subtype /Form /BBox [0 0 1 1] /Resources << /XObject << /X %d 0 R >> >>", len(objects)+2)
			objects = append(objects, stream(form, "/X Do /X Do"))
		}
	}
	objects[1] = fmt.Sprintf("<< /Type /Pages /Count %d /Kids [%s] >>", len(pages), kids)
	file, index := []byte("%PDF-1.4\n"), fmt.Appendf(nil, "xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index = fmt.Appendf(index, "%010d 00000 n \n", len(file))
		file = fmt.Appendf(file, "%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Appendf(file, "%strailer\n<< /Size %d /Root 1 0 R %s >>\nstartxref\n%d\n%%%%EOF\n", index, len(objects)+1, trailer, len(file))
}

func stream(entries, content string) string {
	return fmt.Sprintf("<< %s /Length %d >>\nstream\n%s\nendstream", entries, len(content), content)
}

// Word has a paragraph for each text.
func Word(paragraphs ...string) []byte {
	var body strings.Builder
	for _, text := range paragraphs {
		body.WriteString("<w:p><w:r><w:t>" + html.EscapeString(text) + "</w:t></w:r></w:p>")
	}
	return Zip(map[string]string{"word/document.xml": WordBody(body.String())})
}

// WordBody wraps markup as the main part of a Word file.
func WordBody(markup string) string {
	return `<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>` + markup + "</w:body></w:document>"
}

// Zip packs files, by their names.
func Zip(files map[string]string) []byte {
	var packed bytes.Buffer
	writer := zip.NewWriter(&packed)
	for _, name := range slices.Sorted(maps.Keys(files)) {
		entry, _ := writer.Create(name) // A buffer takes every write.
		_, _ = entry.Write([]byte(files[name]))
	}
	_ = writer.Close()
	return packed.Bytes()
}

// PNG is a black square.
func PNG(side int) []byte {
	var encoded bytes.Buffer
	_ = png.Encode(&encoded, image.NewGray(image.Rect(0, 0, side, side))) // A buffer takes every write.
	return encoded.Bytes()
}
