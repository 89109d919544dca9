//go:build live

// Package live_test goes through the product to a real model, named by PLANCHAT_LIVE_BASE_URL, _MODEL and _API_KEY.
//
// It checks the protocol and not the model's wit, so a tiny model will do.
package live_test

import (
	"net/http"
	"os"
	"strings"
	"testing"
	"time"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
)

type provider struct {
	ID         string
	ModelCount int                       `json:"model_count"`
	SyncError  *struct{ Message string } `json:"sync_error"`
}

// live is an installation whose only provider is the real one, added the way an admin adds it.
type live struct {
	*apptest.App
	admin    *apiclient.Client
	events   *apiclient.Stream
	provider provider
	modelID  string
}

func start(t *testing.T) live {
	baseURL, modelID := os.Getenv("PLANCHAT_LIVE_BASE_URL"), os.Getenv("PLANCHAT_LIVE_MODEL")
	if baseURL == "" || modelID == "" {
		t.Fatal("set PLANCHAT_LIVE_BASE_URL and PLANCHAT_LIVE_MODEL, and PLANCHAT_LIVE_API_KEY if the provider needs one")
	}
	l := live{modelID: modelID, App: apptest.Start(t, func(s *apptest.Settings) {
		s.Providers, s.Chat.DefaultModel, s.Options.Providers.RetryDelay = nil, "live/"+modelID, 0
	})}
	l.admin = l.Admin("ada")
	l.events = l.admin.Events()
	settings := apiclient.JSON{"name": "live", "base_url": baseURL, "api_key": os.Getenv("PLANCHAT_LIVE_API_KEY"), "shared": true}
	l.admin.Must(http.MethodPost, "/providers", settings, &l.provider)
	if l.provider.SyncError != nil {
		t.Fatalf("list the models: %s", l.provider.SyncError.Message)
	}
	// Not every provider lists what can be called.
	if added := l.admin.Do(http.MethodPost, "/providers/"+l.provider.ID+"/models", apiclient.JSON{"model_id": modelID}); added.Status != http.StatusCreated {
		apptest.Equal(t, "why the model was not added", added.Code(), "model_exists")
	}
	return l
}

// finish waits for a reply. The stream itself checks that the deltas add up to what is stored.
func (l live) finish(t *testing.T, replyID string) apiclient.Message {
	t.Helper()
	reply := l.events.WaitFinished(replyID)
	t.Logf("%s with %d tokens in and %d out: %.300q", reply.Status, reply.Usage.InputTokens, reply.Usage.OutputTokens, reply.Text())
	if reply.Status != "done" || strings.TrimSpace(reply.Text()) == "" || reply.Usage.InputTokens == 0 || reply.Usage.OutputTokens == 0 {
		t.Fatalf("reply = %+v", reply)
	}
	return reply
}

func (l live) firstDelta(replyID string) {
	l.events.Wait("the first delta", func(e apiclient.Event) bool { return e.Name == "message.delta" && e.MessageID == replyID })
}

func TestTheConnectionTestPasses(t *testing.T) {
	l := start(t)
	l.admin.Must(http.MethodPost, "/providers/test", apiclient.JSON{"provider_id": l.provider.ID, "model_id": l.modelID}, nil)
	t.Logf("the provider lists %d models, and the picker offers %.400s", l.provider.ModelCount, l.admin.Do(http.MethodGet, "/models", nil).Body)
}

func TestAConversationIsStreamedStoredAndRemembered(t *testing.T) {
	l := start(t)
	chat, began := l.admin.NewChat(), time.Now()
	sent := chat.Send("What is the capital of France? Answer in one sentence.")
	l.firstDelta(sent.ReplyID)
	t.Logf("first token after %s", time.Since(began).Round(time.Millisecond))
	first := l.finish(t, sent.ReplyID)
	second := l.finish(t, chat.Send("And of Italy?").ReplyID)
	if second.Usage.InputTokens <= first.Usage.InputTokens {
		t.Error("the second call had no more input than the first, so it lacked the history")
	}
	if texts := chat.Texts(); len(texts) != 4 || texts[1] != first.Text() || texts[3] != second.Text() {
		t.Errorf("stored: %q", texts)
	}
}

func TestAStoppedAnswerIsKeptAndTheConversationGoesOn(t *testing.T) {
	l := start(t)
	chat := l.admin.NewChat()
	sent := chat.Send("Write a story of a thousand words about a lighthouse keeper.")
	l.firstDelta(sent.ReplyID)
	chat.Stop()
	if stopped := l.events.WaitFinished(sent.ReplyID); stopped.Status != "stopped" || len(stopped.Parts) == 0 {
		t.Errorf("stopped reply = %+v", stopped)
	}
	l.finish(t, chat.Send("Never mind. Say hello in one word.").ReplyID)
}
