package config

import (
	"slices"
	"strings"
	"time"
)

// ownParameters are those of an authorization request that its safety rests on.
var ownParameters = []string{
	"client_id", "redirect_uri", "response_type", "response_mode", "scope", "state", "nonce", "code_challenge", "code_challenge_method",
}

func defaultAuth() Auth {
	return Auth{
		SessionLifetime: Duration{30 * 24 * time.Hour}, Passwords: true,
		ProviderName: "SSO", ClientAuth: "basic", Scopes: []string{"openid", "profile", "email", "offline_access"},
		GroupsClaim: "groups", RecheckInterval: Duration{time.Hour}, SignOutAtProvider: true,
	}
}

func (r *report) checkSignIn(auth *Auth, secrets *Secrets) {
	for _, value := range []*string{
		&auth.Issuer, &auth.ClientID, &auth.GitHubClientID, &auth.DiscordClientID,
		&secrets.OIDCClientSecret, &secrets.GitHubClientSecret, &secrets.DiscordClientSecret,
	} {
		*value = strings.TrimSpace(*value)
	}
	r.together("auth.issuer", auth.Issuer, "auth.client_id", auth.ClientID)
	r.together("auth.admin_role", auth.AdminRole, "auth.roles_claim", auth.RolesClaim)
	r.together("auth.github_client_id", auth.GitHubClientID, "secrets.github_client_secret", secrets.GitHubClientSecret)
	r.together("auth.discord_client_id", auth.DiscordClientID, "secrets.discord_client_secret", secrets.DiscordClientSecret)
	if !auth.Passwords && auth.Issuer+auth.GitHubClientID+auth.DiscordClientID == "" {
		r.fail("auth.passwords", "can be false only with auth.issuer, auth.github_client_id or auth.discord_client_id: nobody could sign in")
	}
	if auth.Issuer != "" {
		r.checkOpenID(auth)
	}
}

func (r *report) checkOpenID(auth *Auth) {
	// A copy is trimmed, since a trailing slash is part of an issuer's name.
	if issuer := r.httpURL("auth.issuer", new(auth.Issuer)); issuer != nil && issuer.Scheme == "http" && !isLoopback(issuer.Hostname()) {
		r.fail("auth.issuer", "must start with https://, unless it is on this machine")
	}
	r.required("auth.provider_name", auth.ProviderName)
	r.oneOf("auth.client_auth", auth.ClientAuth, "basic", "post")
	r.atLeast("auth.recheck_interval", auth.RecheckInterval, time.Minute)
	if !slices.Contains(auth.Scopes, "openid") {
		r.fail("auth.scopes", `must include "openid"`)
	}
	for _, name := range ownParameters {
		if _, set := auth.AuthorizeParameters[name]; set {
			r.fail("auth.authorize_parameters."+name, "is set by planchat itself")
		}
	}
}

// together refuses one of two keys without the other.
func (r *report) together(key, value, otherKey, otherValue string) {
	if value != "" && otherValue == "" {
		r.fail(key, "needs %s", otherKey)
	} else if value == "" && otherValue != "" {
		r.fail(otherKey, "needs %s", key)
	}
}
