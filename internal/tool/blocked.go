package tool

import (
	"github.com/google/uuid"

	"planchat/internal/problem"
)

// Blocked is the error of a call that can't begin until its user has connected to a service.
// The gate makes it a [Wait]. It is an error, since it also comes up in looking for the tool.
type Blocked struct {
	Need    ConnectRequest
	Problem *problem.Error
}

func (b *Blocked) Error() string { return b.Problem.Message }

func (b *Blocked) Unwrap() error { return b.Problem }

// ConnectRequest names the connection that a call needs.
type ConnectRequest struct {
	ConnectorID uuid.UUID `json:"connector_id" format:"uuid"`
	Service     string    `json:"service"`
	Host        string    `json:"host"`
	Shared      bool      `json:"shared" doc:"Everyone who has the connector would use the connection."`
	Scopes      []string  `json:"scopes,omitempty" doc:"Set if there is a connection, and the call needs these beyond it."`
}
