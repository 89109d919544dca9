package mcpserver

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"testing"
	"testing/synctest"
	"time"
)

func TestOnlyAStreamThatHasBegunIsKeptAlive(t *testing.T) {
	for contentType, want := range map[string]string{
		"text/event-stream": "data: question\n\n: ping\n\n: ping\n\ndata: result\n\n",
		"application/json":  "data: question\n\ndata: result\n\n",
	} {
		synctest.Test(t, func(t *testing.T) {
			response := httptest.NewRecorder()
			w, stop := keepAlive(t.Context(), response)
			w.Header().Set("Content-Type", contentType)
			for _, event := range []string{"question", "result"} {
				time.Sleep(45 * time.Second) // The clock is simulated.
				fmt.Fprintf(w, "data: %s\n\n", event)
			}
			err := http.NewResponseController(w).Flush()
			stop()
			if got := response.Body.String(); got != want || err != nil {
				t.Errorf("%s: got %q and %v, want %q", contentType, got, err, want)
			}
		})
	}
}
