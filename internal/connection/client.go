package connection

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"time"

	"github.com/google/uuid"

	"planchat/internal/database"
	"planchat/internal/oauthclient"
	"planchat/internal/problem"
)

const clientField = "connector_clients.client"

var errIssuerChanged = problem.New(problem.Conflict, "oauth_issuer_changed",
	"The server now names another authorization server, which is not sent the saved client secret. Enter a client for that one.")

// TypedClient is a client that someone has registered by hand. The zero value is none.
type TypedClient struct{ ID, Secret string }

// RedirectURI is where authorization servers send the browser back to.
func (s *Store) RedirectURI() string { return s.Config.Auth.ExternalURL + CallbackPath }

// Document is planchat's client ID metadata document.
func (s *Store) Document() oauthclient.Description {
	document := s.description()
	document.ClientID = cmp.Or(s.Config.Connector.ClientMetadataURL, s.Config.Auth.ExternalURL+DocumentPath)
	return document
}

func (s *Store) description() oauthclient.Description {
	return oauthclient.Describe(s.Config.Web.Name, s.RedirectURI())
}

// client chooses in the order that MCP gives: a typed client, the metadata document, a registration.
func (s *Store) client(ctx context.Context, target Target, typed TypedClient, server oauthclient.Server) (oauthclient.Client, error) {
	if typed.ID == "" && server.ClientIDMetadataDocumentSupported && s.documentIsPublic(ctx) {
		return server.Known(s.Document().ClientID, "", s.RedirectURI()), nil
	}
	stored, err := s.storedClient(ctx, target.Service)
	client := server.Known(typed.ID, typed.Secret, s.RedirectURI())
	switch {
	case err != nil:
		return client, err
	case typed.Secret != "" && stored.Secret == typed.Secret && stored.Issuer != server.Issuer:
		return client, errIssuerChanged
	case typed.ID != "":
	case stored.Registered && stored.Issuer == server.Issuer && stored.RedirectURI == s.RedirectURI() &&
		(stored.Expires.IsZero() || time.Until(stored.Expires) > FlowLifetime):
		return stored, nil
	default:
		if client, err = s.Network(target).Register(ctx, server, s.description()); err != nil {
			return client, err
		}
	}
	_, err = s.DB.Exec(ctx, `
		INSERT INTO connector_clients VALUES ($1, $2, $3) ON CONFLICT (service) DO UPDATE SET client = $3`,
		target.Service, target.ConnectorID, s.seal(target.Service, clientField, client))
	if err != nil {
		return client, fmt.Errorf("store an OAuth client: %w", err)
	}
	return client, nil
}

// documentIsPublic reports whether an authorization server can be expected to reach the document. Many sites are on an intranet.
func (s *Store) documentIsPublic(ctx context.Context) bool {
	site, err := url.Parse(s.Config.Auth.ExternalURL)
	return s.Config.Connector.ClientMetadataURL != "" || err == nil && site.Scheme == "https" && s.Guard.IsPublicHost(ctx, site.Hostname())
}

// storedClient returns the zero client if there is none.
func (s *Store) storedClient(ctx context.Context, service uuid.UUID) (oauthclient.Client, error) {
	sealed, err := database.Column[[]byte](ctx, s.DB, `SELECT client FROM connector_clients WHERE service = $1`, service)
	if err != nil || len(sealed) == 0 {
		return oauthclient.Client{}, err
	}
	return open[oauthclient.Client](s.Box, service, clientField, sealed[0])
}

// doubtClient has the next flow register anew. Connections keep their own copy of the client.
func (s *Store) doubtClient(ctx context.Context, service uuid.UUID) error {
	stored, err := s.storedClient(ctx, service)
	if err == nil && stored.Registered {
		_, err = s.DB.Exec(ctx, `DELETE FROM connector_clients WHERE service = $1`, service)
	}
	return err
}
