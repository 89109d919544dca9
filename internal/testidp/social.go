package testidp

import (
	"crypto/rand"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync"

	"golang.org/x/oauth2"
)

// Account is a user of GitHub or Discord.
type Account struct {
	ID           int64
	Login, Email string
	Verified     bool
}

// consent is what a code, and then its token, stands for.
type consent struct {
	Account
	host  string
	query url.Values
}

func (c consent) hasScope(scope string) bool {
	return slices.Contains(strings.Fields(c.query.Get("scope")), scope)
}

// Social answers in memory at the addresses of GitHub and Discord, for [ClientID] and [ClientSecret].
// As a transport it also reaches 127.0.0.1, and nothing else. The zero value is ready.
type Social struct{ codes, tokens sync.Map }

// Authorize plays a user who agrees on the provider's page, and returns where the browser is sent next.
func (s *Social) Authorize(page string, account Account) (string, error) {
	address, rawQuery, _ := strings.Cut(page, "?")
	query, err := url.ParseQuery(rawQuery)
	host, known := map[string]string{
		"https://github.com/login/oauth/authorize": "github.com", "https://discord.com/oauth2/authorize": "discord.com",
	}[address]
	if err != nil || !known || query.Get("client_id") != ClientID || query.Get("response_type") != "code" ||
		query.Get("code_challenge_method") != "S256" || !strings.HasPrefix(query.Get("redirect_uri"), "http://127.0.0.1:") {
		return "", fmt.Errorf("the provider would refuse %s", page)
	}
	code := rand.Text()
	s.codes.Store(code, consent{account, host, query})
	return query.Get("redirect_uri") + "?" + url.Values{"code": {code}, "state": {query.Get("state")}}.Encode(), nil
}

// RoundTrip implements [http.RoundTripper].
func (s *Social) RoundTrip(r *http.Request) (*http.Response, error) {
	if r.URL.Hostname() == "127.0.0.1" {
		return http.DefaultTransport.RoundTrip(r)
	}
	w := httptest.NewRecorder()
	switch route := r.Method + " " + r.URL.Scheme + "://" + r.URL.Host + r.URL.Path; route {
	case "POST https://github.com/login/oauth/access_token":
		s.gitHubToken(w, r)
	case "GET https://api.github.com/user", "GET https://api.github.com/user/emails":
		s.gitHubAPI(w, r)
	case "POST https://discord.com/api/oauth2/token":
		s.discordToken(w, r)
	case "GET https://discord.com/api/v10/users/@me":
		s.discordAPI(w, r)
	default:
		return nil, fmt.Errorf("no stand-in answers %s", route)
	}
	return w.Result(), nil
}

// redeem returns a token, or else which of the client and the code is wrong.
func (s *Social) redeem(r *http.Request) (token, wrong string) {
	form := r.PostFormValue // It reads only a form-encoded body, as Discord does.
	if form("client_id") != ClientID || form("client_secret") != ClientSecret {
		return "", "client"
	}
	stored, _ := s.codes.LoadAndDelete(form("code"))
	given, _ := stored.(consent)
	if given.host != r.URL.Host || form("grant_type") != "authorization_code" || form("redirect_uri") != given.query.Get("redirect_uri") ||
		oauth2.S256ChallengeFromVerifier(form("code_verifier")) != given.query.Get("code_challenge") {
		return "", "code"
	}
	token = rand.Text()
	s.tokens.Store("Bearer "+token, given)
	return token, ""
}

func (s *Social) bearer(r *http.Request, host string) (consent, bool) {
	stored, _ := s.tokens.Load(r.Header.Get("Authorization"))
	given, _ := stored.(consent)
	return given, given.host == host
}

func reply(w http.ResponseWriter, status int, body any) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // It writes plain data to memory.
}

// gitHubToken answers with a form, and with 200 also for an error.
func (s *Social) gitHubToken(w http.ResponseWriter, r *http.Request) {
	token, wrong := s.redeem(r)
	answer := url.Values{"access_token": {token}, "token_type": {"bearer"}}
	if wrong != "" {
		answer = url.Values{"error": {map[string]string{"client": "incorrect_client_credentials", "code": "bad_verification_code"}[wrong]}}
	}
	w.Header().Set("Content-Type", "application/x-www-form-urlencoded; charset=utf-8")
	fmt.Fprint(w, answer.Encode())
}

// gitHubAPI shows a public address that is not the primary one, and lists that first.
func (s *Social) gitHubAPI(w http.ResponseWriter, r *http.Request) {
	user, known := s.bearer(r, "github.com")
	switch {
	case r.UserAgent() == "":
		reply(w, http.StatusForbidden, Claims{"message": "A User-Agent is required"})
	case !known:
		reply(w, http.StatusUnauthorized, Claims{"message": "Bad credentials"})
	case r.URL.Path == "/user":
		reply(w, http.StatusOK, Claims{"id": user.ID, "login": user.Login, "name": nil, "email": "public@example.com"})
	case !user.hasScope("user:email"):
		reply(w, http.StatusNotFound, Claims{"message": "Not Found"})
	default:
		reply(w, http.StatusOK, []Claims{
			{"email": "public@example.com", "primary": false, "verified": true},
			{"email": user.Email, "primary": true, "verified": user.Verified},
		})
	}
}

func (s *Social) discordToken(w http.ResponseWriter, r *http.Request) {
	switch token, wrong := s.redeem(r); wrong {
	case "client":
		reply(w, http.StatusUnauthorized, Claims{"error": "invalid_client"})
	case "code":
		reply(w, http.StatusBadRequest, Claims{"error": "invalid_grant"})
	default:
		reply(w, http.StatusOK, Claims{"access_token": token, "token_type": "Bearer", "expires_in": 604800, "refresh_token": rand.Text()})
	}
}

func (s *Social) discordAPI(w http.ResponseWriter, r *http.Request) {
	user, known := s.bearer(r, "discord.com")
	if !known || !user.hasScope("identify") {
		reply(w, http.StatusUnauthorized, Claims{"message": "401: Unauthorized", "code": 0})
		return
	}
	profile := Claims{"id": strconv.FormatInt(user.ID, 10), "username": user.Login, "global_name": nil}
	if user.hasScope("email") {
		profile["email"], profile["verified"] = user.Email, user.Verified
	}
	reply(w, http.StatusOK, profile)
}
