package connector

import (
	"cmp"
	"encoding/json"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"planchat/internal/tool"
)

// imageTypes are those that vision models and browsers both take, and that can't hold a script.
var imageTypes = []string{"image/png", "image/jpeg", "image/gif", "image/webp"}

// rejection is a JSON-RPC error with which the server answered a call.
type rejection struct{ said *jsonrpc.Error }

func (r *rejection) Error() string { return r.said.Message }

func (r *rejection) text() string {
	text := cmp.Or(r.said.Message, fmt.Sprintf("The service reported error %d.", r.said.Code))
	if data := string(r.said.Data); data != "" && data != "null" && data != `""` {
		text += "\n" + data
	}
	return text
}

// links returns what the user must open before the call is made again, if that is what the server says.
func (r *rejection) links() []mcp.ElicitParams {
	var data struct {
		Elicitations []mcp.ElicitParams `json:"elicitations"`
	}
	if r.said.Code != mcp.CodeURLElicitationRequired || json.Unmarshal(r.said.Data, &data) != nil || len(data.Elicitations) == 0 {
		return nil
	}
	return data.Elicitations
}

func (s *service) failed(text string) tool.Result {
	return tool.Result{IsError: true, Text: s.hide.Replace(text)}
}

func (s *service) resultOf(answer *mcp.CallToolResult) tool.Result {
	var all contents
	for _, content := range answer.Content {
		all.add(content)
	}
	if !all.hasText && answer.StructuredContent != nil {
		all.text(string(encode(answer.StructuredContent)))
	}
	result := tool.Result{Text: strings.Join(all.texts, "\n"), Images: all.images, Files: all.files, IsError: answer.IsError}
	if result.IsError {
		result.Text = s.hide.Replace(result.Text)
	}
	return result
}

// contents gathers a result as text, images and files.
type contents struct {
	texts   []string
	images  []tool.Image
	files   []tool.File
	hasText bool
}

func (c *contents) add(content mcp.Content) {
	switch content := content.(type) {
	case *mcp.TextContent:
		c.text(content.Text)
	case *mcp.ImageContent:
		c.binary("image", content.MIMEType, content.Data)
	case *mcp.AudioContent:
		c.file("audio", content.MIMEType, content.Data)
	case *mcp.ResourceLink:
		about := slices.DeleteFunc([]string{cmp.Or(content.Title, content.Name), content.MIMEType, content.Description}, func(fact string) bool { return fact == "" })
		c.note("Resource %s: %s", content.URI, strings.Join(about, ", "))
	case *mcp.EmbeddedResource:
		if resource := content.Resource; resource != nil {
			c.note("Resource %s", resource.URI)
			c.text(resource.Text)
			name := nameIn(resource.URI)
			if len(resource.Blob) > 0 {
				c.binary(name, resource.MIMEType, resource.Blob)
			} else {
				c.textFile(name, []byte(resource.Text))
			}
		}
	default:
		c.note("Content of a kind that does not belong in a result is left out.")
	}
}

// binary goes by what the bytes are, since a provider refuses a whole request over one mislabelled image.
func (c *contents) binary(name, claimed string, data []byte) {
	switch actual := http.DetectContentType(data); {
	case slices.Contains(imageTypes, actual):
		c.images = append(c.images, tool.Image{MediaType: actual, Data: data})
	case len(data) > 0 && strings.HasPrefix(actual, "text/") && utf8.Valid(data):
		c.text(string(data))
		c.textFile(name, data)
	default:
		c.file(name, claimed, data)
	}
}

func (c *contents) text(text string) {
	if text != "" {
		c.texts, c.hasText = append(c.texts, text), true
	}
}

// file gives a name that has no extension the one of its media type.
func (c *contents) file(name, mediaType string, data []byte) {
	if extensions, _ := mime.ExtensionsByType(mediaType); path.Ext(name) == "" && len(extensions) > 0 {
		name += extensions[len(extensions)-1]
	}
	c.files = append(c.files, tool.File{Name: name, Data: data})
}

// textFile keeps text as a file too, if it is named like one.
func (c *contents) textFile(name string, data []byte) {
	if len(data) > 0 && path.Ext(name) != "" {
		c.files = append(c.files, tool.File{Name: name, Data: data})
	}
}

// nameIn returns the last segment of a resource's address.
func nameIn(uri string) string {
	address, err := url.Parse(uri)
	if err != nil {
		return "file"
	}
	return path.Base(cmp.Or(strings.Trim(address.Path, "/"), address.Opaque, address.Host, "file"))
}

func (c *contents) note(format string, args ...any) {
	c.texts = append(c.texts, "["+fmt.Sprintf(format, args...)+"]")
}
