package extract

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"io"
	"path"
	"regexp"
	"slices"
	"strings"

	"planchat/internal/archive"
	"planchat/internal/cleantext"
)

// maxMarkup is the most XML that is read of one document, which is some thousands of pages.
const maxMarkup = 64 << 20

var (
	errTooMuchMarkup = flaw("document_too_large", "The document's text unpacks to more than %d MB. Split it.", maxMarkup>>20)

	// headingStyle matches the ids that Word gives its heading styles in English and German.
	headingStyle = regexp.MustCompile(`(?i)^(?:heading|berschrift)([1-6])$`)
	// wordMain allows for Word on the web, which saves document2.xml.
	wordMain   = regexp.MustCompile(`^word/document\d*\.xml$`)
	wordExtras = regexp.MustCompile(`^word/(footnotes|endnotes|comments|header\d*|footer\d*)\.xml$`)
)

// officeFile reads the parts of a Word or PowerPoint file. After its first error it reads nothing more.
type officeFile struct {
	parts *zip.Reader
	read  uint64
	err   error
}

func openOffice(content []byte) *officeFile {
	parts, err := archive.Open(content)
	return &officeFile{parts: parts, err: err}
}

func partOf(parts *zip.Reader, name string) *zip.File {
	if i := slices.IndexFunc(parts.File, func(part *zip.File) bool { return part.Name == name }); i >= 0 {
		return parts.File[i]
	}
	return nil
}

func nameOfPart(parts *zip.Reader, pattern *regexp.Regexp) string {
	for _, part := range parts.File {
		if pattern.MatchString(part.Name) {
			return part.Name
		}
	}
	return ""
}

func readWord(content []byte) (Document, error) {
	file := openOffice(content)
	if file.err != nil {
		return Document{}, file.err
	}
	texts := []string{file.text(nameOfPart(file.parts, wordMain))}
	for _, part := range file.parts.File {
		if extra := wordExtras.FindStringSubmatch(part.Name); extra != nil {
			if text := file.text(part.Name); text != "" {
				texts = append(texts, "["+strings.TrimRight(extra[1], "0123456789")+"]\n"+text)
			}
		}
	}
	if file.err != nil {
		return Document{}, file.err
	}
	return unpaged(strings.Join(slices.Compact(texts), "\n\n"))
}

// readSlides makes a page of each slide and its notes, in the order in which they are shown.
func readSlides(content []byte) (document Document, err error) {
	const main = "ppt/presentation.xml"
	file := openOffice(content)
	var slides []string
	targets, size := file.relations(main), 0
	file.walk(main, func(token xml.Token) {
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "sldId" {
			for _, found := range start.Attr {
				if found.Name.Local == "id" && found.Name.Space != "" && targets[found.Value] != "" {
					slides = append(slides, targets[found.Value])
				}
			}
		}
	})
	for i, slide := range slides[:min(len(slides), archive.MaxEntries)] {
		text := file.text(slide)
		if notes := file.relations(slide)["notesSlide"]; notes != "" {
			if said := file.text(notes); said != "" {
				text = strings.TrimSpace(text + "\n\n[notes]\n" + said)
			}
		}
		if size += len(text); size > MaxText {
			return Document{}, errTooMuchText
		} else if text != "" {
			document.Pages = append(document.Pages, Page{i + 1, text})
		}
	}
	document.PageCount = len(slides)
	return document, file.err
}

// relations returns the parts that a part refers to, by the id of the reference and by its type.
func (f *officeFile) relations(name string) map[string]string {
	targets := map[string]string{}
	list := path.Join(path.Dir(name), "_rels", path.Base(name)+".rels")
	if f.err != nil || partOf(f.parts, list) == nil {
		return targets
	}
	f.walk(list, func(token xml.Token) {
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "Relationship" {
			target, absolute := strings.CutPrefix(valueOf(start, "Target"), "/")
			if !absolute {
				target = path.Join(path.Dir(name), target)
			}
			targets[valueOf(start, "Id")], targets[path.Base(valueOf(start, "Type"))] = target, target
		}
	})
	return targets
}

// walk keeps no stack of open elements, so nesting costs nothing.
func (f *officeFile) walk(name string, visit func(xml.Token)) {
	if f.err != nil {
		return
	}
	f.err = archive.ErrDamaged
	part := partOf(f.parts, name)
	if part == nil {
		return
	}
	if f.read += part.UncompressedSize64; f.read > maxMarkup {
		f.err = errTooMuchMarkup
		return
	}
	content, err := part.Open()
	if err != nil {
		return
	}
	defer content.Close()
	for decoder := xml.NewDecoder(content); ; {
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) {
			f.err = nil
		}
		if err != nil {
			return
		}
		visit(token)
	}
}

// text reads Word's and PowerPoint's markup alike, whose elements share their names.
func (f *officeFile) text(name string) string {
	var part officePart
	f.walk(name, func(token xml.Token) {
		switch token := token.(type) {
		case xml.StartElement:
			part.start(token)
		case xml.EndElement:
			part.end(token.Name.Local)
		case xml.CharData:
			if part.inText {
				part.write(string(token))
			}
		}
	})
	return cleantext.Clean(part.String())
}

type officePart struct {
	layout
	inText bool
	// skipped counts the open elements inside one that holds no text of its own.
	skipped int
}

func (p *officePart) start(element xml.StartElement) {
	name := element.Name.Local
	// These hold a second copy of a drawing, tab stops, text that was moved or deleted, and the number of a slide.
	if p.skipped > 0 || name == "Fallback" || name == "tabs" || name == "tabLst" || name == "moveFrom" || name == "del" ||
		name == "fld" && valueOf(element, "type") == "slidenum" {
		p.skipped++
		return
	}
	switch name {
	case "t":
		p.inText = true
	case "tab":
		p.write("\t")
	case "noBreakHyphen":
		p.write("-")
	case "br", "cr":
		p.endLine(1)
	case "tc":
		p.startCell()
	case "numPr":
		if p.mark == "" {
			p.mark = "- "
		}
	case "pStyle":
		style := valueOf(element, "val")
		if level := headingStyle.FindStringSubmatch(style); level != nil {
			p.heading(int(level[1][0] - '0'))
		} else if strings.HasPrefix(style, "ListBullet") || strings.HasPrefix(style, "ListNumber") {
			p.mark = "- "
		}
	}
}

func (p *officePart) end(name string) {
	if p.skipped > 0 {
		p.skipped--
		return
	}
	switch name {
	case "t":
		p.inText = false
	case "p":
		p.mark = ""
		p.endLine(1)
	case "tc":
		p.endCell()
	case "tr":
		p.endRow()
	}
}

func valueOf(element xml.StartElement, name string) string {
	for _, found := range element.Attr {
		if found.Name.Local == name {
			return found.Value
		}
	}
	return ""
}
