package sso

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"
)

func TestOnlyAPageOfThisSiteIsReturnedTo(t *testing.T) {
	for _, kept := range []string{"/", "/c/1", "/chats?q=a%20b&u=https://example.com//x#top", "/authors"} {
		if got := LocalPath(kept); got != kept {
			t.Errorf("LocalPath(%q) = %q, want it kept", kept, got)
		}
	}
	for _, refused := range []string{
		"", "chats", "https://example.com", "//example.com", "///example.com", `/\example.com`, "/\t/example.com", "/.//example.com",
		"/%2F/example.com", " //example.com", "javascript:alert(1)", "/a\r\nSet-Cookie: a=b", "/a#\r\nb", "/a?\xff", "/a#\x00",
		"/auth/logout", "/x/../AUTH/logout", "/%61uth/logout", "/" + strings.Repeat("a", maxPathBytes),
	} {
		if got := LocalPath(refused); got != "/" {
			t.Errorf("LocalPath(%.40q) = %.40q, want /", refused, got)
		}
	}
}

func TestRolesAndGroupsAreReadInEveryUsualShape(t *testing.T) {
	for _, tc := range []struct {
		claim, token string
		want         []string
	}{
		{"groups", `{"groups": ["a", 1, null, "b"]}`, []string{"a", "b"}},
		{"groups", `{"groups": "a b"}`, []string{"a b"}},
		{"urn:zitadel:iam:org:project:roles", `{"urn:zitadel:iam:org:project:roles": {"b": {"1": "x"}, "a": {}}}`, []string{"a", "b"}},
		{"realm_access.roles", `{"realm_access": {"roles": ["a"]}}`, []string{"a"}},
		{"resource_access.chat.example.com.roles", `{"resource_access": {"chat.example.com": {"roles": ["a"]}}}`, []string{"a"}},
		{"https://example.com/roles", `{"https://example.com/roles": ["a"]}`, []string{"a"}},
		{"groups", `{"groups": true}`, nil},
		{"", `{"groups": ["a"]}`, nil},
	} {
		var c claims
		if err := json.Unmarshal([]byte(tc.token), &c); err != nil {
			t.Fatal(err)
		}
		if got := c.names(tc.claim); !slices.Equal(got, tc.want) {
			t.Errorf("%s of %s = %q, want %q", tc.claim, tc.token, got, tc.want)
		}
	}
}
