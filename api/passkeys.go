package api

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/go-chi/chi/v5/middleware"

	"planchat/internal/account"
	"planchat/internal/paging"
	"planchat/internal/passkey"
	"planchat/internal/risk"
)

// PasskeyChallenge begins a WebAuthn ceremony. It can be answered once, within ten minutes.
type PasskeyChallenge struct {
	Options any `json:"options" doc:"The publicKey options for navigator.credentials, in WebAuthn's JSON form."`
}

// PasskeyAnswer ends a WebAuthn ceremony.
type PasskeyAnswer struct {
	Credential json.RawMessage `json:"credential" doc:"The PublicKeyCredential, in WebAuthn's JSON form."`
}

// PasskeyName tells a passkey from the user's others.
type PasskeyName struct {
	Name string `json:"name" maxLength:"100"`
}

// PasskeyRequest adds a passkey.
type PasskeyRequest struct {
	PasskeyName
	PasskeyAnswer
}

type passkeyRename struct {
	ByID
	Body PasskeyName
}

func challenge(options any, err error) (*body[PasskeyChallenge], error) {
	return answer(PasskeyChallenge{options}, err)
}

func (s *Server) registerPasskeys() {
	register(s, operation{
		ID: "session_begin_passkey", Method: post, Path: "/session/passkey/challenge", Summary: "Begin signing in with a passkey",
		Access: anyone, Risk: risk.Mutating,
	}, func(ctx context.Context, _ account.Caller, _ *nothing) (*body[PasskeyChallenge], error) {
		return challenge(s.Passkeys.BeginSignIn(ctx, account.Client{Address: middleware.GetClientIPAddr(ctx)}))
	})

	register(s, operation{
		ID: "session_create_by_passkey", Method: post, Path: "/session/passkey", Summary: "Sign in with a passkey",
		Access: anyone, Risk: risk.Mutating,
	}, func(ctx context.Context, _ account.Caller, in *fromClient[PasskeyAnswer]) (*signedInAnswer, error) {
		return s.signedIn(s.Passkeys.SignIn(ctx, in.Body.Credential, in.client(ctx)))
	})

	register(s, operation{
		ID: "passkey_list", Method: get, Path: "/me/passkeys", Summary: "List your passkeys",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, page *paging.Request) (*body[paging.List[passkey.Passkey]], error) {
		return answer(s.Passkeys.List(ctx, caller.ID, *page))
	})

	register(s, operation{
		ID: "passkey_begin", Method: post, Path: "/me/passkeys/challenge", Summary: "Begin adding a passkey",
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, _ *nothing) (*body[PasskeyChallenge], error) {
		if err := needSession(caller); err != nil {
			return nil, err
		}
		return challenge(s.Passkeys.BeginAdding(ctx, caller.User))
	})

	register(s, operation{
		ID: "passkey_create", Method: post, Path: "/me/passkeys", Summary: "Add a passkey", Status: http.StatusCreated,
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *body[PasskeyRequest]) (*body[passkey.Passkey], error) {
		return answer(s.Passkeys.Add(ctx, caller.User, in.Body.Name, in.Body.Credential))
	})

	register(s, operation{
		ID: "passkey_update", Method: patch, Path: "/me/passkeys/{id}", Summary: "Rename a passkey",
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *passkeyRename) (*body[passkey.Passkey], error) {
		return answer(s.Passkeys.Rename(ctx, caller.ID, in.ID, in.Body.Name))
	})

	register(s, operation{
		ID: "passkey_delete", Method: remove, Path: "/me/passkeys/{id}", Summary: "Remove a passkey",
		Description: "Your last way to sign in can't be removed.",
		Access:      signedIn, Risk: risk.Destructive,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*nothing, error) {
		return nil, s.Passkeys.Delete(ctx, caller.ID, in.ID)
	})
}
