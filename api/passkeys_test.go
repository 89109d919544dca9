package api_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-webauthn/webauthn/protocol"
	"github.com/go-webauthn/webauthn/protocol/webauthncbor"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/testidp"
)

var encode = base64.RawURLEncoding.EncodeToString

// securityKey is an authenticator with one credential, and the browser around it.
type securityKey struct {
	origin, userHandle string
	id                 []byte
	key                ed25519.PrivateKey
	flags              protocol.AuthenticatorFlags
	counter            uint32
}

func newSecurityKey(app *apptest.App) *securityKey {
	_, key, _ := ed25519.GenerateKey(nil)
	return &securityKey{
		origin: strings.Replace(app.URL, "127.0.0.1", "localhost", 1), id: []byte(rand.Text()), key: key,
		flags: protocol.FlagUserPresent | protocol.FlagUserVerified,
	}
}

// begin fetches a challenge, and returns the client data and the start of the authenticator data.
func (k *securityKey) begin(c *apiclient.Client, path, ceremony string, flags protocol.AuthenticatorFlags) (clientData, authData []byte) {
	var challenge struct {
		Options struct {
			Challenge string
			User      struct{ ID string }
		}
	}
	c.Must(http.MethodPost, path, nil, &challenge)
	if challenge.Options.User.ID != "" {
		k.userHandle = challenge.Options.User.ID
	}
	k.counter++
	party := sha256.Sum256([]byte("localhost"))
	clientData, _ = json.Marshal(object{"type": ceremony, "challenge": challenge.Options.Challenge, "origin": k.origin})
	return clientData, binary.BigEndian.AppendUint32(append(party[:], byte(k.flags|flags)), k.counter)
}

func (k *securityKey) credential(response object) object {
	return object{"id": encode(k.id), "rawId": encode(k.id), "type": "public-key", "response": response}
}

func (k *securityKey) create(user *apiclient.Client) object {
	clientData, authData := k.begin(user, "/me/passkeys/challenge", "webauthn.create", protocol.FlagAttestedCredentialData)
	publicKey, _ := webauthncbor.Marshal(map[int]any{1: 1, 3: -8, -1: 6, -2: []byte(k.key.Public().(ed25519.PublicKey))})
	authData = slices.Concat(authData, make([]byte, 16), []byte{0, byte(len(k.id))}, k.id, publicKey) //nolint:gosec // The id is short.
	attestation, _ := webauthncbor.Marshal(object{"fmt": "none", "attStmt": object{}, "authData": authData})
	return object{"name": "Key", "credential": k.credential(object{"clientDataJSON": encode(clientData), "attestationObject": encode(attestation)})}
}

func (k *securityKey) add(user *apiclient.Client) (path string) {
	var added struct{ ID string }
	user.Must(http.MethodPost, "/me/passkeys", k.create(user), &added)
	return "/me/passkeys/" + added.ID
}

func (k *securityKey) sign(browser *apiclient.Client) object {
	clientData, authData := k.begin(browser, "/session/passkey/challenge", "webauthn.get", 0)
	hash := sha256.Sum256(clientData)
	return object{"credential": k.credential(object{
		"clientDataJSON": encode(clientData), "authenticatorData": encode(authData), "userHandle": k.userHandle,
		"signature": encode(ed25519.Sign(k.key, slices.Concat(authData, hash[:]))),
	})}
}

func TestAPasskeySignsInOnlyWithAFreshVerifiedAnswerForThisSite(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.NoWorker)
	ada, ben, key, bensKey := app.SignedIn("ada"), app.SignedIn("ben"), newSecurityKey(app), newSecurityKey(app)
	enrol(t, ada)
	path := key.add(ada)
	bensKey.add(ben)
	ada.Refused(409, "passkey_exists", http.MethodPost, "/me/passkeys", key.create(ada))
	ben.Refused(403, "passkey_refused", http.MethodPost, "/me/passkeys", newSecurityKey(app).create(ada))
	app.User("script").Refused(403, "session_required", http.MethodPost, "/me/passkeys/challenge", nil)

	browser := app.Visitor()
	browser.Must(http.MethodPost, "/session/passkey", key.sign(browser), nil)
	apptest.Equal(t, "signed in, with no code", apiclient.Get[object](browser, "/me")["email"], "ada@example.com")
	var renamed object
	ada.Must(http.MethodPatch, path, object{"name": " Work\nlaptop"}, &renamed)
	apptest.Equal(t, "passkey", []any{renamed["name"], renamed["last_used_at"] != nil}, []any{"Work laptop", true})

	for name, spoil := range map[string]func(*securityKey){
		"another origin":      func(k *securityKey) { k.origin = "http://localhost:1" },
		"no verification":     func(k *securityKey) { k.flags = protocol.FlagUserPresent },
		"another key":         func(k *securityKey) { k.key = bensKey.key },
		"another user handle": func(k *securityKey) { k.userHandle = bensKey.userHandle },
		"an old counter":      func(k *securityKey) { k.counter-- },
	} {
		spoiled := *key
		spoil(&spoiled)
		apptest.Equal(t, name, browser.Do(http.MethodPost, "/session/passkey", spoiled.sign(browser)).Code(), "passkey_refused")
	}

	t.Log("a synced passkey counts nothing, so only the challenge stops a replay")
	app.Exec(`UPDATE passkeys SET credential = credential::jsonb #- '{authenticator,signCount}'`)
	key.counter = 1<<32 - 1
	answer := key.sign(browser)
	browser.Must(http.MethodPost, "/session/passkey", answer, nil)
	browser.Refused(403, "passkey_refused", http.MethodPost, "/session/passkey", answer)
	answer = key.sign(browser)
	app.Exec(`UPDATE passkey_challenges SET expires_at = now()`)
	browser.Refused(403, "passkey_refused", http.MethodPost, "/session/passkey", answer)

	app.Exec(`UPDATE users SET disabled = true WHERE email = 'ben@example.com'`)
	browser.Refused(403, "account_disabled", http.MethodPost, "/session/passkey", bensKey.sign(browser))
	ada.Must(http.MethodDelete, path, nil, nil)
	browser.Refused(403, "passkey_unknown", http.MethodPost, "/session/passkey", key.sign(browser))
}

func TestTheLastWayInStaysAlsoUnderARace(t *testing.T) {
	t.Parallel()
	site := startWithProviders(t)
	replica, account := site.Replica(), testidp.Account{ID: 7, Login: "grace", Email: "grace@example.com", Verified: true}
	grace := site.Visitor()
	site.social(grace, "github", account)
	grace.Refused(409, "last_way_in", http.MethodDelete, identityPath(grace), nil)

	for range 5 {
		removals := map[string]*apiclient.Client{identityPath(grace): grace, newSecurityKey(site.App).add(grace): grace.At(replica.URL)}
		var racing sync.WaitGroup
		for path, client := range removals {
			racing.Go(func() { client.Do(http.MethodDelete, path, nil) })
		}
		racing.Wait()
		apptest.Equal(t, "ways left", apptest.Value[int](site.App, `SELECT (SELECT count(*) FROM passkeys) + (SELECT count(*) FROM identities)`), 1)
		site.social(grace, "github", account)
		site.Exec(`DELETE FROM passkeys`)
	}

	t.Log("a passkey of an earlier host name, and a password while passwords are off, do not count")
	newSecurityKey(site.App).add(grace)
	site.Exec(`UPDATE passkeys SET relying_party = 'old.example.com'`)
	site.Exec(`UPDATE users SET password_hash = 'set'`)
	withoutPasswords := site.Replica(func(s *apptest.Settings) { s.Auth.Passwords = false })
	grace.At(withoutPasswords.URL).Refused(409, "last_way_in", http.MethodDelete, identityPath(grace), nil)
	grace.Must(http.MethodDelete, identityPath(grace), nil, nil)
}
