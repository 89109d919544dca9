package config

import (
	"path"
	"slices"
	"strings"

	"planchat/internal/risk"
)

// App is something that the operator offers: a link in the sidebar, a service for the assistant, or both.
type App struct {
	Name        string     `toml:"name"`
	Description string     `toml:"description"`
	Kind        string     `toml:"kind"`
	URL         string     `toml:"url"`
	Icon        string     `toml:"icon"`
	Label       Translated `toml:"label"`
	// Emails are patterns in which * stands for any text. With none, the app is for everyone.
	Emails []string `toml:"emails"`
	MCP    MCP      `toml:"mcp"`
	// ToolRisks replace what the tools' own annotations say.
	ToolRisks     map[string]risk.Level `toml:"tool_risks"`
	PurchaseTools []string              `toml:"purchase_tools"`
	Prices        map[string]Price      `toml:"prices"`
}

// MCP is how an app's server is reached: at a URL, or by starting a command.
type MCP struct {
	URL  string `toml:"url"`
	Auth string `toml:"auth"`
	// AudienceProjectID is the Zitadel project that the user's token is exchanged for.
	AudienceProjectID string `toml:"audience_project_id"`
	// ClientID is planchat's at the app's authorization server, if it was registered there by hand.
	ClientID string            `toml:"client_id"`
	Command  string            `toml:"command"`
	Args     []string          `toml:"args"`
	Env      map[string]string `toml:"env"`
	Dir      string            `toml:"dir"`
	// Isolated gives each user processes of their own, which take one call at a time.
	Isolated bool `toml:"isolated"`
}

// The values of [MCP.Auth].
const (
	AuthNone    = "none"
	AuthBearer  = "bearer"
	AuthOAuth   = "oauth"
	AuthZitadel = "zitadel"
)

// Price is what a purchase costs, or else the read-only tool that tells.
type Price struct {
	Amount    string `toml:"amount"`
	Currency  string `toml:"currency"`
	Per       string `toml:"per"`
	QuoteTool string `toml:"quote_tool"`
}

// IsService reports whether the app has tools for the assistant.
func (a App) IsService() bool { return a.MCP.URL != "" || a.MCP.Command != "" }

// Admits reports whether the app is for the user with this address.
func (a App) Admits(email string) bool {
	return len(a.Emails) == 0 || slices.ContainsFunc(a.Emails, func(pattern string) bool {
		matches, _ := path.Match(asPath(onlyStars.Replace(pattern)), asPath(email)) // With all else escaped, every pattern is valid.
		return matches
	})
}

var onlyStars = strings.NewReplacer(`\`, `\\`, `?`, `\?`, `[`, `\[`)

// asPath hides slashes, which an address may hold and a star would stop at.
func asPath(text string) string { return strings.ReplaceAll(strings.ToLower(text), "/", "\x00") }
