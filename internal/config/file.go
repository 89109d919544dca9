package config

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"reflect"
	"regexp"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// read merges one file into cfg.
func (r *report) read(path string, cfg *Config) {
	raw, err := os.ReadFile(path) //nolint:gosec // The operator names the file.
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	if err == nil {
		raw, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	}
	if err != nil {
		r.failAt(place{file: path}, "cannot be read: "+err.Error())
		return
	}
	text := strings.ReplaceAll(string(raw), "\r\n", "\n")

	var tree map[string]any
	if err := toml.Unmarshal([]byte(text), &tree); err != nil {
		r.failSyntax(path, text, err)
		return
	}
	earlier := maps.Clone(r.places)
	maps.Copy(r.places, locate(path, text))
	decoder{r, earlier}.decode("", tree, reflect.ValueOf(cfg).Elem())
}

var keyOfLine = regexp.MustCompile(`^\s*([a-z_.]+)\s*=\s*[^\s=]`)

// failSyntax keeps the parser's own words out of the message, since they can quote a secret.
func (r *report) failSyntax(path, text string, err error) {
	at, subject, reason := place{file: path}, "this", "is not valid TOML"
	if syntax, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, column := syntax.Position()
		at.line = line
		reason += fmt.Sprintf(` at column %d (the file must be UTF-8, and text needs straight "quotes")`, column)
		if lines := strings.Split(text, "\n"); line <= len(lines) {
			if match := keyOfLine.FindStringSubmatch(lines[line-1]); match != nil {
				subject = match[1]
			}
		}
	}
	if strings.Contains(err.Error(), "already") {
		reason = "is set twice"
	}
	r.failAt(at, subject+" "+reason)
}

// locate finds the line of every key, table and list element in a valid document.
func locate(file, text string) map[string]place {
	l := locator{file: file, places: map[string]place{}, lengths: map[string]int{}}
	l.parser.Reset([]byte(text))
	table := ""
	for l.parser.NextExpression() {
		if node := l.parser.Expression(); node.Kind == unstable.KeyValue {
			l.value(l.key(table, node), node.Value())
		} else {
			table = l.key("", node)
		}
	}
	return l.places
}

type locator struct {
	parser unstable.Parser
	file   string
	places map[string]place
	// lengths counts the [[tables]] of each name so far.
	lengths map[string]int
}

// key notes each step of a dotted key or a table's header, and returns its path.
func (l *locator) key(path string, node *unstable.Node) string {
	for steps := node.Key(); steps.Next(); {
		path = join(path, string(steps.Node().Data))
		l.note(path, steps.Node())
		if node.Kind == unstable.ArrayTable && steps.IsLast() {
			l.lengths[path]++
		}
		if length := l.lengths[path]; length > 0 {
			path = element(path, length-1)
			l.note(path, steps.Node())
		}
	}
	return path
}

func (l *locator) value(path string, node *unstable.Node) {
	for i, children := 0, node.Children(); children.Next(); i++ {
		if child := children.Node(); node.Kind == unstable.InlineTable {
			l.value(l.key(path, child), child.Value())
		} else {
			l.note(element(path, i), child)
			l.value(element(path, i), child)
		}
	}
}

func (l *locator) note(path string, node *unstable.Node) {
	if _, seen := l.places[path]; !seen && node.Raw.Length > 0 {
		l.places[path] = place{l.file, l.parser.Shape(node.Raw).Start.Line}
	}
}

func join(path, key string) string { return strings.TrimPrefix(path+"."+key, ".") }

func element(path string, i int) string { return fmt.Sprintf("%s[%d]", path, i) }
