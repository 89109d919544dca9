// Package web holds the built UI.
package web

import (
	"embed"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
)

//go:embed all:dist
var dist embed.FS

// Files returns the UI in folder or, for "", the one inside the program. That has no files if the program was built before the UI.
func Files(folder string) (fs.FS, error) {
	if folder == "" {
		return fs.Sub(dist, "dist/app")
	}
	if _, err := os.Stat(filepath.Join(folder, "index.html")); err != nil {
		return nil, fmt.Errorf("[web] static_dir must hold a built UI: %w", err)
	}
	return os.DirFS(folder), nil
}
