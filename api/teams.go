package api

import (
	"context"
	"net/http"

	"github.com/google/uuid"

	"planchat/internal/account"
	"planchat/internal/paging"
	"planchat/internal/risk"
	"planchat/internal/team"
)

// TeamRequest names a team.
type TeamRequest struct {
	Name string `json:"name" maxLength:"100"`
}

// TeamGroupRequest names the group that a team follows.
type TeamGroupRequest struct {
	Group string `json:"group" maxLength:"300" doc:"As in the identity provider's claim. Empty for none."`
}

// RoleChange gives a member another role.
type RoleChange struct {
	Role team.Role `json:"role" enum:"admin,member"`
}

type (
	inTeam[T any] struct {
		ByID
		Body T
	}
	pageOfTeam struct {
		ByID
		paging.Request
	}
	// ByMember is a member's place in the path. It is exported so that embedding it works.
	ByMember struct {
		ByID
		UserID uuid.UUID `path:"user_id" format:"uuid"`
	}
	memberUpdate struct {
		ByMember
		Body RoleChange
	}
)

// Who is in a team decides who uses its credentials, so agents may only look.
func (s *Server) registerTeams() {
	register(s, operation{
		ID: "team_list", Method: get, Path: "/teams", Summary: "List your teams",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, page *paging.Request) (*body[paging.List[team.Team]], error) {
		return answer(s.Teams.List(ctx, caller.ID, *page))
	})

	register(s, operation{
		ID: "team_create", Method: post, Path: "/teams", Summary: "Create a team", Status: http.StatusCreated,
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *body[TeamRequest]) (*body[team.Team], error) {
		return answer(s.Teams.Create(ctx, caller.ID, in.Body.Name))
	})

	register(s, operation{
		ID: "team_get", Method: get, Path: "/teams/{id}", Summary: "Read a team",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*body[team.Team], error) {
		return answer(s.Teams.Get(ctx, caller.ID, in.ID))
	})

	register(s, operation{
		ID: "team_update", Method: patch, Path: "/teams/{id}", Summary: "Rename a team",
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *inTeam[TeamRequest]) (*body[team.Team], error) {
		return answer(s.Teams.Rename(ctx, caller.ID, in.ID, in.Body.Name))
	})

	register(s, operation{
		ID: "team_follow_group", Method: put, Path: "/teams/{id}/group", Summary: "Have a team follow a group of the identity provider",
		Description: "This adds people without asking them, so it takes an admin of both the server and the team.",
		Access:      admins, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *inTeam[TeamGroupRequest]) (*body[team.Team], error) {
		return answer(s.Teams.Follow(ctx, caller.ID, in.ID, in.Body.Group))
	})

	register(s, operation{
		ID: "team_delete", Method: remove, Path: "/teams/{id}", Summary: "Delete a team and what it owns",
		Access: signedIn, Risk: risk.Destructive,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*nothing, error) {
		return nil, s.membersLeft(ctx, s.Teams.Delete(ctx, caller.ID, in.ID))
	})

	register(s, operation{
		ID: "team_list_members", Method: get, Path: "/teams/{id}/members", Summary: "List a team's members",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *pageOfTeam) (*body[paging.List[team.Member]], error) {
		return answer(s.Teams.Members(ctx, caller.ID, in.ID, in.Request))
	})

	register(s, operation{
		ID: "team_update_member", Method: patch, Path: "/teams/{id}/members/{user_id}", Summary: "Change a member's role",
		Access: signedIn, Risk: risk.Mutating,
	}, func(ctx context.Context, caller account.Caller, in *memberUpdate) (*body[team.Member], error) {
		return answer(s.Teams.SetRole(ctx, caller.ID, in.ID, in.UserID, in.Body.Role))
	})

	register(s, operation{
		ID: "team_remove_member", Method: remove, Path: "/teams/{id}/members/{user_id}", Summary: "Remove a member, or leave a team",
		Access: signedIn, Risk: risk.Destructive,
	}, func(ctx context.Context, caller account.Caller, in *ByMember) (*nothing, error) {
		return nil, s.membersLeft(ctx, s.Teams.RemoveMember(ctx, caller.ID, in.ID, in.UserID))
	})
}

// membersLeft follows a change that has ended memberships, so that their open approvals go now and not with the next sweep.
func (s *Server) membersLeft(ctx context.Context, changeErr error) error {
	if changeErr != nil {
		return changeErr
	}
	return s.Connectors.WithdrawLost(ctx)
}
