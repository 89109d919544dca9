package api_test

import (
	"net/http"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
)

// waysIn are the ids of a user's session, passkey and identity.
type waysIn struct{ session, passkey, identity string }

// storeWaysIn gives a user who has only a token one of each, for others to try to reach.
func storeWaysIn(app *apptest.App, user *apiclient.Client) waysIn {
	id := apiclient.Get[object](user, "/me")["id"]
	return waysIn{
		apptest.Value[string](app, `INSERT INTO sessions (id, user_id, secret_hash, address, user_agent, expires_at)
			VALUES (gen_random_uuid(), $1, '', '', $2, 'infinity') RETURNING id`, id, private),
		apptest.Value[string](app, `INSERT INTO passkeys (id, user_id, name, relying_party, credential_id, credential)
			VALUES (gen_random_uuid(), $1, $2, 'localhost', '', '{}') RETURNING id`, id, private),
		apptest.Value[string](app, `INSERT INTO identities (id, user_id, issuer, subject, handle)
			VALUES (gen_random_uuid(), $1, 'https://github.com', '1', $2) RETURNING id`, id, private),
	}
}

func TestARevokedSessionLosesItsStreamOnAnyReplica(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.NoWorker)
	replica, ada, ben := app.Replica(), app.SignedIn("ada"), app.SignedIn("ben")
	device := func(name string) (*apiclient.Client, *apiclient.Stream) {
		browser := app.Visitor().At(replica.URL).With("User-Agent", name)
		browser.Must(http.MethodPost, "/session", credentials("ada@example.com", apptest.Password), nil)
		return browser, browser.Events()
	}
	tablet, tabletEvents := device("Tablet")
	phone, phoneEvents := device("Phone")
	ownEvents := ada.Events()

	listed := apiclient.Get[apiclient.List[object]](ada, "/me/sessions").Items
	apptest.Equal(t, "sessions", len(listed), 3)
	apptest.Equal(t, "the newest", []any{listed[0]["user_agent"], listed[0]["address"], listed[0]["current"]}, []any{"Phone", "127.0.0.1", false})
	apptest.Equal(t, "the oldest is current", listed[2]["current"], true)

	ada.Must(http.MethodDelete, "/me/sessions/"+listed[0]["id"].(string), nil, nil)
	phoneEvents.WaitClosed()
	phone.Refused(401, "unauthenticated", http.MethodGet, "/me", nil)
	tablet.Must(http.MethodGet, "/me", nil, nil)

	ada.Must(http.MethodDelete, "/me/sessions", nil, nil)
	tabletEvents.WaitClosed()
	tablet.Refused(401, "unauthenticated", http.MethodGet, "/me", nil)
	ben.Must(http.MethodGet, "/me", nil, nil)
	chat := ada.NewChat()
	ownEvents.Wait("the caller's own stream goes on", func(e apiclient.Event) bool { return e.Conversation.ID == chat.ID })
}
