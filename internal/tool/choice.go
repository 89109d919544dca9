package tool

import (
	"bytes"
	"slices"

	"planchat/internal/problem"
)

// Choice is what a user has switched on for a message. The zero value is everything.
type Choice struct {
	Services    map[string]ServiceChoice `json:"services,omitempty" maxProperties:"500" doc:"By service id. A service that is left out is on."`
	BuiltinsOff []string                 `json:"builtins_off,omitempty" maxItems:"100" doc:"The names of built-in tools that are off."`
}

// ServiceChoice narrows one service.
type ServiceChoice struct {
	Mode  string   `json:"mode" enum:"off,only,except" doc:"With only, the tools are picked one by one, and go to the model directly with their schemas."`
	Tools []string `json:"tools,omitempty" maxItems:"1000"`
}

// The modes of a [ServiceChoice].
const (
	Off    = "off"
	Only   = "only"
	Except = "except"
)

var errBadChoice = problem.New(problem.Invalid, "tools_invalid", "The choice of tools can have at most 256 kB, and no NUL in a name.")

// Check refuses a choice that is too large to be kept with each reply, or has something that PostgreSQL refuses. Nil passes.
func (c *Choice) Check() error {
	if encoded := Encode(c); len(encoded) > 256_000 || bytes.Contains(encoded, []byte(`\u0000`)) {
		return errBadChoice
	}
	return nil
}

// ServiceOn reports whether any of a service's tools may be on.
func (c Choice) ServiceOn(serviceID string) bool {
	service := c.Services[serviceID]
	return service.Mode != Off && (service.Mode != Only || len(service.Tools) > 0)
}

// On reports whether a tool is switched on.
func (c Choice) On(tool Definition) bool {
	if tool.BuiltIn() {
		return !slices.Contains(c.BuiltinsOff, tool.Name)
	}
	service := c.Services[tool.Service.ID]
	return service.Mode != Off && slices.Contains(service.Tools, tool.Name) == (service.Mode == Only)
}
