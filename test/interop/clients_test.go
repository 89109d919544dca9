//go:build interop

package interop

import (
	"encoding/json"
	"net/http"
	"slices"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/mcpmock"
	"planchat/test/harness"
)

func TestTheTypeScriptClientGoesFromA401ToAWrite(t *testing.T) {
	t.Parallel()
	for sdk, revision := range map[string]string{"1": "2025-11-25", "2": "2025-11-25", "2 stateless": "2026-07-28"} {
		t.Run("SDK "+sdk, func(t *testing.T) {
			t.Parallel()
			// Behind nginx, which would hold back the dialog of an older revision if it were not told otherwise.
			notes, address := mcpmock.Start(t, mcpmock.Options{}), harness.FreeAddress(t)
			app := apptest.Start(t, apptest.Service("notes", notes.URL), func(s *apptest.Settings) { s.Auth.ExternalURL = "http://" + address })
			startNginx(t, address, app.URL)
			ada := app.User("ada")

			client := harness.Start(t, "node", "client.mjs", "--site", "http://"+address, "--user", ada.Header.Get("Authorization"), "--sdk", sdk)
			var seen struct {
				Revision                       string
				Steps, Tools, Dialogs, Results []string
			}
			if code := client.Wait(); code != 0 || json.Unmarshal([]byte(client.Stdout()), &seen) != nil {
				t.Fatalf("the client ended with %d: %s%s", code, client.Stdout(), client.Stderr())
			}
			apptest.Equal(t, "the way in", seen.Steps, []string{"401", "register", "consent", "authorization_code", "401", "refresh_token"})
			apptest.Equal(t, "the revision", seen.Revision, revision)
			apptest.Equal(t, "it has the chat's tools too", slices.Contains(seen.Tools, "assistant_ask"), true)
			apptest.Equal(t, "the dialogs", seen.Dialogs, slices.Repeat([]string{"Allow add_note in notes? It changes something."}, 2))
			apptest.Equal(t, "the results", seen.Results, []string{"echo: hello", "added: accepted", "error"})
			apptest.Equal(t, "writes that arrived", len(notes.Calls("add_note")), 1)

			var connected apiclient.List[struct{ Name string }]
			ada.Must(http.MethodGet, "/mcp-clients", nil, &connected)
			apptest.Equal(t, "connected clients", connected.Items, []struct{ Name string }{{"TypeScript client"}})
		})
	}
}
