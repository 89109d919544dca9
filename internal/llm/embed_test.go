package llm_test

import (
	"errors"
	"io"
	"net/http"
	"net/http/httptest"
	"reflect"
	"testing"

	"planchat/internal/llm"
)

func TestEmbeddingsComeInOrderWithLengthOneOrNotAtAll(t *testing.T) {
	t.Parallel()
	for name, tc := range map[string]struct {
		status     int
		body, code string
	}{
		"out of order":           {200, `{"data":[{"index":1,"embedding":[0,-2]},{"index":0,"embedding":[3,4]}]}`, ""},
		"no index":               {200, `{"data":[{"embedding":[3,4]},{"embedding":[0,-2]}]}`, ""},
		"too few":                {200, `{"data":[{"embedding":[3,4]}]}`, llm.CodeProvider},
		"of two sizes":           {200, `{"data":[{"embedding":[3,4]},{"embedding":[1]}]}`, llm.CodeProvider},
		"all zeros":              {200, `{"data":[{"embedding":[3,4]},{"embedding":[0,0]}]}`, llm.CodeProvider},
		"a web page":             {200, `<html>`, llm.CodeProvider},
		"an error with a 200":    {200, `{"error":{"code":429,"message":"Slow down"}}`, llm.CodeRateLimited},
		"too long, as llama.cpp": {500, `{"error":{"message":"input (600 tokens) is too large to process"}}`, llm.CodeContextOverflow},
	} {
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(tc.status)
			_, _ = io.WriteString(w, tc.body)
		}))
		got, err := (&llm.Client{Transport: server.Client().Transport, BaseURL: server.URL}).Embed(t.Context(), "model", []string{"first", "second"})
		server.Close()
		want := llm.Embeddings{Vectors: [][]float32{{0.6, 0.8}, {0, -1}}, Usage: llm.Usage{InputTokens: 4, Estimated: true}}
		if failure, failed := errors.AsType[*llm.Error](err); failed && failure.Code != tc.code || !failed && (tc.code != "" || !reflect.DeepEqual(got, want)) {
			t.Errorf("%s: got %v and %v, want the code %q", name, got, err, tc.code)
		}
	}
}
