// Package web holds the built UI.
package web

import (
	"embed"
	"io/fs"
)

//go:embed all:dist
var dist embed.FS

// Files returns the UI's files. There are none if the program was built before the UI.
func Files() fs.FS {
	files, _ := fs.Sub(dist, "dist/app") // It fails only for a malformed path.
	return files
}
