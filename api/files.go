package api

import (
	"context"
	"mime"
	"net/http"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humachi"

	"planchat/internal/account"
	"planchat/internal/risk"
)

func (s *Server) registerFiles() {
	register(s, operation{
		ID: "file_download", Method: get, Path: "/files/{id}/content", Summary: "Download a file",
		Access: signedIn, Risk: risk.ReadOnly,
		Responses: map[string]*huma.Response{"200": {Description: "The file's bytes.", Content: map[string]*huma.MediaType{"*/*": {}}}},
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*huma.StreamResponse, error) {
		file, content, err := s.Files.Open(ctx, caller.ID, in.ID)
		return &huma.StreamResponse{Body: func(ctx huma.Context) {
			defer content.Close()
			r, w := humachi.Unwrap(ctx)
			w.Header().Set("Content-Type", file.MediaType)
			// Whatever a file holds, it never runs as a page of this site.
			w.Header().Set("Content-Disposition", mime.FormatMediaType("attachment", map[string]string{"filename": file.Name}))
			w.Header().Set("Content-Security-Policy", "sandbox; default-src 'none'")
			http.ServeContent(w, r, "", time.Time{}, content)
		}}, err
	})
}
