package authserver

import (
	"net/url"
	"slices"
	"strings"
)

const (
	maxRedirects = 20
	maxURLBytes  = 2000
	// cursorScheme is the one exception to https and loopback: older releases of Cursor have no other.
	cursorScheme = "cursor"
)

// Destination is where a code goes, as a user can judge it.
type Destination struct {
	Host  string `json:"redirect_host" example:"claude.ai"`
	Local bool   `json:"redirect_is_local" doc:"It is a program on the user's own computer, which could be any."`
}

func destinationOf(redirectURI string) Destination {
	address, _ := url.Parse(redirectURI) // It has been checked.
	if address.Scheme == cursorScheme {
		return Destination{cursorScheme + "://" + address.Host, true}
	}
	return Destination{strings.ToLower(address.Hostname()), isLoopback(address)}
}

func isLoopback(address *url.URL) bool {
	return slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, strings.ToLower(address.Hostname()))
}

// parsePlain takes only printable ASCII, in which no host can look like another, and neither a user nor a fragment.
func parsePlain(text string) (*url.URL, bool) {
	odd := func(r rune) bool { return r <= ' ' || r > '~' || r == '#' || r == '\\' }
	address, err := url.Parse(text)
	return address, err == nil && len(text) <= maxURLBytes && !strings.ContainsFunc(text+address.Host, odd) && address.Hostname() != "" && address.User == nil
}

func checkRedirects(uris []string) error {
	if len(uris) == 0 || len(uris) > maxRedirects {
		return invalid("invalid_redirect_uri", "redirect_uris must have 1 to %d addresses.", maxRedirects)
	}
	for i, uri := range uris {
		address, plain := parsePlain(uri)
		if !plain || address.Scheme != "https" && address.Scheme != cursorScheme && (address.Scheme != "http" || !isLoopback(address)) {
			return invalid("invalid_redirect_uri", "Redirect URI %d must be https, or http on localhost, in ASCII and with no user or fragment.", i+1)
		}
	}
	return nil
}

// redirectsTo demands an exact match, except for the port on loopback, which a program gets only when it runs.
func (c client) redirectsTo(uri string) bool {
	withoutPort := func(uri string) string {
		address, plain := parsePlain(uri)
		if !plain || address.Scheme != "http" || !isLoopback(address) {
			return uri
		}
		address.Host = strings.TrimSuffix(address.Host, ":"+address.Port())
		return address.String()
	}
	return slices.ContainsFunc(c.RedirectURIs, func(registered string) bool { return withoutPort(registered) == withoutPort(uri) })
}
