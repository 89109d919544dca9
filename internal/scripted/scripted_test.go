package scripted_test

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"planchat/internal/scripted"
)

func post(t *testing.T, model *scripted.Model, path, key, body string) *httptest.ResponseRecorder {
	req := httptest.NewRequestWithContext(t.Context(), http.MethodPost, path, strings.NewReader(body))
	req.Header.Set("Content-Type", "application/json")
	req.Header.Set("Authorization", "Bearer "+key)
	recorder := httptest.NewRecorder()
	model.ServeHTTP(recorder, req)
	return recorder
}

func TestItRefusesWhatRealProvidersRefuse(t *testing.T) {
	const (
		user   = `{"role":"user","content":"Hi"}`
		call   = `{"role":"assistant","content":null,"tool_calls":[{"id":"a","type":"function","function":{"name":"f","arguments":"{}"}}]}`
		result = `{"role":"tool","tool_call_id":"a","content":"1"}`
	)
	request := func(more string, messages ...string) string {
		return `{"model":"scripted",` + more + `"messages":[` + strings.Join(messages, ",") + `]}`
	}
	model := scripted.New(scripted.Options{APIKey: "key", ContextWindow: 20})
	for _, tc := range []struct {
		name, key, body string
		want            int
	}{
		{"a valid history", "key", request("", user, call, result), 200},
		{"a wrong key", "other", request("", user), 401},
		{"an unknown model", "key", strings.Replace(request("", user), "scripted", "other", 1), 404},
		{"an unknown member", "key", request(`"colour":1,`, user), 400},
		{"no messages", "key", request(""), 400},
		{"an unknown role", "key", request("", `{"role":"human","content":"Hi"}`, user), 400},
		{"empty content", "key", request("", `{"role":"assistant","content":""}`, user), 400},
		{"a call with no result", "key", request("", user, call, user), 400},
		{"a result with no call", "key", request("", user, result), 400},
		{"two results", "key", request("", user, call, result, result), 400},
		{"a repeated call id", "key", request("", user, call, result, call, result), 400},
		{"no tools in the list", "key", request(`"tools":[],`, user), 400},
		{"a dot in a tool's name", "key", request(`"tools":[{"type":"function","function":{"name":"a.b","parameters":{"type":"object"}}}],`, user), 400},
		{"too many tokens", "key", request("", `{"role":"user","content":"`+scripted.Count(20)+`"}`), 400},
	} {
		if got := post(t, model, "/v1/chat/completions", tc.key, tc.body); got.Code != tc.want {
			t.Errorf("%s: status = %d, want %d: %s", tc.name, got.Code, tc.want, got.Body)
		}
	}
}

func TestDirectivesDriveTheAnswer(t *testing.T) {
	model := scripted.New(scripted.Options{})
	post(t, model, "/control/release/early", "", "")
	for _, tc := range []struct{ message, want string }{
		{"Hello there", `"content":"You said: Hello there"`},
		{"Title [[think]] Hm [[say]] One [[hold]] early [[count]] 3", `"content":"One 1 2 3","reasoning_content":"Hm"`},
		{"[[say]] Cut [[finish]] length", `"finish_reason":"length"`},
		{"[[call]] f {}", `"function":{"arguments":"{}","name":"f"}`},
		{"[[fail-once]] [[say]] Now", "failed on purpose"},
		{"[[fail-once]] [[say]] Now", `"content":"Now"`},
	} {
		text, _ := json.Marshal(tc.message)
		got := post(t, model, "/chat/completions", "", `{"model":"scripted","messages":[{"role":"user","content":`+string(text)+`}]}`)
		if !strings.Contains(got.Body.String(), tc.want) {
			t.Errorf("%q: got %s, want %s in it", tc.message, got.Body, tc.want)
		}
	}
}
