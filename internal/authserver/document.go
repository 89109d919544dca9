package authserver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"planchat/internal/problem"
	"planchat/internal/ratelimit"
)

const (
	documentLifetime = 10 * time.Minute
	fetchTimeout     = 8 * time.Second
	fetchesPerUser   = 60
)

var errUnknownClient = invalid("client_unknown", "This client is not registered here, or no longer. Remove the server from the client, and add it again.")

// clientFor finds the client that asks a user for consent. Only a signed-in user can make the server fetch a document.
func (s *Server) clientFor(ctx context.Context, userID uuid.UUID, id string) (client, error) {
	known, err := s.stored(ctx, id)
	switch {
	case err == nil && (known.FetchedAt == nil || time.Since(*known.FetchedAt) < documentLifetime):
		return known, nil
	case err != nil && !errors.Is(err, errNoClient):
		return client{}, err
	case !strings.HasPrefix(id, "https://"):
		return client{}, errUnknownClient
	}
	if err := ratelimit.Take(ctx, s.db, ratelimit.Limit{Key: "fetch a client's document for " + userID.String(), Attempts: fetchesPerUser, Window: time.Hour}); err != nil {
		return client{}, err
	}
	metadata, err := s.fetch(ctx, id)
	if err != nil {
		return client{}, invalid("client_document_invalid", "The client's metadata document can't be used. %s", err)
	}
	fetched := client{ID: id, Name: metadata.Name, RedirectURIs: metadata.RedirectURIs, FetchedAt: new(time.Now())}
	return fetched, s.save(ctx, fetched)
}

// fetch reads a client ID metadata document. Its errors are sentences that tell nothing of the network.
func (s *Server) fetch(ctx context.Context, id string) (ClientMetadata, error) {
	if address, plain := parsePlain(id); !plain || len(address.Path) < 2 || path.Clean(address.Path) != strings.TrimSuffix(address.Path, "/") {
		return ClientMetadata{}, unusable("Its address must have a plain path.")
	}
	content, err := s.download(ctx, id)
	if known, explained := problem.As(err); explained {
		return ClientMetadata{}, known
	} else if err != nil {
		return ClientMetadata{}, unusable("Its server could not be reached.")
	}
	var document struct {
		ClientMetadata
		ID          string   `json:"client_id"`
		AuthMethods []string `json:"token_endpoint_auth_methods_supported"`
	}
	switch {
	case len(content) > MaxMetadataBytes || json.Unmarshal(content, &document) != nil:
		return ClientMetadata{}, unusable("It must be JSON of at most %d KiB.", MaxMetadataBytes>>10)
	case document.ID != id:
		return ClientMetadata{}, unusable("Its client_id is not its own address.")
	case document.AuthMethod != "" && document.AuthMethod != public && !slices.Contains(document.AuthMethods, public):
		return ClientMetadata{}, unusable("It must allow the token_endpoint_auth_method none.")
	}
	err = document.settle()
	return document.ClientMetadata, err
}

func unusable(format string, args ...any) error {
	return invalid("invalid_client_metadata", format, args...)
}

// download follows no redirect: the address is the client's name.
func (s *Server) download(ctx context.Context, address string) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, fetchTimeout)
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, fmt.Errorf("ask for a document: %w", err)
	}
	request.Header.Set("Accept", "application/json")
	response, err := s.guard.RoundTrip(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, unusable("Its server answered with the status %d.", response.StatusCode)
	}
	return io.ReadAll(io.LimitReader(response.Body, MaxMetadataBytes+1))
}
