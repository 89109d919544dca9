package passkey

import "testing"

func TestPasskeysNeedAHostNameAndASecureOrigin(t *testing.T) {
	for externalURL, want := range map[string]Site{
		"https://chat.example.com":      {"chat.example.com", "https://chat.example.com"},
		"https://chat.example.com:8443": {"chat.example.com", "https://chat.example.com:8443"},
		"http://localhost:8080":         {"localhost", "http://localhost:8080"},
		"http://127.0.0.1:8080":         {"localhost", "http://localhost:8080"},
		"http://[::1]":                  {"localhost", "http://localhost"},
		"http://chat.example.com":       {},
		"https://192.0.2.1":             {},
		"https://[2001:db8::1]":         {},
		"":                              {},
	} {
		if got := SiteOf(externalURL); got != want {
			t.Errorf("SiteOf(%q) = %v, want %v", externalURL, got, want)
		}
		if _, err := NewStore(nil, nil, want, "planchat"); err != nil {
			t.Errorf("at %q: %v", externalURL, err)
		}
	}
}
