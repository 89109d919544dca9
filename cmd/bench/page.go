package main

import (
	"context"
	"errors"
	"net/http"
	"regexp"
)

var (
	scriptTag = regexp.MustCompile(`<script\b[^>]*>|<link\b[^>]*\brel="modulepreload"[^>]*>`)
	tagSource = regexp.MustCompile(`\b(?:src|href)="([^"]+)"`)
)

// measurePage adds up the scripts and preloaded modules that the first page names, as the server sends them.
func measurePage(ctx context.Context, site *installation, _ options) error {
	page, err := site.fetch(ctx, "/", nil)
	if err != nil {
		return err
	}
	files, size := 0, 0
	for _, tag := range scriptTag.FindAll(page, -1) {
		if source := tagSource.FindSubmatch(tag); source != nil {
			// Asking for gzip ourselves keeps the transport from unpacking it.
			script, err := site.fetch(ctx, string(source[1]), http.Header{"Accept-Encoding": {"gzip"}})
			if err != nil {
				return err
			}
			files, size = files+1, size+len(script)
		}
	}
	if files == 0 {
		return errors.New("the first page names no script")
	}
	heading("First page")
	row("JavaScript, gzipped", "%.1f kB in %d files", float64(size)/1000, files)
	return nil
}
