package api

import (
	"context"
	"fmt"
	"net/http"

	"planchat/internal/account"
	"planchat/internal/mail"
	"planchat/internal/paging"
	"planchat/internal/risk"
)

// InvitationRequest invites an address to create an account.
type InvitationRequest struct {
	Email string `json:"email" maxLength:"320"`
	Admin bool   `json:"admin,omitempty"`
}

type userUpdate struct {
	ByID
	Body account.UserChange
}

func (s *Server) registerUsers() {
	register(s, operation{
		ID: "user_list", Method: get, Path: "/admin/users", Summary: "List all users",
		Access: admins, Risk: risk.ReadOnly,
	}, func(ctx context.Context, _ account.Caller, filter *account.UserFilter) (*body[paging.List[account.UserListing]], error) {
		return answer(s.Accounts.Users(ctx, *filter))
	})

	register(s, operation{
		ID: "user_update", Method: patch, Path: "/admin/users/{id}", Summary: "Approve, disable or enable a user, or change their role",
		Description: "Disabling ends their sessions, API tokens, event streams and running work.",
		Access:      admins, Risk: risk.Destructive,
	}, func(ctx context.Context, caller account.Caller, in *userUpdate) (*body[account.UserListing], error) {
		auditEntry(ctx).Detail = in.Body.String()
		return answer(s.Accounts.UpdateUser(ctx, caller.ID, in.ID, in.Body))
	})

	register(s, operation{
		ID: "user_delete", Method: remove, Path: "/admin/users/{id}", Summary: "Delete a disabled account",
		Description: "Its data is removed in the background.",
		Status:      http.StatusAccepted, Access: admins, Risk: risk.Destructive,
	}, func(ctx context.Context, _ account.Caller, in *ByID) (*nothing, error) {
		return nil, s.Accounts.RemoveUser(ctx, in.ID)
	})

	register(s, operation{
		ID: "invitation_list", Method: get, Path: "/admin/invitations", Summary: "List the open invitations",
		Access: admins, Risk: risk.ReadOnly,
	}, func(ctx context.Context, _ account.Caller, page *paging.Request) (*body[paging.List[account.Invitation]], error) {
		return answer(s.Accounts.Invitations(ctx, *page))
	})

	register(s, operation{
		ID: "invitation_create", Method: post, Path: "/admin/invitations", Summary: "Invite someone to create an account",
		Description: "The same address again renews the invitation, and sends a new link.",
		Status:      http.StatusCreated, Access: admins, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *mailing[InvitationRequest]) (*body[account.Invitation], error) {
		// The address comes first, which is how an account's removal finds it.
		auditEntry(ctx).Detail = fmt.Sprint(mail.Normal(in.Body.Email), " admin=", in.Body.Admin)
		return answer(s.Accounts.Invite(ctx, caller.ID, in.Body.Email, in.Body.Admin, in.languageOf(caller)))
	})

	register(s, operation{
		ID: "invitation_delete", Method: remove, Path: "/admin/invitations/{id}", Summary: "Withdraw an invitation",
		Access: admins, Risk: risk.Destructive,
	}, func(ctx context.Context, _ account.Caller, in *ByID) (*nothing, error) {
		return nil, s.Accounts.WithdrawInvitation(ctx, in.ID)
	})
}
