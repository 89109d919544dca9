package api

import (
	"cmp"
	"context"
	"crypto/rand"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"

	"planchat/internal/account"
	"planchat/internal/paging"
	"planchat/internal/risk"
	"planchat/internal/sso"
)

// The pages of the UI that a browser comes back to.
const (
	signInPage         = "/auth/login"
	codePage           = "/auth/code"
	linkedAccountsPage = "/profile/accounts"
)

// IdentityRequest names the provider to link an account of.
type IdentityRequest struct {
	Provider string `json:"provider" enum:"oidc,github,discord"`
}

// ProviderPage is where to send the browser.
type ProviderPage struct {
	URL string `json:"url"`
}

type linkRequest struct {
	Cookies string `header:"Cookie" hidden:"true"`
	Body    IdentityRequest
}

type linkAnswer struct {
	Cookie http.Cookie `header:"Set-Cookie"`
	Body   ProviderPage
}

// mountSingleSignOn adds the two routes that a browser navigates through. They answer only with redirects.
func (s *Server) mountSingleSignOn(router chi.Router) {
	router.With(noStore).Get(signInPage+"/{provider}", s.leaveForProvider)
	router.With(noStore).Get(sso.CallbackPath+"{provider}", s.returnFromProvider)
}

// browserCookie binds visits to a browser. One that is there is kept, so that two tabs can sign in at once.
func (s *Server) browserCookie(header http.Header) http.Cookie {
	cookie := http.Cookie{ //nolint:gosec // Secure is set wherever the site is served over https.
		Name: "planchat_browser", Path: "/", MaxAge: int(sso.VisitLifetime.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
	}
	if strings.HasPrefix(s.Config.Auth.ExternalURL, "https:") {
		cookie.Name, cookie.Secure = "__Host-"+cookie.Name, true // A sibling domain can't plant one of that name.
	}
	if sent, err := (&http.Request{Header: header}).Cookie(cookie.Name); err == nil {
		cookie.Value = sent.Value
	}
	cookie.Value = cmp.Or(cookie.Value, rand.Text())
	return cookie
}

func browserOf(r *http.Request, cookie http.Cookie) sso.Browser {
	return sso.Browser{
		Client: account.Client{Address: middleware.GetClientIPAddr(r.Context()), UserAgent: r.UserAgent()},
		Secret: cookie.Value, Language: r.Header.Get("Accept-Language"),
	}
}

func (s *Server) leaveForProvider(w http.ResponseWriter, r *http.Request) {
	cookie, visit := s.browserCookie(r.Header), sso.Visit{Next: r.URL.Query().Get("next")}
	page, err := s.SSO.Begin(r.Context(), chi.URLParam(r, "provider"), browserOf(r, cookie), visit)
	if err != nil {
		showFailure(w, r, visit, err)
		return
	}
	http.SetCookie(w, &cookie)
	redirect(w, page)
}

func (s *Server) returnFromProvider(w http.ResponseWriter, r *http.Request) {
	browser := browserOf(r, s.browserCookie(r.Header))
	if caller, err := s.authenticate(r); err == nil {
		browser.UserID = caller.ID
	}
	visit, session, err := s.SSO.Finish(r.Context(), chi.URLParam(r, "provider"), browser, r.URL.Query())
	if err != nil {
		showFailure(w, r, visit, err)
		return
	}
	if visit.LinkTo == nil {
		http.SetCookie(w, new(s.cookie(session)))
	}
	if session.AwaitsCode {
		visit.Next = codePage + "?next=" + url.QueryEscape(visit.Next)
	}
	redirect(w, visit.Next)
}

// showFailure passes only a code to the page, which has its own words for it.
func showFailure(w http.ResponseWriter, r *http.Request, visit sso.Visit, err error) {
	page, query := linkedAccountsPage, url.Values{"error": {asProblem(r.Context(), "single sign-on", err).Code}}
	if visit.LinkTo == nil {
		page = signInPage
		if next := sso.LocalPath(visit.Next); next != "/" {
			query.Set("next", next)
		}
	}
	redirect(w, page+"?"+query.Encode())
}

// redirect sends the location as it is. [http.Redirect] would tidy a path after it has been checked.
func redirect(w http.ResponseWriter, location string) {
	w.Header().Set("Location", location)
	w.WriteHeader(http.StatusFound)
}

func (s *Server) registerIdentities() {
	register(s, operation{
		ID: "identity_list", Method: get, Path: "/me/identities", Summary: "List your linked accounts",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, _ *nothing) (*body[paging.List[sso.Identity]], error) {
		return answer(s.SSO.Identities(ctx, caller.ID))
	})

	register(s, operation{
		ID: "identity_link", Method: post, Path: "/me/identities", Summary: "Begin linking an account",
		Description: "The same browser must open the answer's URL, and still be signed in when it comes back.",
		Access:      signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *linkRequest) (*linkAnswer, error) {
		if err := needSession(caller); err != nil {
			return nil, err
		}
		cookie := s.browserCookie(http.Header{"Cookie": {in.Cookies}})
		browser := sso.Browser{Client: account.Client{Address: middleware.GetClientIPAddr(ctx)}, Secret: cookie.Value}
		page, err := s.SSO.Begin(ctx, in.Body.Provider, browser, sso.Visit{LinkTo: &caller.ID, Next: linkedAccountsPage})
		return &linkAnswer{cookie, ProviderPage{page}}, err
	})

	register(s, operation{
		ID: "identity_unlink", Method: remove, Path: "/me/identities/{id}", Summary: "Unlink an account",
		Description: "Your last way to sign in can't be removed.",
		Access:      signedIn, Risk: risk.Destructive,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*nothing, error) {
		return nil, s.SSO.Unlink(ctx, caller.ID, in.ID)
	})
}
