package api_test

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"planchat/cmd/planchat/app"
	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/mcpmock"
	"planchat/internal/oauthmock"
	"planchat/internal/secret"
)

// plainColumns are binary, and neither sealed nor a hash.
var plainColumns = []string{"knowledge_terms.postings", "passkeys.credential_id"}

// unaccounted returns the binary columns that a rotation of the key would pass over.
func unaccounted(site *apptest.App) []string {
	binary := valuesOf(site, `
		SELECT table_name || '.' || column_name FROM information_schema.columns
		WHERE table_schema = 'public' AND udt_name IN ('bytea', '_bytea') AND column_name NOT LIKE '%\_hash'`)
	return slices.DeleteFunc(binary, func(field string) bool {
		return slices.Contains(plainColumns, field) || slices.ContainsFunc(secret.Columns, func(c secret.Column) bool { return c.Field() == field })
	})
}

func TestNoSealedColumnIsLeftOutOfTheKeysRotation(t *testing.T) {
	t.Parallel()
	site := apptest.Start(t, apptest.NoWorker)
	apptest.Equal(t, "what belongs in secret.Columns, or in plainColumns", unaccounted(site), []string{})
	site.Exec(`ALTER TABLE users ADD diary bytea`)
	apptest.Equal(t, "what the check finds in a careless table", unaccounted(site), []string{"users.diary"})
}

func TestEverySecretWorksWithTheNewKeyAndNoServerStartsWithAnother(t *testing.T) {
	t.Parallel()
	net, login := apptest.NewInternet(t), oauthmock.New(oauthmock.Options{Issuer: issuerURL, Resource: guardedURL})
	login.Mount(net.Host("login.example.com"))
	login.Guard(net.Host("crm.example.com"), mcpmock.New(mcpmock.Options{}))
	net.Host("open.example.com").Handle("/", mcpmock.New(mcpmock.Options{Token: "her-token"}))
	site := startWithProviders(t, withWorker, net.Connect)
	b, ada := &bazaar{App: site.App, t: t, login: login}, site.signedIn("ada")

	keyed, crm := ada.AddConnector("keyed", openURL, "bearer", object{"token": "her-token"}), ada.AddConnector("crm", guardedURL, "oauth")
	b.connect(ada, crm, "ada")
	callback := b.allow(ada.BeginConnecting(crm), "ada")
	site.SignedIn("ben").Must(http.MethodPost, "/me/totp", object{"password": apptest.Password}, nil)
	site.Admin("root").Must(http.MethodPost, "/providers", object{"base_url": site.Settings.Providers[0].BaseURL, "api_key": "test-model-key"}, nil)
	site.Stop()
	for _, c := range secret.Columns {
		apptest.Equal(t, "this test fills "+c.Field(), apptest.Value[bool](site.App, `SELECT count(`+c.Name+`) > 0 FROM `+c.Table), true)
	}

	oldKey, newKey := site.Settings.Secrets.ConnectorEncryptionKey, secret.NewKey()
	rotate := func(fromKey string) (int, error) {
		from, _ := secret.NewBox(fromKey)
		to, _ := secret.NewBox(newKey)
		return secret.Rotate(t.Context(), site.DB, from, to)
	}
	if _, err := rotate(secret.NewKey()); !errors.Is(err, secret.ErrCannotOpen) {
		t.Errorf("from a wrong key: %v", err)
	}
	apptest.Equal(t, "a rotation, and the same again", fmt.Sprint(rotate(oldKey))+"; "+fmt.Sprint(rotate(oldKey)), fmt.Sprint(len(secret.Columns), nil)+"; 0 <nil>")

	for key, want := range map[string]string{oldKey: "is not the key", "": "is not set"} {
		cfg := site.Settings.Config
		cfg.Secrets.ConnectorEncryptionKey = key
		if _, err := app.Start(t.Context(), cfg, site.Settings.Options); err == nil || !strings.Contains(err.Error(), "connector_encryption_key "+want) {
			t.Errorf("a start gave %v, want %q", err, want)
		}
	}
	site.Settings.Secrets.ConnectorEncryptionKey = newKey
	ada = ada.At(site.Replica().URL)
	login.ExpireTokens()
	for _, connector := range []apiclient.Connector{keyed, crm} {
		apptest.Equal(t, connector.Name, ada.Health(connector).Status, "ok")
	}
	apptest.Equal(t, "the flow that was open", ada.Return(callback), "")
	site.recheck()
}
