package config

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/http/httpguts"

	"planchat/internal/risk"
	"planchat/internal/tool"
)

var (
	appName      = regexp.MustCompile(`^[A-Za-z0-9][A-Za-z0-9_.-]{0,59}$`)
	iconName     = regexp.MustCompile(`^[a-z0-9]+(-[a-z0-9]+)*$`)
	emailPattern = regexp.MustCompile(`^(\*|[^@\s]+@[^@\s]+)$`)
	decimal      = regexp.MustCompile(`^\d{1,15}(\.\d{1,18})?$`)
	currencyCode = regexp.MustCompile(`^[A-Z]{3}$`)
)

// IsFixed reports whether a price has a decimal amount and a currency's code.
func (p Price) IsFixed() bool {
	return decimal.MatchString(p.Amount) && currencyCode.MatchString(p.Currency)
}

func (r *report) checkApps(cfg *Config) {
	apps := map[string]App{}
	for i := range cfg.Apps {
		key, app := element("apps", i), &cfg.Apps[i]
		if !appName.MatchString(app.Name) {
			r.fail(key+".name", "must be 1 to 60 letters, digits, dots, dashes or underscores, starting with a letter or digit")
		} else if app.IsService() && strings.EqualFold(app.Name, tool.ChatService) {
			r.fail(key+".name", "can't be %q, which is the name of planchat's own service", app.Name)
		} else if slices.ContainsFunc(cfg.Apps[:i], func(other App) bool { return strings.EqualFold(other.Name, app.Name) }) {
			r.fail(key+".name", "repeats %q: each app needs a name of its own", app.Name)
		}
		r.checkLink(key, app)
		r.checkEmails(key+".emails", app.Emails)
		r.checkMCP(key, app, cfg)
		r.checkRisks(key, app)
		apps[app.Name] = *app
	}

	for name, token := range cfg.Secrets.AppTokens {
		key := "secrets.app_tokens." + name
		cfg.Secrets.AppTokens[name] = strings.TrimSpace(token)
		if apps[name].MCP.Auth != AuthBearer {
			r.fail(key, `belongs to no [[apps]] entry with auth = "bearer"`)
		} else if !httpguts.ValidHeaderFieldValue(cfg.Secrets.AppTokens[name]) {
			r.fail(key, "must be on one line")
		}
	}
	for name, secret := range cfg.Secrets.AppClientSecrets {
		if cfg.Secrets.AppClientSecrets[name] = strings.TrimSpace(secret); apps[name].MCP.ClientID == "" {
			r.fail("secrets.app_client_secrets."+name, "belongs to no [[apps]] entry with a client_id")
		}
	}
	for name, env := range cfg.Secrets.AppEnv {
		key := "secrets.app_env." + name
		if apps[name].MCP.Command == "" {
			r.fail(key, "belongs to no [[apps]] entry with a command")
		}
		r.checkEnv(key, env)
	}
}

func (r *report) checkLink(key string, app *App) {
	if app.URL != "" {
		r.exactURL(key+".url", &app.URL)
	} else if !app.IsService() {
		r.fail(key, "needs url, for a link, or mcp.url or mcp.command, for a service")
	}
	if app.Icon != "" && !iconName.MatchString(app.Icon) {
		r.fail(key+".icon", `must be the name of a Lucide icon, such as "book-open"`)
	}
	if app.Label.De != "" {
		r.required(key+".label.en", app.Label.En)
	}
}

func (r *report) checkEmails(key string, patterns []string) {
	if patterns != nil && len(patterns) == 0 {
		r.fail(key, "must not be empty: leave it out to admit everyone")
	}
	for i, pattern := range patterns {
		if !emailPattern.MatchString(pattern) {
			r.fail(element(key, i), `must be an address or a pattern such as "*@example.com"`)
		}
	}
}

func (r *report) checkMCP(appKey string, app *App, cfg *Config) {
	key, mcp := appKey+".mcp", &app.MCP
	_, written := r.places[key]
	switch {
	case mcp.URL != "" && mcp.Command != "":
		r.fail(key, "takes a url or a command, not both")
	case mcp.URL != "":
		r.exactURL(key+".url", &mcp.URL)
		r.checkAppAuth(key, app, cfg)
		r.needs(key, "mcp.command", "args", "env", "dir", "isolated")
	case mcp.Command != "":
		if mcp.Auth != "" && mcp.Auth != AuthNone {
			r.fail(key+".auth", "needs mcp.url: a command gets its credentials from secrets.app_env")
		}
		r.needs(key, "mcp.url", "audience_project_id", "client_id")
		if strings.Contains(mcp.Command, "/") {
			r.path(key+".command", &mcp.Command)
		}
		r.path(key+".dir", &mcp.Dir)
		r.checkEnv(key+".env", mcp.Env)
	case written:
		r.fail(key, "needs a url or a command")
	default:
		r.needs(appKey, "mcp", "tool_risks", "purchase_tools", "prices")
	}
}

func (r *report) checkAppAuth(key string, app *App, cfg *Config) {
	mcp := &app.MCP
	mcp.Auth, mcp.ClientID = cmp.Or(mcp.Auth, AuthZitadel), strings.TrimSpace(mcp.ClientID)
	r.oneOf(key+".auth", mcp.Auth, AuthZitadel, AuthBearer, AuthOAuth, AuthNone)
	if mcp.Auth == AuthBearer && strings.TrimSpace(cfg.Secrets.AppTokens[app.Name]) == "" {
		r.fail(key+".auth", "is %q, so secrets.app_tokens needs a token for %q", mcp.Auth, app.Name)
	}
	if mcp.Auth != AuthOAuth {
		r.needs(key, `auth = "oauth"`, "client_id")
	}
	switch {
	case mcp.Auth != AuthZitadel:
		r.needs(key, `auth = "zitadel"`, "audience_project_id")
	case mcp.AudienceProjectID != "":
		r.checkProjectID(key+".audience_project_id", &mcp.AudienceProjectID)
	case cfg.Auth.Issuer != "": // With no issuer the app is unavailable, and says so.
		r.fail(key, `needs audience_project_id, or an auth other than "zitadel", the default`)
	}
}

func (r *report) checkEnv(key string, env map[string]string) {
	for name, value := range env {
		if name == "" || strings.ContainsAny(name, "=\x00") || strings.Contains(value, "\x00") {
			r.fail(key, "holds a name or value that is not valid in an environment")
		}
	}
}

func (r *report) checkRisks(key string, app *App) {
	for name, level := range app.ToolRisks {
		key := key + ".tool_risks." + name
		if !slices.Contains([]risk.Level{risk.ReadOnly, risk.Mutating, risk.Destructive}, level) {
			r.fail(key, "must be one of read_only, mutating, destructive (a purchase goes in purchase_tools)")
		} else if slices.Contains(app.PurchaseTools, name) {
			r.fail(key, "is also in purchase_tools, and a purchase always asks")
		}
	}
	for name, price := range app.Prices {
		key := key + ".prices." + name
		switch {
		case !slices.Contains(app.PurchaseTools, name):
			r.fail(key, "is the price of a tool that is not in purchase_tools")
		case price.QuoteTool != "" && price != (Price{QuoteTool: price.QuoteTool}):
			r.fail(key, "takes an amount or a quote_tool, not both")
		case price.QuoteTool == "" && !price.IsFixed():
			r.fail(key, `needs an amount such as "9.90" and a currency such as "EUR", or a quote_tool`)
		}
	}
}

// needs refuses those keys of a table that mean nothing without another, which is absent.
func (r *report) needs(table, absent string, keys ...string) {
	for _, key := range keys {
		if _, written := r.places[join(table, key)]; written {
			r.fail(join(table, key), "needs %s", absent)
		}
	}
}

// exactURL keeps a trailing slash, which can matter to the server.
func (r *report) exactURL(key string, value *string) {
	*value = strings.TrimSpace(*value)
	r.httpURL(key, new(*value))
}
