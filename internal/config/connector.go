package config

import (
	"regexp"
	"slices"
	"strings"
)

// Connector is about the MCP servers that users add, and those that their console names.
type Connector struct {
	// UserConnectors lets those who are not admins add connectors.
	UserConnectors bool `toml:"user_connectors"`
	// AllowedRanges are private addresses that connectors may use.
	AllowedRanges []Prefix `toml:"allowed_ranges"`
	// AllowHTTP admits plain http within AllowedRanges.
	AllowHTTP bool `toml:"allow_http"`
	// ClientMetadataURL is where authorization servers find planchat's client ID metadata document.
	ClientMetadataURL string  `toml:"client_metadata_url"`
	Console           Console `toml:"console"`
}

// Console is the place that knows each user's cloud deployments.
type Console struct {
	URL               string `toml:"url"`
	AudienceProjectID string `toml:"audience_project_id"`
	// DeploymentProjectIDs are the audiences that deployments can have.
	DeploymentProjectIDs []string `toml:"deployment_project_ids"`
}

// A project's id becomes part of a scope.
var projectID = regexp.MustCompile(`^[A-Za-z0-9_.-]{1,200}$`)

// Audiences lists the Zitadel projects that planchat acts in as the user.
func (c Config) Audiences() []string {
	ids := append([]string{c.Connector.Console.AudienceProjectID}, c.Connector.Console.DeploymentProjectIDs...)
	for _, app := range c.Apps {
		ids = append(ids, app.MCP.AudienceProjectID)
	}
	slices.Sort(ids)
	return slices.DeleteFunc(slices.Compact(ids), func(id string) bool { return id == "" })
}

func (r *report) checkConnector(cfg *Config) {
	connector, console := &cfg.Connector, &cfg.Connector.Console
	if connector.AllowHTTP && len(connector.AllowedRanges) == 0 {
		r.fail("connector.allow_http", "needs connector.allowed_ranges: a public address always needs https")
	}
	if connector.ClientMetadataURL != "" {
		if parsed := r.httpURL("connector.client_metadata_url", &connector.ClientMetadataURL); parsed != nil && (parsed.Scheme != "https" || parsed.Path == "") {
			r.fail("connector.client_metadata_url", "must start with https:// and have a path")
		}
	}
	if console.URL == "" {
		r.needs("connector.console", "connector.console.url", "audience_project_id", "deployment_project_ids")
		return
	}
	r.exactURL("connector.console.url", &console.URL)
	r.checkProjectID("connector.console.audience_project_id", &console.AudienceProjectID)
	for i := range console.DeploymentProjectIDs {
		r.checkProjectID(element("connector.console.deployment_project_ids", i), &console.DeploymentProjectIDs[i])
	}
	if cfg.Auth.Issuer == "" {
		r.fail("connector.console.url", "needs auth.issuer: the console is asked with the user's token from there")
	}
}

func (r *report) checkProjectID(key string, id *string) {
	if *id = strings.TrimSpace(*id); !projectID.MatchString(*id) {
		r.fail(key, `must be the id of a Zitadel project, such as "284716039482710531"`)
	}
}
