package sso

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/zitadel/oidc/v3/pkg/client/rp"
	"github.com/zitadel/oidc/v3/pkg/oidc"
	"golang.org/x/oauth2"

	"planchat/internal/config"
)

const (
	openIDProvider = "oidc"
	// clockSkew is how far the provider's clock may be ahead. A token must also have that long left to live.
	clockSkew = 30 * time.Second
)

// openID is the organisation's own provider.
type openID struct {
	auth         config.Auth
	clientSecret string
	client       *http.Client
	discovered   atomic.Pointer[rp.RelyingParty]
}

// party reads the discovery document on first use, and again after each failure.
func (o *openID) party(ctx context.Context) (rp.RelyingParty, error) {
	if party := o.discovered.Load(); party != nil {
		return *party, nil
	}
	// The style is never guessed: a second try would hide the refusal of a token behind that of the client.
	style := oauth2.AuthStyleInHeader
	if o.auth.ClientAuth == "post" || o.clientSecret == "" {
		style = oauth2.AuthStyleInParams
	}
	party, err := rp.NewRelyingPartyOIDC(ctx, o.auth.Issuer, o.auth.ClientID, o.clientSecret,
		o.auth.ExternalURL+CallbackPath+openIDProvider, o.auth.Scopes,
		rp.WithHTTPClient(o.client), rp.WithAuthStyle(style), rp.WithSigningAlgsFromDiscovery(),
		// The library would hold every token to one nonce. identify checks that of each sign-in.
		rp.WithVerifierOpts(rp.WithNonce(nil), rp.WithIssuedAtOffset(clockSkew)))
	if err != nil {
		return nil, fmt.Errorf("discover %s: %w", o.auth.Issuer, err)
	}
	o.discovered.Store(&party)
	return party, nil
}

func (o *openID) authorizeURL(ctx context.Context, state string, secrets visitSecrets) (string, error) {
	party, err := o.party(ctx)
	if err != nil {
		return "", err
	}
	options := []rp.AuthURLOpt{
		rp.WithCodeChallenge(oidc.NewSHACodeChallenge(secrets.verifier)), rp.AuthURLOpt(rp.WithURLParam("nonce", secrets.nonce)),
	}
	for name, value := range o.auth.AuthorizeParameters {
		options = append(options, rp.AuthURLOpt(rp.WithURLParam(name, value)))
	}
	return rp.AuthURL(state, party, options...), nil
}

func (o *openID) identify(ctx context.Context, code string, secrets visitSecrets) (person, error) {
	party, err := o.party(ctx)
	if err != nil {
		return person{}, err
	}
	tokens, err := rp.CodeExchange[*oidc.IDTokenClaims](ctx, code, party, rp.WithCodeVerifier(secrets.verifier))
	if err != nil {
		return person{}, fmt.Errorf("exchange the code: %w", err)
	}
	if tokens.IDTokenClaims.Nonce != secrets.nonce {
		return person{}, errors.New("the ID token has the nonce of another sign-in")
	}
	found, err := o.describe(ctx, party, tokens.Token, tokens.IDTokenClaims)
	found.tokens, found.idToken = tokens.Token, tokens.IDToken
	return found, err
}

// describe reads the ID token and the userinfo endpoint, since providers differ in which holds what.
func (o *openID) describe(ctx context.Context, party rp.RelyingParty, tokens *oauth2.Token, id *oidc.IDTokenClaims) (person, error) {
	all := claims(maps.Clone(id.Claims))
	if party.UserinfoEndpoint() != "" {
		info, err := rp.Userinfo[*oidc.UserInfo](ctx, tokens.AccessToken, tokens.Type(), id.Subject, party)
		if err != nil {
			return person{}, fmt.Errorf("read the userinfo: %w", err)
		}
		if info.Email != "" && id.Email != "" && info.Email != id.Email {
			all["email_verified"] = false // The ID token spoke of another address.
		}
		maps.Copy(all, info.Claims)
	}
	return person{
		subject: id.Subject, email: all.text("email"), emailVerified: all.flag("email_verified", o.auth.AssumeVerifiedEmails),
		name:     cmp.Or(all.text("name"), strings.TrimSpace(all.text("given_name")+" "+all.text("family_name"))),
		handle:   cmp.Or(all.text("email"), all.text("preferred_username"), id.Subject),
		standing: standing{admin: all.has(o.auth.RolesClaim, o.auth.AdminRole), groups: all.names(o.auth.GroupsClaim)},
	}, nil
}

// refresh leaves the ID token unread, so that a fault in it can't lose a refresh token that has been rotated.
func (o *openID) refresh(ctx context.Context, party rp.RelyingParty, refreshToken string) (*oauth2.Token, error) {
	ctx = context.WithValue(ctx, oauth2.HTTPClient, o.client)
	return party.OAuthConfig().TokenSource(ctx, &oauth2.Token{RefreshToken: refreshToken}).Token()
}

// isRefusal tells a dead refresh token from an outage or a wrong client secret, which must suspend nobody.
func isRefusal(err error) bool {
	answer, ok := errors.AsType[*oauth2.RetrieveError](err)
	if !ok || answer.Response.StatusCode >= http.StatusInternalServerError {
		return false
	}
	// Zitadel calls it an invalid request, and names the cause in the description.
	about := func(prefix string) bool { return strings.HasPrefix(answer.ErrorDescription, prefix) }
	return answer.ErrorCode == "invalid_grant" || answer.ErrorCode == "invalid_request" && (about("Errors.OIDCSession.") || about("Errors.User."))
}

// standingAfter reads the roles and groups that came with a refresh. Without an ID token they may be incomplete, and it returns nil.
func (o *openID) standingAfter(ctx context.Context, party rp.RelyingParty, tokens *oauth2.Token, subject string) (*standing, error) {
	idToken, _ := tokens.Extra("id_token").(string)
	if idToken == "" {
		return nil, nil
	}
	id, err := rp.VerifyTokens[*oidc.IDTokenClaims](ctx, tokens.AccessToken, idToken, party.IDTokenVerifier())
	if err != nil {
		return nil, fmt.Errorf("verify the refreshed ID token: %w", err)
	}
	if id.Subject != subject {
		return nil, errors.New("the refreshed ID token is someone else's")
	}
	found, err := o.describe(ctx, party, tokens, id)
	return &found.standing, err
}

// signOutURL returns "" if the provider has no such page.
func (o *openID) signOutURL(ctx context.Context, idToken string) (string, error) {
	party, err := o.party(ctx)
	if err != nil || party.GetEndSessionEndpoint() == "" {
		return "", err
	}
	page, err := url.Parse(party.GetEndSessionEndpoint())
	if err != nil || page.Scheme != "https" && page.Scheme != "http" {
		return "", fmt.Errorf("%q is no address of a page", party.GetEndSessionEndpoint())
	}
	query := page.Query()
	query.Set("client_id", o.auth.ClientID)
	query.Set("id_token_hint", idToken)
	query.Set("post_logout_redirect_uri", o.auth.ExternalURL+"/auth/login")
	page.RawQuery = query.Encode()
	return page.String(), nil
}
