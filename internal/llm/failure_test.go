package llm_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httptrace"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"planchat/internal/llm"
	"planchat/internal/scripted"
)

func TestARefusalSaysWhatToDoAndIsRetriedOnlyIfThatCanHelp(t *testing.T) {
	for _, tc := range []struct {
		status            int
		body, code, words string
		tries             int
	}{
		{401, `{"error":{"message":"Wrong key ` + apiKey + `, token team-token-1."}}`, llm.CodeAuth, "Wrong key [hidden], token [hidden].", 1},
		{400, `[{"error":{"code":400,"message":"API key not valid.","status":"INVALID_ARGUMENT"}}]`, llm.CodeAuth, "API key not valid.", 1},
		{402, `{"error":{"code":402,"message":"Top up"}}`, llm.CodeQuota, "Top up", 1},
		{429, `{"error":{"code":"insufficient_quota","message":"Check billing"}}`, llm.CodeQuota, "Check billing", 1},
		{429, `{"error":{"message":"Provider returned error","metadata":{"raw":"Busy upstream"}}}`, llm.CodeRateLimited, "Busy upstream", 4},
		{400, `{"error":{"code":"context_length_exceeded","message":"Too much"}}`, llm.CodeContextOverflow, "Too much", 1},
		{400, `{"error":{"code":400,"type":"exceed_context_size_error","message":"Too much"}}`, llm.CodeContextOverflow, "Too much", 1},
		{400, `{"object":"error","message":"Its maximum context length is 8","code":400}`, llm.CodeContextOverflow, "length is 8", 1},
		{400, `{"error":{"message":"Please reduce the length"}}`, llm.CodeContextOverflow, "reduce", 1},
		{400, `[{"error":{"message":"The input token count is too high"}}]`, llm.CodeContextOverflow, "too high", 1},
		{400, `{"error":{"code":"content_filter","message":"Filtered"}}`, llm.CodeContentFiltered, "Filtered", 1},
		{404, `{"error":"model \"x\" not found"}`, llm.CodeProvider, `model "x" not found`, 1},
		{422, `{"detail":[{"msg":"Field required"}]}`, llm.CodeProvider, "Field required", 1},
		{400, "bad\x00\n\xff" + strings.Repeat("x", 100_000), llm.CodeProvider, "400: bad \uFFFDxxx", 1},
		{408, ``, llm.CodeProvider, "answered 408.", 4},
		{409, ``, llm.CodeProvider, "answered 409.", 4},
		{502, `<html>Bad Gateway</html>`, llm.CodeProvider, "answered 502.", 4},
		{200, `<!doctype html>`, llm.CodeProvider, "Check the base URL", 1},
		{200, `{"status":"ok"}`, llm.CodeProvider, "Check the base URL", 1},
		{200, `{"error":{"code":401,"message":"Who?"}}`, llm.CodeAuth, "Who?", 1},
		{200, events(`{"error":{"code":429,"message":"Later"}}`), llm.CodeRateLimited, "Later", 4},
		{200, ``, llm.CodeUnreachable, "broke off", 4},
	} {
		t.Run(fmt.Sprint(tc.status, " ", tc.words), func(t *testing.T) {
			tries := make(chan struct{}, 10)
			client := clientOf(t, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
				tries <- struct{}{}
				answering(tc.status, tc.body)(w, r)
			}))
			client.Headers = map[string]string{"X-Team": "Bearer team-token-1"}
			_, err := ask(t, client, hello)
			wantFailure(t, err, tc.code, tc.words, false)
			if len(tries) != tc.tries || len(err.Error()) > 700 {
				t.Errorf("%d tries and a message of %d bytes, want %d tries", len(tries), len(err.Error()), tc.tries)
			}
		})
	}
}

func TestAFailureInMidAnswerKeepsTheTextAndIsLeftToTheCaller(t *testing.T) {
	for _, tc := range []struct {
		name, rest, code, words string
		retryable               bool
	}{
		{"it just stops", "", llm.CodeUnreachable, "broke off", true},
		{"half an event", `data: {"choices":[{"del`, llm.CodeUnreachable, "broke off", true},
		{"an unreadable event", events(`{"choices":`, stop), llm.CodeProvider, "could not be read", true},
		{"OpenAI", events(`{"error":{"code":"server_error","message":"Oops"}}`), llm.CodeProvider, "Oops", true},
		{"OpenRouter", events(`{"error":{"code":502,"message":"Oops"},"choices":[{"finish_reason":"error"}]}`, "[DONE]"), llm.CodeProvider, "Oops", true},
		{"Groq", events(`{"x_groq":{"error":"Oops"}}`), llm.CodeProvider, "Oops", true},
		{"vLLM", events(`{"object":"error","message":"Oops","code":400}`, "[DONE]"), llm.CodeProvider, "Oops", false},
		{"Gemini", events(`[{"error":{"code":503,"message":"Oops"}}]`), llm.CodeProvider, "Oops", true},
		{"llama.cpp", `error: {"code":500,"message":"Oops"}` + "\n\n", llm.CodeProvider, "Oops", true},
		{"a filter", events(`{"choices":[{"finish_reason":"content_filter"}]}`), llm.CodeContentFiltered, "filter", false},
	} {
		t.Run(tc.name, func(t *testing.T) {
			got, err := ask(t, streaming(events(content("So far"))+tc.rest), hello)
			wantFailure(t, err, tc.code, tc.words, tc.retryable)
			if got.Text != "So far" || got.Usage.OutputTokens != 2 || !got.Usage.Estimated {
				t.Errorf("got %+v", got)
			}
		})
	}
}

func TestFailuresBeforeTheFirstWordGoUnnoticed(t *testing.T) {
	model := scripted.New(scripted.Options{APIKey: apiKey})
	model.Queue(scripted.Fail(429, ""), scripted.Call("f", "{}").BreakOff(), scripted.Fail(503, ""), scripted.Say("Hi"))
	if got, err := ask(t, clientOf(t, model), hello); err != nil || got.Text != "Hi" || got.ToolCalls != nil {
		t.Errorf("got %+v, %v", got, err)
	}
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

func limitedOnce(header http.Header) *llm.Client {
	asked := false
	return &llm.Client{Transport: roundTripper(func(req *http.Request) (*http.Response, error) {
		if asked {
			return streaming(events(content("Hi"), stop)).Transport.RoundTrip(req)
		}
		asked = true
		return &http.Response{StatusCode: http.StatusTooManyRequests, Header: header, Body: http.NoBody}, nil
	})}
}

func TestRetryAfterIsHonouredUpToHalfAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		for _, tc := range []struct {
			header http.Header
			want   time.Duration
		}{
			{http.Header{"Retry-After": {time.Now().Add(20 * time.Second).UTC().Format(http.TimeFormat)}}, 20 * time.Second},
			{http.Header{"Retry-After": {"7"}}, 7 * time.Second},
			{http.Header{"Retry-After": {"7"}, "Retry-After-Ms": {"6500"}}, 6500 * time.Millisecond},
		} {
			start := time.Now()
			if _, err := ask(t, limitedOnce(tc.header), hello); err != nil || time.Since(start) != tc.want {
				t.Errorf("%v: waited %s, %v, want %s", tc.header, time.Since(start), err, tc.want)
			}
		}
		_, err := ask(t, limitedOnce(http.Header{"Retry-After": {"600"}}), hello)
		wantFailure(t, err, llm.CodeRateLimited, "Try again in 10 minutes.", false)

		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		start := time.Now()
		_, err = limitedOnce(http.Header{"Retry-After": {"20"}}).Stream(ctx, "m", hello, nil)
		if !errors.Is(err, context.DeadlineExceeded) || time.Since(start) != time.Second {
			t.Errorf("cancelled while waiting: %v after %s", err, time.Since(start))
		}
	})
}

// slowly sends each piece 40 s after the one before, and then nothing, without hanging up.
func slowly(pieces ...string) *llm.Client {
	return &llm.Client{Transport: canned(func(req *http.Request) io.Reader {
		reader, writer := io.Pipe()
		context.AfterFunc(req.Context(), func() { writer.CloseWithError(req.Context().Err()) })
		go func() {
			for _, piece := range pieces {
				select {
				case <-time.After(40 * time.Second):
					fmt.Fprint(writer, piece)
				case <-req.Context().Done():
				}
			}
		}()
		return reader
	})}
}

func TestOnlySilenceEndsASlowAnswer(t *testing.T) {
	word, ping := events(content("a")), ": ping\n\n"
	repeat := func(piece string, count int) []string {
		return strings.SplitAfterN(strings.Repeat(piece, count), "\n\n", count)
	}
	for _, tc := range []struct {
		name   string
		pieces []string
		silent bool
		took   time.Duration
	}{
		{"no answer", nil, true, time.Minute},
		{"silence in mid-answer", []string{word}, true, 100 * time.Second},
		{"keep-alives for ever", repeat(ping, 100), true, 10 * time.Minute},
		{"keep-alives, then an answer", []string{ping, ping, ping, word + events(stop, "[DONE]")}, false, 160*time.Second + 100*time.Millisecond},
		{"a long answer whose usage never comes", append(repeat(word, 29), events(stop)), false, 20*time.Minute + 5*time.Second},
	} {
		t.Run(tc.name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				start := time.Now()
				_, err := ask(t, slowly(tc.pieces...), hello)
				if tc.silent {
					wantFailure(t, err, llm.CodeSilent, "60 seconds", false)
				}
				if (err != nil) != tc.silent || time.Since(start) != tc.took {
					t.Errorf("ended after %s with %v, want %s", time.Since(start), err, tc.took)
				}
			})
		})
	}
}

func TestCancellingHangsUpAndKeepsTheText(t *testing.T) {
	model := scripted.New(scripted.Options{})
	model.Queue(scripted.Say("So far").Wait(scripted.NewHold()))
	ctx, cancel := context.WithCancel(t.Context())
	got, err := clientOf(t, model).Stream(ctx, "scripted", hello, func(llm.Delta) { cancel() })
	if !errors.Is(err, context.Canceled) || got.Text != "So far" || got.Usage.InputTokens == 0 {
		t.Errorf("got %+v, %v", got, err)
	}
	<-model.Requests()[0].Done
}

func TestTheKeyFollowsNoRedirect(t *testing.T) {
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the redirect was followed") }))
	defer other.Close()
	_, err := ask(t, clientOf(t, http.RedirectHandler(other.URL+"/v2?token=x", http.StatusTemporaryRedirect)), hello)
	wantFailure(t, err, llm.CodeProvider, "redirects to "+other.URL+"/v2, where", false)
}

func TestAConnectionThatFailsSaysWhy(t *testing.T) {
	client := clientOf(t, http.NotFoundHandler())
	client.BaseURL = strings.Replace(client.BaseURL, "http:", "https:", 1)
	_, err := ask(t, client, hello)
	wantFailure(t, err, llm.CodeUnreachable, "does not speak https", false)

	untrusted := httptest.NewTLSServer(http.NotFoundHandler())
	defer untrusted.Close()
	client.BaseURL = untrusted.URL
	_, err = ask(t, client, hello)
	wantFailure(t, err, llm.CodeUnreachable, "certificate", false)
}

func TestCallsShareAConnection(t *testing.T) {
	client, reused := clientOf(t, scripted.New(scripted.Options{})), 0
	ctx := httptrace.WithClientTrace(t.Context(), &httptrace.ClientTrace{GotConn: func(info httptrace.GotConnInfo) {
		if info.Reused {
			reused++
		}
	}})
	for range 10 {
		if _, err := client.Stream(ctx, "scripted", hello, nil); err != nil {
			t.Fatal(err)
		}
	}
	if reused == 0 {
		t.Error("every call opened its own connection")
	}
}
