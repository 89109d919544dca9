package llm_test

import (
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"planchat/internal/llm"
)

func TestEveryShapeOfStreamGivesTheSameAnswer(t *testing.T) {
	plain := events(content("Grüß "), content("dich"), stop, "[DONE]")
	for _, tc := range []struct{ name, body, reasoning string }{
		{"plain", plain, ""},
		{"keep-alives and other fields", ": PROCESSING\n\n\nevent: message\nid: 1\ndata:\n\n" + plain, ""},
		{"CRLF", strings.ReplaceAll(plain, "\n", "\r\n"), ""},
		{"no space after the colon", strings.ReplaceAll(plain, "data: ", "data:"), ""},
		{"no blank lines", strings.ReplaceAll(plain, "\n\n", "\n"), ""},
		{"an event over several lines", "data: {\"choices\":[{\"delta\":{\"content\":\"Grüß dich\"}\ndata: }]}\n\n" + events(stop), ""},
		{"no [DONE]", events(content("Grüß dich"), stop), ""},
		{"[DONE] alone", events(content("Grüß dich"), "[DONE]"), ""},
		{"Azure's filter chunks", events(`{"choices":[],"prompt_filter_results":[{}]}`, `{"choices":[{"content_filter_results":{}}]}`) + plain, ""},
		{"nulls", events(`{"error":null,"usage":null,"choices":[{"delta":{"content":null,"tool_calls":null,"reasoning":null},"finish_reason":null}]}`) + plain, ""},
		{"NUL", events(content("Grüß\x00 dich"), content("\x00"), stop), ""},
		{"plain JSON", "\n\n" + `{"choices":[{"message":{"content":"Grüß dich","reasoning_content":"Hm"},"finish_reason":"stop"}]}`, "Hm"},
		{"reasoning", events(delta(`"reasoning":"Hm"`)) + plain, "Hm"},
		{"reasoning_content", events(delta(`"reasoning_content":"Hm"`)) + plain, "Hm"},
		{"both at once", events(delta(`"reasoning":"Hm","reasoning_content":"Hm"`)) + plain, "Hm"},
		{"inline reasoning", events(content("\n<thi"), content("nk>\nHm</"), content("think>\n\n")) + plain, "Hm"},
		{"typed parts", events(delta(`"content":[{"type":"thinking","thinking":[{"type":"text","text":"Hm"}]},{"type":"text","text":"Grüß dich"}]`), stop), "Hm"},
		{"a refusal", events(delta(`"refusal":"Grüß dich"`), stop), ""},
	} {
		t.Run(tc.name, func(t *testing.T) {
			byteByByte := &llm.Client{Transport: canned(func(*http.Request) io.Reader { return iotest.OneByteReader(strings.NewReader(tc.body)) })}
			for _, client := range []*llm.Client{clientOf(t, answering(http.StatusOK, tc.body)), byteByByte} {
				if got, err := ask(t, client, hello); err != nil || got.Text != "Grüß dich" || got.Reasoning != tc.reasoning || got.Truncated {
					t.Errorf("got %+v, %v", got, err)
				}
			}
		})
	}
}

func TestInlineReasoningIsFoundWhereverTheStreamIsCut(t *testing.T) {
	for _, tc := range []struct{ sent, reasoning, text string }{
		{" <think>\na < b </b></think>\n\nSo <think>x</think>", "a < b </b>", "So <think>x</think>"},
		{"<think>never closed </thi", "never closed </thi", ""},
		{"<think></think>Yes", "", "Yes"},
		{"  <thing> is a tag", "", "  <thing> is a tag"},
		{"<thi", "", "<thi"},
	} {
		for first := range len(tc.sent) {
			for second := first; second < len(tc.sent); second++ {
				body := events(content(tc.sent[:first]), content(tc.sent[first:second]), content(tc.sent[second:]), stop)
				if got, err := ask(t, streaming(body), hello); err != nil || got.Reasoning != tc.reasoning || got.Text != tc.text {
					t.Fatalf("%q cut at %d and %d: got %+v, %v", tc.sent, first, second, got, err)
				}
			}
		}
	}
}

func streaming(body string) *llm.Client {
	return &llm.Client{Provider: "test", RetryDelay: 1, Transport: canned(func(*http.Request) io.Reader { return strings.NewReader(body) })}
}

func TestBrokenUTF8IsReplaced(t *testing.T) {
	got, err := ask(t, streaming(events(delta("\"content\":\"a\xffb\\ud83dc\""), stop)), hello)
	if err != nil || got.Text != "a\uFFFDb\uFFFDc" {
		t.Errorf("got %q, %v", got.Text, err)
	}
}

func TestToolCallsAreToldApartHoweverTheyAreLabelled(t *testing.T) {
	piece := func(labels, name, arguments string) string {
		return delta(`"tool_calls":[{` + labels + `"function":{"name":"` + name + `","arguments":` + toJSON(arguments) + `}}]`)
	}
	const a, b = `{"n":1}`, `{"n":2}`
	for name, pieces := range map[string][]string{
		"by the book":    {piece(`"index":0,"id":"a",`, "f", ""), piece(`"index":0,`, "", a), piece(`"index":1,"id":"b",`, "f", b)},
		"interleaved":    {piece(`"index":0,"id":"a",`, "f", a[:3]), piece(`"index":1,"id":"b",`, "f", b[:3]), piece(`"index":0,`, "", a[3:]), piece(`"index":1,`, "", b[3:])},
		"no index":       {piece(`"id":"a",`, "f", a[:3]), piece(``, "", a[3:]), piece(`"id":"b",`, "f", b)},
		"a reused index": {piece(`"index":0,"id":"a",`, "f", a), piece(`"index":0,"id":"b",`, "f", b[:3]), piece(`"index":0,`, "", b[3:])},
		"sparse indexes": {piece(`"index":3,"id":"a",`, "f", a), piece(`"index":2000000000,"id":"b",`, "f", b)},
		"blank ids":      {piece(`"index":0,"id":"",`, "f", a), piece(`"index":1,"id":"",`, "f", b)},
		"one id for all": {piece(`"index":0,"id":"a",`, "f", a), piece(`"index":1,"id":"a",`, "f", b)},
		"no labels":      {piece(``, "f", a), piece(``, "f", b)},
		"labels again":   {piece(`"id":"a",`, "f", a[:3]), piece(`"id":"a",`, "f", a[3:]), piece(`"id":"b",`, "f", b)},
		"a late name":    {piece(`"index":0,"id":"a",`, "", a[:3]), piece(`"index":0,`, "f", a[3:]), piece(`"index":1,"id":"b",`, "f", b)},
		"a late id":      {piece(`"index":0,`, "f", a[:3]), piece(`"index":0,"id":"a",`, "", a[3:]), piece(`"index":1,"id":"b",`, "f", b)},
		"an object":      {delta(`"tool_calls":[{"function":{"name":"f","arguments":` + a + `}}]`), piece(``, "f", b)},
	} {
		t.Run(name, func(t *testing.T) {
			got, err := ask(t, streaming(events(append(pieces, stop)...)), hello)
			if err != nil || len(got.ToolCalls) != 2 {
				t.Fatalf("got %+v, %v", got, err)
			}
			first, second := got.ToolCalls[0], got.ToolCalls[1]
			if first.ID == "" || second.ID == "" || first.ID == second.ID || first.Name+first.Arguments+second.Name+second.Arguments != "f"+a+"f"+b {
				t.Errorf("calls = %+v", got.ToolCalls)
			}
		})
	}
}

func TestHalfAToolCallIsNeverReturned(t *testing.T) {
	calls := delta(`"tool_calls":[{"id":"a","function":{"name":"f","arguments":"{}"}},{"id":"b","function":{"name":"g","arguments":"{\"n\":"}}]`)
	got, err := ask(t, streaming(events(calls, `{"choices":[{"finish_reason":"length"}]}`)), hello)
	if err != nil || !got.Truncated || !slices.Equal(got.ToolCalls, []llm.ToolCall{{ID: "a", Name: "f", Arguments: "{}"}}) {
		t.Errorf("at the output limit: got %+v, %v", got, err)
	}
	if got, err = ask(t, streaming(events(content("So"), calls)), hello); err == nil || got.ToolCalls != nil {
		t.Errorf("when the stream broke off: got %+v, %v", got, err)
	}
}

func TestUsageIsReadWhereverTheProviderPutsIt(t *testing.T) {
	const counts = `"prompt_tokens":10,"completion_tokens":5`
	for _, tc := range []struct {
		name, last string
		want       llm.Usage
	}{
		{"in a last chunk", `{"choices":[],"usage":{` + counts + `,"prompt_tokens_details":{"cached_tokens":4}}}`, llm.Usage{InputTokens: 10, OutputTokens: 5, CachedTokens: 4}},
		{"repeated", `{"usage":{"prompt_tokens":10,"completion_tokens":1}}` + "\n\ndata: " + `{"usage":{` + counts + `}}`, llm.Usage{InputTokens: 10, OutputTokens: 5}},
		{"Groq", `{"x_groq":{"usage":{` + counts + `}}}`, llm.Usage{InputTokens: 10, OutputTokens: 5}},
		{"DeepSeek", `{"usage":{` + counts + `,"prompt_cache_hit_tokens":8}}`, llm.Usage{InputTokens: 10, OutputTokens: 5, CachedTokens: 8}},
		{"OpenRouter", `{"usage":{` + counts + `,"cost":0.25}}`, llm.Usage{InputTokens: 10, OutputTokens: 5, Cost: new(0.25)}},
		{"thinking only in the total", `{"usage":{` + counts + `,"total_tokens":40}}`, llm.Usage{InputTokens: 10, OutputTokens: 30}},
		{"nonsense", `{"usage":{"prompt_tokens":99999999999,"completion_tokens":-5,"cost":-1}}`, llm.Usage{InputTokens: 100_000_000}},
		{"none", `{}`, llm.Usage{InputTokens: 6, OutputTokens: 3, Estimated: true}},
	} {
		got, err := ask(t, streaming(events(content("twelve bytes"), stop, tc.last, "[DONE]")), hello)
		if err != nil || toJSON(got.Usage) != toJSON(tc.want) {
			t.Errorf("%s: usage = %s, %v, want %s", tc.name, toJSON(got.Usage), err, toJSON(tc.want))
		}
	}
}

// endless repeats its text for ever.
type endless struct {
	text string
	at   int
}

func (e *endless) Read(buffer []byte) (int, error) {
	count := copy(buffer, e.text[e.at:])
	e.at = (e.at + count) % len(e.text)
	return count, nil
}

func TestAnEndlessAnswerIsCutAndAnEndlessLineRefused(t *testing.T) {
	repeating := func(text string) *llm.Client {
		return &llm.Client{Transport: canned(func(*http.Request) io.Reader { return &endless{text: text} })}
	}
	got, err := ask(t, repeating(events(content(strings.Repeat("€", 9999)))), hello)
	if err != nil || !got.Truncated || got.Text != strings.Repeat("€", llm.MaxAnswerBytes/len("€")) {
		t.Errorf("text: got %d bytes, Truncated %v, %v", len(got.Text), got.Truncated, err)
	}
	got, err = ask(t, repeating(events(delta(`"tool_calls":[{"function":{"name":"f","arguments":"{}"}}]`))), hello)
	if err != nil || !got.Truncated || got.ToolCalls != nil {
		t.Errorf("calls: got %d, Truncated %v, %v", len(got.ToolCalls), got.Truncated, err)
	}
	_, err = ask(t, repeating(strings.Repeat("x", 9999)), hello)
	wantFailure(t, err, llm.CodeProvider, "more than 8 MiB", false)
}

func BenchmarkAnswerOf200Chunks(b *testing.B) {
	chunk := `{"id":"chatcmpl-1","object":"chat.completion.chunk","created":1,"model":"m","choices":[{"index":0,"delta":{"content":"word "},"finish_reason":null}]}`
	client := streaming(strings.Repeat(events(chunk), 200) + events(stop, "[DONE]"))
	for b.Loop() {
		if _, err := client.Stream(b.Context(), "m", hello, func(llm.Delta) {}); err != nil {
			b.Fatal(err)
		}
	}
}
