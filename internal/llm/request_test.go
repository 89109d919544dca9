package llm_test

import (
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"strings"
	"testing"

	"planchat/internal/llm"
	"planchat/internal/scripted"
)

func TestAStrictProviderAcceptsAHistoryWrittenByOthers(t *testing.T) {
	model := scripted.New(scripted.Options{APIKey: apiKey})
	model.Answer(func(scripted.Request) scripted.Reply { return scripted.Say("OK") })
	long, picture := strings.Repeat("x", 90), []llm.Image{{MediaType: "image/png", Data: []byte("png")}}
	req := llm.Request{Tools: []llm.Tool{{Name: "f"}}, MaxTokens: 9, Messages: []llm.Message{
		{Role: llm.RoleSystem},
		{Role: llm.RoleUser, Images: picture},
		{Role: llm.RoleAssistant, Text: " ", Reasoning: "stopped while thinking"},
		{Role: llm.RoleUser, Text: "Go"},
		{Role: llm.RoleAssistant, ToolCalls: []llm.ToolCall{{ID: "call_0", Name: "f", Arguments: `{"broken`}, {ID: long, Name: "f"}}},
		{Role: llm.RoleTool, ToolCallID: "call_0", Images: picture},
		{Role: llm.RoleTool, ToolCallID: long, Text: "two"},
		{Role: llm.RoleAssistant, ToolCalls: []llm.ToolCall{{ID: "call_0", Name: "made up.name", Arguments: `{}`}}},
		{Role: llm.RoleTool, ToolCallID: "call_0", Text: "three"},
	}}
	client := clientOf(t, model)
	for range 2 {
		if _, err := ask(t, client, req); err != nil {
			t.Fatal(err)
		}
	}
	sent := model.Requests()[0]
	want := []string{"user: ", "user: Go", "assistant: ", "tool: (no output)", "tool: two", "user: The images that the tools returned:", "assistant: ", "tool: three"}
	if !slices.Equal(sent.Transcript(), want) || sent.MaxTokens != 9 || !slices.Equal(sent.Messages[5].Images, []string{"data:image/png;base64,cG5n"}) {
		t.Errorf("sent %s", sent.Body)
	}
	if again := model.Requests()[1]; string(again.Body) != string(sent.Body) {
		t.Errorf("the same history was sent as\n%s\nand as\n%s", sent.Body, again.Body)
	}
}

// replayed returns the assistant message that client sends for an earlier response.
func replayed(t *testing.T, client llm.Client, earlier llm.Response) string {
	var sent struct{ Messages []json.RawMessage }
	client.Transport = canned(func(req *http.Request) io.Reader {
		if err := json.NewDecoder(req.Body).Decode(&sent); err != nil {
			t.Error(err)
		}
		return strings.NewReader(events(stop))
	})
	message := llm.Message{Role: llm.RoleAssistant, Text: earlier.Text, Reasoning: earlier.Reasoning, ToolCalls: earlier.ToolCalls, Extras: earlier.Extras}
	if _, err := ask(t, &client, llm.Request{Messages: []llm.Message{message}}); err != nil {
		t.Fatal(err)
	}
	return string(sent.Messages[0])
}

func TestWhatAModelWantsBackGoesToItAlone(t *testing.T) {
	call := delta(`"tool_calls":[{"id":"a","function":{"name":"f","arguments":"{}"}}]`)
	detail := func(members string) string { return delta(`"reasoning_details":[{` + members + `}]`) }
	const bare = `{"content":null,"role":"assistant","tool_calls":[{"function":{"arguments":"{}","name":"f"},"id":"a","type":"function"}]}`
	for _, tc := range []struct {
		name   string
		chunks []string
		want   string
	}{
		{"DeepSeek", []string{delta(`"reasoning_content":"Hm"`), call}, `"reasoning_content":"Hm"`},
		{"DeepSeek, with no thought", []string{delta(`"reasoning_content":""`), call}, `"reasoning_content":""`},
		{"Groq and Ollama", []string{delta(`"reasoning":"Hm"`), call}, `"content":null,"reasoning":"Hm","role"`},
		{"Gemini", []string{strings.Replace(call, `"id"`, `"extra_content":{"google":{"thought_signature":"s"}},"id"`, 1)}, `"extra_content":{"google":{"thought_signature":"s"}}`},
		{"OpenRouter", []string{
			detail(`"type":"reasoning.text","text":"H","index":0,"signature":null`), detail(`"type":"reasoning.text","text":"m\u0000","index":0`),
			detail(`"type":"reasoning.text","signature":"s","index":0`), detail(`"type":"reasoning.encrypted","data":"d"`), call,
		}, `"reasoning_details":[{"index":0,"signature":"s","text":"Hm\u0000","type":"reasoning.text"},{"data":"d","type":"reasoning.encrypted"}]`},
	} {
		t.Run(tc.name, func(t *testing.T) {
			response, err := ask(t, streaming(events(append(tc.chunks, stop)...)), hello)
			if err != nil || response.Extras.IsZero() || strings.Contains(string(response.Extras), "\x00") {
				t.Fatalf("got %+v, %v", response, err)
			}
			if got := replayed(t, llm.Client{Provider: "test"}, response); !strings.Contains(got, tc.want) {
				t.Errorf("to its maker: %s, want %s in it", got, tc.want)
			}
			if got := replayed(t, llm.Client{Provider: "other"}, response); got != bare {
				t.Errorf("to another provider: %s", got)
			}
		})
	}
}

func TestAnotherModelsCallsGetWhatTheDialectDemands(t *testing.T) {
	foreign := llm.Response{ToolCalls: []llm.ToolCall{{ID: "a", Name: "f"}}}
	for want, dialect := range map[string]llm.Dialect{
		`"thought_signature":"skip_thought_signature_validator"`: {NeedsThoughtSignature: true},
		`"reasoning_content":""`:                                 {NeedsReasoningContent: true},
	} {
		if got := replayed(t, llm.Client{Dialect: dialect}, foreign); !strings.Contains(got, want) {
			t.Errorf("sent %s, want %s in it", got, want)
		}
	}
}

func TestAListOfModelsGivesWhatTheProviderKnows(t *testing.T) {
	for body, want := range map[string][]llm.Listing{
		`{"data":[{"id":"a/b","name":"B","context_length":9,"architecture":{"input_modalities":["text","image"],"output_modalities":["text"]},
			"supported_parameters":["seed"],"pricing":{"prompt":"0.00000015","completion":"0","input_cache_read":"-1"}}]}`: {
			{ID: "a/b", Name: "B", ContextWindow: 9, Tools: new(false), Vision: new(true), Outputs: []string{"text"}, InputPrice: new(0.15), OutputPrice: new(0.0)},
		},
		`{"data":[{"id":"a","context_window":1},{"id":"b","max_model_len":2},{"id":"c","meta":{"n_ctx":3}}]}`: {
			{ID: "a", ContextWindow: 1}, {ID: "b", ContextWindow: 2}, {ID: "c", ContextWindow: 3},
		},
		`[{"pricing":"free","id":"a"},{"id":""},7]`: {{ID: "a"}},
		`{"object":"list","data":null}`:             {},
	} {
		if got, err := streaming(body).Models(t.Context()); err != nil || toJSON(got) != toJSON(want) {
			t.Errorf("%s: got %s, %v", body, toJSON(got), err)
		}
	}
	for _, body := range []string{`<html>`, `{"hello":1}`, ``} {
		_, err := streaming(body).Models(t.Context())
		wantFailure(t, err, llm.CodeProvider, "Check the base URL", false)
	}
}
