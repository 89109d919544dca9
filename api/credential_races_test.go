package api_test

import (
	"net/http"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/database"
)

func TestARequestUnderWayDoesNotOutliveItsCredential(t *testing.T) {
	t.Parallel()
	const newPassword, disable = `UPDATE users SET password_hash = 'another'`, `UPDATE users SET disabled = true`
	for _, tc := range []struct {
		meanwhile, method, path string
		body                    object
		want                    string
	}{
		{newPassword, http.MethodPost, "/session", credentials("ada@example.com", apptest.Password), "wrong_credentials"},
		{newPassword, http.MethodPut, "/me/password", object{"current_password": apptest.Password, "new_password": "a third password"}, "wrong_password"},
		{disable, http.MethodPost, "/tokens", object{"name": "script"}, "account_disabled"},
		{disable, http.MethodPost, "/consent", object{"decision": "allow"}, "account_disabled"},
	} {
		app := apptest.Start(t, apptest.NoWorker)
		ada, answered := app.SignedIn("ada"), make(chan apiclient.Response, 1)
		if tc.path == "/consent" {
			tc.body["query"] = ada.RegisterClient(nil).Query(nil)
		}
		err := app.DB.InTx(t.Context(), func(tx *database.Tx) error {
			_, err := tx.Exec(t.Context(), tc.meanwhile)
			go func() { answered <- ada.Do(tc.method, tc.path, tc.body) }()
			apptest.Eventually(t, "the request waits for the account", func() bool {
				return len(answered) > 0 || apptest.Value[bool](app,
					`SELECT EXISTS (SELECT FROM pg_stat_activity WHERE datname = current_database() AND wait_event = 'transactionid')`)
			})
			return err
		})
		apptest.Equal(t, "the change", err, nil)
		apptest.Equal(t, tc.path, apptest.Await(t, "the answer", answered).Code(), tc.want)
	}
}
