package api_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
)

type pickerList struct {
	Items []struct {
		Ref, Name string
		Vision    bool
	}
	DefaultModel string `json:"default_model"`
}

func TestAnAdminsProviderAnswersEveryoneAtItsPrices(t *testing.T) {
	t.Parallel()
	const key = "sk-0123456789abcdefghij"
	model := httptest.NewServer(scripted.New(scripted.Options{APIKey: key, Models: []string{"vendor/small", "text-embedding-3-small"}}))
	defer model.Close()
	app := apptest.Start(t, func(s *apptest.Settings) { s.Providers = nil })
	admin, ben := app.Admin("ada"), app.User("ben")
	chat, events := ben.NewChat(), ben.Events()
	apptest.Equal(t, "a message with no provider", ben.Do(http.MethodPost, chat.Path+"/messages", apiclient.JSON{"text": "Hi"}).Code(), "no_model")

	settings := apiclient.JSON{"name": "ours", "base_url": model.URL + "/v1/chat/completions", "api_key": "sk-wrong"}
	admin.Refused(http.StatusBadGateway, "provider_auth", http.MethodPost, "/providers/test", settings)
	settings["api_key"], settings["shared"] = key, true
	var saved struct {
		ID     string
		APIKey string `json:"api_key"`
	}
	admin.Must(http.MethodPost, "/providers", settings, &saved)
	path := "/providers/" + saved.ID
	admin.Must(http.MethodPatch, path, apiclient.JSON{"api_key": saved.APIKey, "max_tokens_field": ""}, nil)
	if shown := string(admin.Do(http.MethodGet, "/providers", nil).Body); strings.Contains(shown, key[:8]) || !strings.Contains(shown, "••••ghij") {
		t.Errorf("the providers are shown as %s", shown)
	}
	apptest.Equal(t, "providers that a user manages", len(apiclient.Get[apiclient.List[any]](ben, "/providers").Items), 0)

	small := path + "/models/" + apiclient.Get[apiclient.List[struct{ ID string }]](admin, path+"/models").Items[0].ID
	apptest.Equal(t, "a negative price", admin.Do(http.MethodPatch, small, apiclient.JSON{"input_price": -1}).Status, http.StatusUnprocessableEntity)
	admin.Must(http.MethodPatch, small, apiclient.JSON{"name": "Small\x00", "vision": true, "input_price": 0, "output_price": 1000}, nil)
	admin.Must(http.MethodPost, path+"/sync", nil, nil)
	picker := apiclient.Get[pickerList](ben, "/models")
	if len(picker.Items) != 1 || picker.Items[0].Name != "Small" || !picker.Items[0].Vision || picker.DefaultModel != "ours/vendor/small" {
		t.Errorf("models = %+v", picker)
	}

	reply := events.WaitFinished(chat.Send("Hi").ReplyID)
	apptest.Equal(t, "the reply", []any{reply.Text(), reply.Model, reply.Usage.Cost}, []any{"You said: Hi", "ours/vendor/small", 0.003})

	admin.Must(http.MethodDelete, path, nil, nil)
	again := ben.Do(http.MethodPost, chat.Path+"/messages/"+reply.ID+"/regenerate", apiclient.JSON{})
	apptest.Equal(t, "regenerating once the provider is gone", again.Code(), "no_model")
	apptest.Equal(t, "the conversation", chat.Texts(), []string{"Hi", "You said: Hi"})
}

func TestAUsersProviderCannotReachThePrivateNetwork(t *testing.T) {
	t.Parallel()
	inside := httptest.NewTLSServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the private address was called") }))
	defer inside.Close()
	ben := apptest.Start(t).User("ben")
	for _, path := range []string{"/providers", "/providers/test"} {
		apptest.Equal(t, path, ben.Do(http.MethodPost, path, apiclient.JSON{"base_url": inside.URL}).Code(), "address_not_public")
	}
}
