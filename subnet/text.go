package subnet

import (
	"errors"
	"io/fs"
	"regexp"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

const maxFileBytes = 1 << 20

// lineEnds takes unseen spaces with it, since one after a heredoc's marker is a syntax error that HCL blames on a later line.
var lineEnds = regexp.MustCompile(`[ \t]*(\r\n?|\n)`)

// readText returns a file as UTF-8 with plain line ends, or notes why it can't.
func (r *report) readText(from folder, name string) (string, bool) {
	file := from.pathOf(name)
	if info, err := fs.Stat(from, name); err == nil && info.Size() > maxFileBytes {
		r.fail(file, 0, "is larger than 1 MB")
		return "", false
	}
	raw, err := fs.ReadFile(from, name)
	if err == nil {
		raw, _, err = transform.Bytes(unicode.BOMOverride(transform.Nop), raw)
	}
	if err != nil {
		r.failToRead(file, err)
		return "", false
	}
	text := lineEnds.ReplaceAllString(string(raw), "\n")
	for i, line := range strings.Split(text, "\n") {
		if !utf8.ValidString(line) || strings.ContainsRune(line, 0) {
			r.fail(file, i+1, "is not UTF-8 text: save the file as UTF-8")
			return "", false
		}
	}
	return text, true
}

func (r *report) failToRead(file string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	r.fail(file, 0, "cannot be read: %s", err)
}
