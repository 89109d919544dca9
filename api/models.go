package api

import (
	"context"
	"net/http"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/agenttype"
	"planchat/internal/paging"
	"planchat/internal/provider"
	"planchat/internal/risk"
)

// ModelList is what a user can chat with.
type ModelList struct {
	paging.List[provider.Model]
	DefaultModel *string `json:"default_model" doc:"The ref of the model that answers a message that names none."`
}

// ProviderModel is one of a provider's models, as the person who manages the provider sees it.
type ProviderModel provider.Entry

// NewProviderModel adds a model by hand. What is left out is guessed from its id.
type NewProviderModel struct {
	ModelID string `json:"model_id"`
	provider.Facts
}

// ProviderModelChange edits a model. What is left out stays as it is.
type ProviderModelChange struct{ provider.EntryChange }

// ProviderModelSwitch switches several models on or off.
type ProviderModelSwitch struct {
	Enabled bool        `json:"enabled"`
	IDs     []uuid.UUID `json:"ids,omitempty" doc:"Left out, it means all of the provider's models."`
}

// ByProviderModel is an input's provider and model from the path. It is exported so that embedding it works.
type ByProviderModel struct {
	ByID
	Model uuid.UUID `path:"model" format:"uuid" doc:"The model's id, not its model_id."`
}

func (s *Server) registerModels() {
	register(s, operation{
		ID: "model_list", Method: get, Path: "/models", Summary: "List the models you can chat with", Description: notPaged,
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, _ *nothing) (*body[ModelList], error) {
		models, defaultRef, err := s.Providers.Models(ctx, caller.ID)
		list := ModelList{List: paging.List[provider.Model]{Items: append([]provider.Model{}, models...)}}
		if assistant, _ := s.Tools.Agents.Type(agenttype.Assistant); assistant.Model != "" {
			if own, err := s.Providers.Resolve(ctx, caller.ID, assistant.Model); err == nil {
				defaultRef = own.Ref
			}
		}
		if defaultRef != "" {
			list.DefaultModel = &defaultRef
		}
		return answer(list, err)
	})

	register(s, operation{
		ID: "provider_list_models", Method: get, Path: "/providers/{id}/models", Summary: "List all of a provider's models", Description: notPaged,
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*body[paging.List[ProviderModel]], error) {
		entries, err := s.Providers.Entries(ctx, providerActor(caller), in.ID)
		models := make([]ProviderModel, len(entries))
		for i, entry := range entries {
			models[i] = ProviderModel(entry)
		}
		return wholeList(models, err)
	})

	register(s, operation{
		ID: "provider_add_model", Method: post, Path: "/providers/{id}/models", Summary: "Add a model by hand", Status: http.StatusCreated,
		Access: signedIn, Risk: risk.Mutating, Audited: true,
	}, func(ctx context.Context, caller account.Caller, in *struct {
		ByID
		Body NewProviderModel
	}) (*body[ProviderModel], error) {
		entry, err := s.Providers.AddEntry(ctx, providerActor(caller), in.ID, in.Body.ModelID, in.Body.Facts)
		return answer(ProviderModel(entry), err)
	})

	register(s, operation{
		ID: "provider_switch_models", Method: patch, Path: "/providers/{id}/models", Summary: "Switch several models on or off",
		Access: signedIn, Risk: risk.Mutating, Audited: true,
	}, func(ctx context.Context, caller account.Caller, in *struct {
		ByID
		Body ProviderModelSwitch
	}) (*nothing, error) {
		return nil, s.Providers.EnableEntries(ctx, providerActor(caller), in.ID, in.Body.IDs, in.Body.Enabled)
	})

	register(s, operation{
		ID: "provider_update_model", Method: patch, Path: "/providers/{id}/models/{model}", Summary: "Edit a model",
		Description: "Edits overrule the provider's list, also after a sync.",
		Access:      signedIn, Risk: risk.Mutating, Audited: true,
	}, func(ctx context.Context, caller account.Caller, in *struct {
		ByProviderModel
		Body ProviderModelChange
	}) (*body[ProviderModel], error) {
		entry, err := s.Providers.UpdateEntry(ctx, providerActor(caller), in.ID, in.Model, in.Body.EntryChange)
		return answer(ProviderModel(entry), err)
	})

	register(s, operation{
		ID: "provider_delete_model", Method: remove, Path: "/providers/{id}/models/{model}", Summary: "Remove a model that was added by hand",
		Access: signedIn, Risk: risk.Destructive, Audited: true,
	}, func(ctx context.Context, caller account.Caller, in *ByProviderModel) (*nothing, error) {
		return nil, s.Providers.DeleteEntry(ctx, providerActor(caller), in.ID, in.Model)
	})
}
