package connector

// This file is all of the contract with the console. It is planchat's own, and has not met the real one.
//
//	GET <[connector.console] url>
//	Authorization: Bearer <the user's token, exchanged for audience_project_id>
//
//	200 {"deployments": [{"name": "shop-db", "description": "...", "mcp_url": "https://...", "audience": "<a project's id>"}]}

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net/http"
	"slices"
	"sync"
	"time"

	"github.com/google/uuid"
	"golang.org/x/sync/singleflight"

	"planchat/internal/cleantext"
	"planchat/internal/config"
)

const (
	// consoleTimeout is short, because a turn waits for the answer.
	consoleTimeout  = 3 * time.Second
	consoleLifetime = time.Minute
	// consoleMemory is how long names stay reserved after the console was last asked.
	consoleMemory   = 24 * time.Hour
	maxConsoleBytes = 1 << 20
	maxDeployments  = 200
)

type deployment struct {
	Name        string `json:"name"`
	Description string `json:"description"`
	URL         string `json:"mcp_url"`
	Audience    string `json:"audience"`
}

// consoleAnswer is the last list that the console gave for a user.
type consoleAnswer struct {
	deployments []deployment
	askedAt     time.Time
	// down says that it has failed since.
	down bool
}

// console remembers the answers. The zero value is ready.
type console struct {
	asking singleflight.Group

	mu      sync.Mutex // guards answers
	answers map[uuid.UUID]consoleAnswer
}

// deploymentEntries adds its names to taken. They stay taken while the console is down,
// so that a call meant for a deployment does not go to a connector of the same name.
func (d *Directory) deploymentEntries(ctx context.Context, userID uuid.UUID, taken map[string]bool) (entries []entry) {
	answer := d.console.answer(userID, func() ([]deployment, error) { return d.askConsole(context.WithoutCancel(ctx), userID) })
	for _, found := range answer.deployments {
		if !taken[found.Name] && !answer.down {
			// The console gives no id. Approvals must not carry over to another server that takes the name.
			id := "deployment:" + keyOf(found.Name+" "+found.Audience+" "+found.URL).String()
			entries = append(entries, entryOf(id, FromConsole, config.App{
				Name: found.Name, Description: found.Description, Kind: "deployment",
				MCP: config.MCP{URL: found.URL, Auth: config.AuthZitadel, AudienceProjectID: found.Audience},
			}, userID))
		}
		taken[found.Name] = true
	}
	return entries
}

func (c *console) answer(userID uuid.UUID, ask func() ([]deployment, error)) consoleAnswer {
	answer, _, _ := c.asking.Do(userID.String(), func() (any, error) {
		c.mu.Lock()
		last := c.answers[userID]
		c.mu.Unlock()
		if time.Since(last.askedAt) < consoleLifetime {
			return last, nil
		}
		deployments, err := ask()
		if err != nil {
			slog.Warn("The console failed, so a user's deployments are left out", "user", userID, "error", err)
			deployments = last.deployments
		}
		c.mu.Lock()
		defer c.mu.Unlock()
		if c.answers == nil {
			c.answers = map[uuid.UUID]consoleAnswer{}
		}
		c.answers[userID] = consoleAnswer{deployments, time.Now(), err != nil}
		return c.answers[userID], nil
	})
	return answer.(consoleAnswer)
}

func (c *console) forget(now time.Time) {
	c.mu.Lock()
	defer c.mu.Unlock()
	maps.DeleteFunc(c.answers, func(_ uuid.UUID, answer consoleAnswer) bool { return now.Sub(answer.askedAt) > consoleMemory })
}

// askConsole follows no redirect, and leaves out a deployment that it can't use.
func (d *Directory) askConsole(ctx context.Context, userID uuid.UUID) ([]deployment, error) {
	ctx, cancel := context.WithTimeout(ctx, consoleTimeout)
	defer cancel()
	settings := d.cfg.Connector.Console
	token, _, err := d.options.SSO.Exchange(ctx, userID, settings.AudienceProjectID)
	if err != nil {
		return nil, err
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, settings.URL, nil)
	if err != nil {
		return nil, err
	}
	request.Header = http.Header{"Authorization": {"Bearer " + token}, "Accept": {"application/json"}, "User-Agent": {"planchat/" + d.options.Version}}
	response, err := d.direct.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, &statusError{code: response.StatusCode}
	}
	var list struct {
		Deployments []deployment `json:"deployments"`
	}
	if err := json.NewDecoder(io.LimitReader(response.Body, maxConsoleBytes)).Decode(&list); err != nil {
		return nil, fmt.Errorf("read the list: %w", err)
	}
	var usable []deployment
	for _, found := range list.Deployments[:min(len(list.Deployments), maxDeployments)] {
		var nameErr error
		found.Name, nameErr = cleanName(found.Name)
		found.Description = cleantext.Shorten(cleantext.Line(found.Description), maxDescriptionLength)
		// Any other audience could hand a deployment the user's token for an app, or for the console.
		if address, err := parseURL(found.URL); err == nil && nameErr == nil && slices.Contains(settings.DeploymentProjectIDs, found.Audience) {
			found.URL = address.String()
			usable = append(usable, found)
		}
	}
	if left := len(list.Deployments) - len(usable); left > 0 {
		slog.WarnContext(ctx, "Deployments are left out: a name or URL is not valid, an audience is not in deployment_project_ids, or there are too many", "user", userID, "count", left)
	}
	return usable, nil
}
