package api

import (
	"mime"

	"github.com/danielgtaylor/huma/v2"
)

// download is an answer that a browser saves, and never shows.
type download struct {
	Type        string `header:"Content-Type"`
	Disposition string `header:"Content-Disposition"`
	Body        []byte
}

func newDownload(name, mediaType string, content []byte) *download {
	return &download{mediaType, mime.FormatMediaType("attachment", map[string]string{"filename": name}), content}
}

func downloadResponses(description, mediaType string) map[string]*huma.Response {
	return map[string]*huma.Response{"200": {Description: description, Content: map[string]*huma.MediaType{mediaType: {}}}}
}
