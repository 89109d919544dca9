package file_test

import (
	"errors"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/google/uuid"

	"planchat/internal/config"
	"planchat/internal/file"
)

func TestABucketTriesAgainOnlyWhereThatCanHelp(t *testing.T) {
	t.Parallel()
	for code, tc := range map[string]struct {
		status, tries int
		want          error
	}{
		"SlowDown":     {http.StatusServiceUnavailable, 2, nil},
		"AccessDenied": {http.StatusForbidden, 1, file.ErrStoreFailed},
		"NoSuchBucket": {http.StatusNotFound, 1, file.ErrStoreFailed},
		"NoSuchKey":    {http.StatusNotFound, 1, fs.ErrNotExist},
	} {
		var tries atomic.Int32
		store := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
			if tries.Add(1) == 1 {
				w.WriteHeader(tc.status)
				_, _ = io.WriteString(w, "<Error><Code>"+code+"</Code></Error>")
			}
		}))
		content, err := file.NewBucket(config.S3{URL: store.URL + "/chat", Region: "auto", AccessKey: "key"}, "secret").Open(t.Context(), uuid.New(), 0)
		if err == nil {
			err = content.Close()
		}
		if store.Close(); !errors.Is(err, tc.want) || int(tries.Load()) != tc.tries {
			t.Errorf("%s: %v after %d tries, want %v after %d", code, err, tries.Load(), tc.want, tc.tries)
		}
	}
}
