package extract

import (
	"context"
	"fmt"
	"io"
	"sync"
	"time"

	"github.com/klippa-app/go-pdfium"
	"github.com/klippa-app/go-pdfium/webassembly"
	"github.com/tetratelabs/wazero"
	"github.com/tetratelabs/wazero/api"
	"github.com/tetratelabs/wazero/experimental"
)

const (
	// maxPDFMemory is for one PDF, in WebAssembly's pages of 64 kB.
	maxPDFMemory = 512 << 20 >> 16
	// engineIdle is how long the engine stays in memory after its last PDF.
	engineIdle = 2 * time.Minute
)

// pdfEngine runs PDFium as WebAssembly, where a PDF reaches no file and no memory but its own.
type pdfEngine struct {
	// mu guards the rest.
	mu      sync.Mutex
	pool    pdfium.Pool
	cache   wazero.CompilationCache
	readers int
	idle    *time.Timer
}

func (e *pdfEngine) read(ctx context.Context, cacheDir string, content []byte) (Document, error) {
	pool, err := e.borrow(cacheDir)
	if err != nil {
		return Document{}, fmt.Errorf("load the PDF reader: %w", err)
	}
	defer e.giveBack()
	reader, err := pool.GetInstanceWithContext(ctx)
	if err != nil {
		return Document{}, fmt.Errorf("start the PDF reader: %w", err)
	}
	// One page can keep PDFium busy for ever. Neither way of ending it has an error that matters.
	spare := context.AfterFunc(ctx, func() { _ = reader.Kill() })
	defer func() {
		if spare() {
			_ = reader.Close()
		}
	}()
	return readPDF(ctx, reader, content)
}

func (e *pdfEngine) borrow(cacheDir string) (_ pdfium.Pool, err error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.pool == nil {
		if e.cache = wazero.NewCompilationCache(); cacheDir != "" {
			if e.cache, err = wazero.NewCompilationCacheWithDir(cacheDir); err != nil {
				return nil, err
			}
		}
		e.pool, err = webassembly.Init(webassembly.Config{
			Context:  experimental.WithCompilationWorkers(context.Background(), maxAtOnce),
			MaxTotal: maxAtOnce, FSConfig: wazero.NewFSConfig(), Stdout: io.Discard, Stderr: io.Discard,
			RuntimeConfig: wazero.NewRuntimeConfig().WithCoreFeatures(api.CoreFeaturesV2 | experimental.CoreFeaturesExceptionHandling).
				WithCompilationCache(e.cache).WithMemoryLimitPages(maxPDFMemory).WithCloseOnContextDone(true),
		})
		if err != nil {
			return nil, err
		}
		e.idle = time.AfterFunc(engineIdle, e.unload)
	}
	e.readers++
	return e.pool, nil
}

func (e *pdfEngine) giveBack() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.readers--
	e.idle.Reset(engineIdle)
}

func (e *pdfEngine) unload() {
	e.mu.Lock()
	defer e.mu.Unlock()
	if e.readers == 0 && e.pool != nil {
		_, _ = e.pool.Close(), e.cache.Close(context.Background()) // They only free memory.
		e.pool, e.cache = nil, nil
	}
}
