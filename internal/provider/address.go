package provider

import (
	"cmp"
	"net/netip"
	"net/url"
	"strings"

	"planchat/internal/problem"
)

const maxURLLength = 2000

func badURL(message string) error {
	return problem.New(problem.Invalid, "base_url_invalid", "%s", message)
}

// locate settles the preset and the base URL, each of which can stand in for the other.
func locate(presetName, pasted string) (Preset, *url.URL, error) {
	presetName = strings.TrimSpace(presetName)
	preset, known := findPreset(presetName)
	if !known && presetName != "" {
		var ids []string
		for _, preset := range presets {
			ids = append(ids, preset.ID)
		}
		return preset, nil, problem.New(problem.Invalid, "preset_unknown", "There is no preset %q. Choose from %s.", presetName, strings.Join(ids, ", "))
	}
	address, err := parseAddress(cmp.Or(strings.Trim(pasted, pastedWrapping), preset.BaseURL))
	if err != nil {
		return preset, nil, err
	}
	if preset.ID == presetCustom {
		preset = presetAt(address)
	}
	path := strings.TrimRight(address.Path, "/")
	for _, endpoint := range []string{"/chat/completions", "/completions", "/responses", "/models"} {
		path = strings.TrimSuffix(path, endpoint)
	}
	switch {
	case isAzure(address) || (preset.ID == presetAzure && path == ""):
		// The portal shows a deployment's own URL, but this one serves them all, and needs no api-version.
		path, address.RawQuery = "/openai/v1", ""
	case path == "" || (preset.ID == presetOllama && path == "/api"):
		usual, _ := url.Parse(preset.BaseURL) // The presets' URLs are valid.
		path = usual.Path
	}
	address.Path, address.RawPath = path, ""
	for name := range address.Query() {
		if name != "api-version" {
			return preset, nil, badURL("The base URL can have no parameter but api-version. A key goes in its own field.")
		}
	}
	return preset, address, nil
}

// pastedWrapping is what comes along when a value is copied from a document or a shell script.
const pastedWrapping = " \t\r\n\"'`\u00a0\u200b\ufeff"

func parseAddress(text string) (*url.URL, error) {
	if text == "" {
		return nil, badURL("The provider needs a base URL.")
	}
	hasScheme := strings.Contains(text, "://")
	if !hasScheme {
		text = "https://" + text
	}
	address, err := url.Parse(text)
	if err != nil || len(text) > maxURLLength || address.Hostname() == "" || (address.Scheme != "https" && address.Scheme != "http") ||
		strings.ContainsAny(text, " \t") || strings.ToValidUTF8(text+address.Host, "") != text+address.Host {
		return nil, badURL("The base URL is not a web address such as https://api.example.com/v1.")
	}
	if address.User != nil {
		return nil, badURL("The base URL can't hold a user name or password. Send them in an Authorization header.")
	}
	address.Host, address.Fragment, address.ForceQuery = strings.ToLower(address.Host), "", false
	if !hasScheme && isNearby(address.Hostname()) {
		address.Scheme = "http"
	}
	return address, nil
}

// isNearby reports whether a host is on this machine or its network, where servers seldom have a certificate.
func isNearby(host string) bool {
	if literal, err := netip.ParseAddr(host); err == nil {
		return literal.IsLoopback() || literal.IsPrivate()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}

func sameOrigin(a *url.URL, b string) bool {
	other, err := url.Parse(b)
	return err == nil && a.Scheme == other.Scheme && a.Host == other.Host
}
