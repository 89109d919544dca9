package sheet

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/beevik/etree"

	"planchat/internal/problem"
)

const (
	contentTypes = "[Content_Types].xml"
	// maxTreeBytes bounds all the XML that is not cells or their texts, since a tree takes many times its size.
	maxTreeBytes = 32 << 20
)

// parts are the files inside an xlsx file. One that is not edited is copied.
type parts struct {
	files map[string]*zip.File
	// trees holds a worksheet without its cells.
	trees     map[string]*etree.Document
	treeBytes int
	edited    map[string]bool

	workbook, stringsPart string
	// shared are the texts that cells refer to by number.
	shared   []sharedText
	styles   styles
	from1904 bool
	// names are the defined names and tables, by their name in lower case. It is nil until it is needed.
	names map[string][]definition
}

type sharedText struct{ text, xml string }

func (p *parts) content(name string) (string, error) {
	file := p.files[name]
	if file == nil {
		return "", fmt.Errorf("no part %q", name)
	}
	reader, err := file.Open()
	if err != nil {
		return "", err
	}
	defer reader.Close()
	var text strings.Builder
	_, err = io.Copy(&text, reader) //nolint:gosec // The archive's stated sizes were checked, and zip reads no more.
	return strings.TrimPrefix(text.String(), byteOrderMark), err
}

func (p *parts) parse(name, text string) (*etree.Element, error) {
	if p.treeBytes += len(text); p.treeBytes > maxTreeBytes {
		return nil, problem.New(problem.TooLarge, errTooLarge.Code, "The workbook's styles, rules, notes and charts take more than %d MB.", maxTreeBytes>>20)
	}
	tree := etree.NewDocument()
	if err := tree.ReadFromString(text); err != nil || tree.Root() == nil {
		return nil, fmt.Errorf("the part %q is not XML: %w", name, err)
	}
	// Line breaks in attributes, such as a table's headings, must stay escaped.
	tree.WriteSettings = etree.WriteSettings{CanonicalAttrVal: true, CanonicalText: true}
	p.trees[name] = tree
	return tree.Root(), nil
}

// root returns an element with nothing in it for a part that is missing or can't be read.
func (p *parts) root(name string) *etree.Element {
	if tree := p.trees[name]; tree != nil {
		return tree.Root()
	}
	if text, err := p.content(name); err == nil {
		if root, err := p.parse(name, text); err == nil {
			return root
		}
	}
	return etree.NewElement("missing")
}

func (p *parts) edit(name string) *etree.Element {
	root := p.root(name)
	p.edited[name], p.names = p.trees[name] != nil, nil
	return root
}

// link is one part's relationship to another.
type link struct {
	id, kind, part string
	element        *etree.Element
}

func linksOf(name string) string {
	return path.Join(path.Dir(name), "_rels", strings.TrimPrefix(path.Base(name), ".")+".rels")
}

// links of "" are those of the file itself.
func (p *parts) links(name string) (links []link) {
	for _, element := range p.root(linksOf(name)).ChildElements() {
		target := attribute(element, "Target")
		if !path.IsAbs(target) {
			target = path.Join(path.Dir(name), target)
		}
		if attribute(element, "TargetMode") != "External" {
			links = append(links, link{attribute(element, "Id"), path.Base(attribute(element, "Type")), strings.TrimPrefix(target, "/"), element})
		}
	}
	return links
}

// linked returns the parts of some kinds that a part links to.
func (p *parts) linked(name string, kinds ...string) (names []string) {
	for _, link := range p.links(name) {
		if slices.Contains(kinds, link.kind) {
			names = append(names, link.part)
		}
	}
	return names
}

func (p *parts) unlink(name string, unwanted func(link) bool) {
	for _, link := range p.links(name) {
		if unwanted(link) {
			p.edit(linksOf(name)).RemoveChild(link.element)
		}
	}
}

// add makes a part that the workbook links to, and returns its name and the link's id.
func (p *parts) add(kind, xml string) (name, id string, err error) {
	links := p.edit(linksOf(p.workbook))
	for n := 1; name == "" || p.files[name] != nil || p.trees[name] != nil || links.FindElement("*[@Id='"+id+"']") != nil; n++ {
		id = kind + strconv.Itoa(n)
		name = path.Join(path.Dir(p.workbook), id+".xml")
	}
	child(links, "Relationship", "Id", id, "Type", linkNamespace+"/"+kind, "Target", path.Base(name))
	child(p.edit(contentTypes), "Override", "PartName", "/"+name, "ContentType", "application/vnd.openxmlformats-officedocument.spreadsheetml."+kind+"+xml")
	p.edited[name] = true
	_, err = p.parse(name, xml)
	return name, id, err
}

const (
	mainNamespace = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
	linkNamespace = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
)

func (p *parts) reachable(name string, found map[string]bool) map[string]bool {
	found[name], found[linksOf(name)] = true, true
	for _, link := range p.links(name) {
		if !found[link.part] {
			p.reachable(link.part, found)
		}
	}
	return found
}

// remove drops some of the workbook's links, and all the parts that only they led to.
func (p *parts) remove(unwanted func(link) bool) {
	before := p.reachable("", map[string]bool{})
	p.unlink(p.workbook, unwanted)
	after := p.reachable("", map[string]bool{})
	for name := range before {
		if after[name] {
			continue
		}
		delete(p.files, name)
		delete(p.trees, name)
		delete(p.edited, name)
		for _, override := range p.root(contentTypes).SelectElements("Override") {
			if attribute(override, "PartName") == "/"+name {
				p.edit(contentTypes).RemoveChild(override)
			}
		}
	}
}

// pack writes the archive. A part in fresh is written by its function.
func (p *parts) pack(fresh map[string]func(io.Writer) error) ([]byte, error) {
	for name, edited := range p.edited {
		if edited && fresh[name] == nil {
			fresh[name] = func(out io.Writer) error {
				_, err := p.trees[name].WriteTo(out)
				return err
			}
		}
	}
	names := slices.Concat(slices.Collect(maps.Keys(p.files)), slices.Collect(maps.Keys(fresh)))
	slices.Sort(names)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Compact(names) {
		var out io.Writer
		var err error
		if fresh[name] == nil {
			err = archive.Copy(p.files[name])
		} else if out, err = archive.Create(name); err == nil {
			err = fresh[name](out)
		}
		if err != nil {
			return nil, fmt.Errorf("write the part %q: %w", name, err)
		}
	}
	err := archive.Close()
	return packed.Bytes(), err
}

func attribute(element *etree.Element, name string) string { return element.SelectAttrValue(name, "") }

func numberIn(element *etree.Element, name string) int {
	number, _ := strconv.Atoi(attribute(element, name))
	return number
}

// child appends an element in its parent's namespace, with pairs of attribute and value.
func child(parent *etree.Element, tag string, attributes ...string) *etree.Element {
	element := parent.CreateElement(tag)
	element.Space = parent.Space
	for pair := range slices.Chunk(attributes, 2) {
		element.CreateAttr(pair[0], pair[1])
	}
	return element
}

// ensure returns a child, which it makes before the first of those that must follow it.
func ensure(parent *etree.Element, tag string, followers ...string) *etree.Element {
	if element := parent.SelectElement(tag); element != nil {
		return element
	}
	element := child(parent, tag)
	for _, sibling := range parent.ChildElements() {
		if slices.Contains(followers, sibling.Tag) {
			parent.InsertChildAt(sibling.Index(), element)
			break
		}
	}
	return element
}

// walk visits parents before their children.
func walk(element *etree.Element, visit func(*etree.Element)) {
	visit(element)
	for _, child := range element.ChildElements() {
		walk(child, visit)
	}
}

func recount(list *etree.Element) {
	if list.SelectAttr("count") != nil {
		list.CreateAttr("count", strconv.Itoa(len(list.ChildElements())))
	}
}
