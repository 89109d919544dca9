package oauthmock

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"errors"
	"html/template"
	"maps"
	"net/http"
	"net/url"
	"slices"

	"golang.org/x/oauth2"
)

const maxRequestBytes = 64 << 10

var consentPage = template.Must(template.New("").Parse(`<!doctype html><html lang="en"><title>Mock authorization server</title>
<meta name="viewport" content="width=device-width"><meta name="color-scheme" content="light dark"><link rel="icon" href="data:,">
<form method="post" style="font: 16px/1.5 system-ui; max-width: 26rem; margin: 20vh auto; padding: 1rem">
<h1>Allow access?</h1><p>This page stands in for another company's sign-in.{{with .}} The app asks for <code>{{.}}</code>.{{end}}</p>
<button name="account" value="someone">Allow</button> <button>Cancel</button></form>`))

type registration struct {
	ClientID        string   `json:"client_id"`
	Redirects       []string `json:"redirect_uris"`
	AuthMethod      string   `json:"token_endpoint_auth_method"`
	ApplicationType string   `json:"application_type"`
}

func (s *Server) describe(w http.ResponseWriter, _ *http.Request) {
	issuer := s.options.Issuer
	metadata := map[string]any{
		"issuer": issuer, "authorization_endpoint": issuer + "/authorize", "token_endpoint": issuer + "/token", "revocation_endpoint": issuer + "/revoke",
		"response_types_supported": []string{"code"}, "code_challenge_methods_supported": []string{"S256"},
		"token_endpoint_auth_methods_supported":          []string{"none", "client_secret_basic"},
		"authorization_response_iss_parameter_supported": true, "client_id_metadata_document_supported": s.options.Documents != nil,
	}
	if s.options.ClientID == "" {
		metadata["registration_endpoint"] = issuer + "/register"
	}
	maps.Copy(metadata, s.options.Metadata)
	answer(w, http.StatusOK, metadata)
}

func (s *Server) register(w http.ResponseWriter, r *http.Request) {
	var asked registration
	err := json.NewDecoder(http.MaxBytesReader(w, r.Body, maxRequestBytes)).Decode(&asked)
	if err != nil || s.options.ClientID != "" || len(asked.Redirects) == 0 || asked.AuthMethod != "none" || asked.ApplicationType == "" {
		refuse(w, "invalid_client_metadata")
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	asked.ClientID = rand.Text()
	s.clients[asked.ClientID] = client{redirects: asked.Redirects}
	s.counts.Registrations++
	answer(w, http.StatusCreated, asked)
}

func (s *Server) authorize(w http.ResponseWriter, r *http.Request) {
	if r.Method == http.MethodGet {
		_ = consentPage.Execute(w, r.URL.Query().Get("scope")) // It fails only if the client has left.
		return
	}
	r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
	callback, err := s.Decide(r.URL.String(), r.PostFormValue("account"))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadRequest)
		return
	}
	http.Redirect(w, r, callback, http.StatusSeeOther) //nolint:gosec // Decide has matched it.
}

// Decide is a user at the consent page, who allows as an account or with "" cancels. It returns where the browser is sent.
func (s *Server) Decide(page, account string) (string, error) {
	address, err := url.Parse(page)
	if err != nil {
		return "", err
	}
	request := address.Query()
	id, redirect := request.Get("client_id"), request.Get("redirect_uri")
	var document registration
	if s.options.Documents != nil {
		_ = json.Unmarshal(s.options.Documents(id), &document) // Then it names no client.
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if document.ClientID == id && id != "" {
		s.clients[id] = client{redirects: document.Redirects}
	}
	switch known, found := s.clients[id]; {
	case !found || id != s.options.ClientID && !slices.Contains(known.redirects, redirect):
		return "", errors.New("unknown client or redirect")
	case request.Get("response_type") != "code" || request.Get("code_challenge_method") != "S256" || request.Get("resource") != s.options.Resource:
		return "", errors.New("a code, PKCE and the resource are required")
	}
	reply := url.Values{"state": {request.Get("state")}, "iss": {s.options.Issuer}}
	if account == "" {
		reply.Set("error", "access_denied")
	} else {
		reply.Set("code", "code-"+rand.Text())
		s.codes[reply.Get("code")] = &grant{account: account, request: request}
	}
	return redirect + "?" + reply.Encode(), nil
}

// authenticate returns the id of the client that sent a form, or "". The caller holds the lock.
func (s *Server) authenticate(w http.ResponseWriter, r *http.Request) string {
	r.Body = http.MaxBytesReader(w, r.Body, maxRequestBytes)
	id, secret, _ := r.BasicAuth()
	id, _ = url.QueryUnescape(id) // What is malformed matches no client.
	secret, _ = url.QueryUnescape(secret)
	id = cmp.Or(id, r.PostFormValue("client_id"))
	if known, found := s.clients[id]; !found || known.secret != secret {
		answer(w, http.StatusUnauthorized, map[string]string{"error": "invalid_client"})
		return ""
	}
	return id
}

func (s *Server) token(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	id := s.authenticate(w, r)
	if id == "" {
		return
	}
	var granted *grant
	switch form := r.PostFormValue; form("grant_type") {
	case "authorization_code":
		granted, s.codes[form("code")] = s.codes[form("code")], nil
		if granted != nil && (granted.request.Get("redirect_uri") != form("redirect_uri") ||
			granted.request.Get("code_challenge") != oauth2.S256ChallengeFromVerifier(form("code_verifier"))) {
			granted = nil
		}
	case "refresh_token":
		s.counts.Refreshes++
		token := form("refresh_token")
		if stolen := s.spent[token]; stolen != nil {
			stolen.ended = true
		} else if granted = s.refreshTokens[token]; granted != nil {
			s.spent[token] = granted
		}
	}
	switch {
	case granted == nil || granted.ended || granted.request.Get("client_id") != id:
		refuse(w, "invalid_grant")
	case r.PostFormValue("resource") != s.options.Resource:
		refuse(w, "invalid_target")
	default:
		access, refresh := "access-"+rand.Text(), "refresh-"+rand.Text()
		s.accessTokens[access], s.refreshTokens[refresh] = granted, granted
		answer(w, http.StatusOK, map[string]any{"access_token": access, "refresh_token": refresh, "token_type": "Bearer", "expires_in": 3600})
	}
}

func (s *Server) revoke(w http.ResponseWriter, r *http.Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.authenticate(w, r) == "" {
		return
	}
	if granted := s.refreshTokens[r.PostFormValue("token")]; granted != nil {
		granted.ended = true
		s.counts.Revocations++
	}
}

func refuse(w http.ResponseWriter, code string) {
	answer(w, http.StatusBadRequest, map[string]string{"error": code})
}
