package api

import (
	"context"
	"fmt"
	"net/http"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/paging"
	"planchat/internal/provider"
	"planchat/internal/risk"
)

// NewProvider asks for a provider.
type NewProvider struct {
	provider.Settings
	Shared bool `json:"shared,omitempty" doc:"Offers it to everyone, which only an admin may do."`
}

// ProviderChange edits a provider. What is left out stays as it is.
type ProviderChange struct{ provider.Settings }

// ProviderTest names the settings to try.
type ProviderTest struct {
	provider.Settings
	ProviderID *uuid.UUID `json:"provider_id,omitempty" format:"uuid" doc:"A saved provider, which supplies what is left out or masked."`
	ModelID    string     `json:"model_id,omitempty" maxLength:"300" doc:"Asks this model for a few words, in place of listing the models."`
}

// ProviderTestResult is the answer when a test passes.
type ProviderTestResult struct {
	ModelCount int `json:"model_count"`
}

const notPaged = "The list is bounded, and comes whole."

func (s *Server) registerProviders() {
	register(s, operation{
		ID: "provider_list_presets", Method: get, Path: "/provider-presets", Summary: "List the kinds of provider", Description: notPaged,
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(context.Context, account.Caller, *nothing) (*body[paging.List[provider.Preset]], error) {
		return wholeList(provider.Presets(), nil)
	})

	register(s, operation{
		ID: "provider_list", Method: get, Path: "/providers", Summary: "List the providers you manage",
		Description: "Those are your own and, for an admin, the shared and configured ones. " + notPaged,
		Access:      signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, _ *nothing) (*body[paging.List[provider.Provider]], error) {
		return wholeList(s.Providers.List(ctx, providerActor(caller)))
	})

	register(s, operation{
		ID: "provider_create", Method: post, Path: "/providers", Summary: "Add a provider", Status: http.StatusCreated,
		Description: "Its models are fetched at once. If that fails, it is saved all the same, with a sync_error.",
		Access:      signedIn, Risk: risk.Mutating, Audited: true,
	}, func(ctx context.Context, caller account.Caller, in *body[NewProvider]) (*body[provider.Provider], error) {
		created, err := s.Providers.Create(ctx, providerActor(caller), in.Body.Settings, in.Body.Shared)
		auditEntry(ctx).Detail = fmt.Sprint("name=", created.Name, " shared=", in.Body.Shared)
		return answer(created, err)
	})

	register(s, operation{
		ID: "provider_test", Method: post, Path: "/providers/test", Summary: "Test a connection without saving it",
		Description: "A failure of the provider is a 502 whose code is one of a failed reply's, such as provider_auth.",
		Access:      signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *body[ProviderTest]) (*body[ProviderTestResult], error) {
		count, err := s.Providers.Test(ctx, providerActor(caller), in.Body.ProviderID, in.Body.Settings, in.Body.ModelID)
		return answer(ProviderTestResult{count}, err)
	})

	register(s, operation{
		ID: "provider_get", Method: get, Path: "/providers/{id}", Summary: "Read a provider",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*body[provider.Provider], error) {
		return answer(s.Providers.Get(ctx, providerActor(caller), in.ID))
	})

	register(s, operation{
		ID: "provider_update", Method: patch, Path: "/providers/{id}", Summary: "Change a provider",
		Description: "A base URL on another host needs the key and headers to be given again.",
		Access:      signedIn, Risk: risk.Mutating, Audited: true,
	}, func(ctx context.Context, caller account.Caller, in *struct {
		ByID
		Body ProviderChange
	}) (*body[provider.Provider], error) {
		return answer(s.Providers.Update(ctx, providerActor(caller), in.ID, in.Body.Settings))
	})

	register(s, operation{
		ID: "provider_delete", Method: remove, Path: "/providers/{id}", Summary: "Remove a provider and its models",
		Access: signedIn, Risk: risk.Destructive, Audited: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*nothing, error) {
		return nil, s.Providers.Delete(ctx, providerActor(caller), in.ID)
	})

	register(s, operation{
		ID: "provider_sync", Method: post, Path: "/providers/{id}/sync", Summary: "Fetch a provider's models again",
		Description: "Edits are kept. New models start switched on, unless some of the provider's are switched off.",
		Access:      signedIn, Risk: risk.Mutating, Audited: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*body[provider.Provider], error) {
		return answer(s.Providers.Sync(ctx, providerActor(caller), in.ID))
	})
}

func providerActor(caller account.Caller) provider.Actor {
	return provider.Actor{ID: caller.ID, Admin: caller.Admin}
}

// wholeList answers with a list that has only one page.
func wholeList[T any](items []T, err error) (*body[paging.List[T]], error) {
	return answer(paging.List[T]{Items: append([]T{}, items...)}, err)
}
