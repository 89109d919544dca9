package sso

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"

	"golang.org/x/oauth2"

	"planchat/internal/config"
)

const (
	gitHubIssuer  = "https://github.com"
	discordIssuer = "https://discord.com"
)

// social is a provider that speaks plain OAuth 2, and has an API that says who the user is. Its tokens are not kept.
type social struct {
	oauth2.Config
	client *http.Client
	whoIs  func(get func(url string, into any) error) (person, error)
}

func gitHub(cfg config.Config, client *http.Client) provider {
	return provider{"github", "GitHub", gitHubIssuer, &social{client: client, whoIs: whoIsAtGitHub, Config: oauth2.Config{
		ClientID: cfg.Auth.GitHubClientID, ClientSecret: cfg.Secrets.GitHubClientSecret,
		RedirectURL: cfg.Auth.ExternalURL + CallbackPath + "github", Scopes: []string{"user:email"},
		Endpoint: oauth2.Endpoint{
			AuthURL: gitHubIssuer + "/login/oauth/authorize", TokenURL: gitHubIssuer + "/login/oauth/access_token", AuthStyle: oauth2.AuthStyleInParams,
		},
	}}}
}

// whoIsAtGitHub takes the primary address from the list, since only the list says whether it is verified.
func whoIsAtGitHub(get func(string, any) error) (person, error) {
	var user struct {
		ID          json.Number
		Login, Name string
	}
	type address struct {
		Email             string
		Primary, Verified bool
	}
	var addresses []address
	if err := get("https://api.github.com/user", &user); err != nil {
		return person{}, err
	}
	if err := get("https://api.github.com/user/emails?per_page=100", &addresses); err != nil {
		return person{}, err
	}
	found := person{subject: user.ID.String(), name: cmp.Or(user.Name, user.Login), handle: user.Login}
	if i := slices.IndexFunc(addresses, func(a address) bool { return a.Primary }); i >= 0 {
		found.email, found.emailVerified = addresses[i].Email, addresses[i].Verified
	}
	return found, nil
}

func discord(cfg config.Config, client *http.Client) provider {
	return provider{"discord", "Discord", discordIssuer, &social{client: client, whoIs: whoIsAtDiscord, Config: oauth2.Config{
		ClientID: cfg.Auth.DiscordClientID, ClientSecret: cfg.Secrets.DiscordClientSecret,
		RedirectURL: cfg.Auth.ExternalURL + CallbackPath + "discord", Scopes: []string{"identify", "email"},
		Endpoint: oauth2.Endpoint{
			AuthURL: discordIssuer + "/oauth2/authorize", TokenURL: discordIssuer + "/api/oauth2/token", AuthStyle: oauth2.AuthStyleInParams,
		},
	}}}
}

func whoIsAtDiscord(get func(string, any) error) (person, error) {
	var user struct {
		ID, Username, Email string
		GlobalName          string `json:"global_name"`
		Verified            bool
	}
	err := get(discordIssuer+"/api/v10/users/@me", &user)
	return person{
		subject: user.ID, name: cmp.Or(user.GlobalName, user.Username), handle: user.Username, email: user.Email, emailVerified: user.Verified,
	}, err
}

func (p *social) authorizeURL(_ context.Context, state string, secrets visitSecrets) (string, error) {
	return p.AuthCodeURL(state, oauth2.S256ChallengeOption(secrets.verifier)), nil
}

func (p *social) identify(ctx context.Context, code string, secrets visitSecrets) (person, error) {
	token, err := p.Exchange(context.WithValue(ctx, oauth2.HTTPClient, p.client), code, oauth2.VerifierOption(secrets.verifier))
	if err != nil {
		return person{}, fmt.Errorf("exchange the code: %w", err)
	}
	return p.whoIs(func(url string, into any) error {
		request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
		if err != nil {
			return err
		}
		token.SetAuthHeader(request)
		response, err := p.client.Do(request)
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("read %s: %s", url, response.Status)
		}
		return json.NewDecoder(response.Body).Decode(into)
	})
}
