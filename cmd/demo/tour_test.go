package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"planchat/cmd/internal/launch"
	"planchat/internal/config"
	"planchat/internal/scripted"
)

func TestEveryPromptOfTheDemoHasAnAnswerOfItsOwn(t *testing.T) {
	path, err := launch.WriteConfig(t.TempDir(), demoConfig("http://example.com/v1"))
	if err != nil {
		t.Fatal(err)
	}
	cfg, err := config.Load(config.Options{Path: path, DataDir: t.TempDir()})
	if err != nil || len(cfg.Web.Suggestions) != len(tour) || !strings.Contains(cfg.Web.Notice.En, "scripted") {
		t.Fatalf("the demo's config gives %+v, %v", cfg.Web, err)
	}
	model := scripted.New(scripted.Options{})
	model.Answer(func(req scripted.Request) scripted.Reply { return guide(model)(req).Every(0) })
	answeredFor := map[string]string{answer(t, model, "Anything else"): "anything else"}
	for _, suggestion := range cfg.Web.Suggestions {
		for _, prompt := range []string{suggestion.Prompt.En, suggestion.Prompt.De} {
			text := answer(t, model, prompt)
			if text == "" {
				text = answer(t, model, prompt) // One prompt is there to show Retry.
			}
			if other, seen := answeredFor[text]; seen || text == "" {
				t.Errorf("%q has no answer, or that of %q", prompt, other)
			}
			answeredFor[text] = prompt
		}
	}
}

// answer returns "" if the model refuses.
func answer(t *testing.T, model *scripted.Model, prompt string) string {
	text, _ := json.Marshal(prompt)
	body := `{"model":"scripted","messages":[{"role":"user","content":` + string(text) + `}]}`
	req := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/chat/completions", strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	recorder := httptest.NewRecorder()
	model.ServeHTTP(recorder, req)
	var response struct {
		Choices []struct{ Message struct{ Content string } }
	}
	if err := json.Unmarshal(recorder.Body.Bytes(), &response); err != nil || len(response.Choices) == 0 {
		return ""
	}
	return response.Choices[0].Message.Content
}
