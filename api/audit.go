package api

import (
	"context"

	"planchat/internal/account"
	"planchat/internal/audit"
	"planchat/internal/paging"
	"planchat/internal/risk"
	"planchat/internal/sheet"
)

type auditQuery struct {
	audit.Filter
	paging.Request
}

func (s *Server) registerAudit() {
	register(s, operation{
		ID: "audit_list", Method: get, Path: "/admin/audit-log", Summary: "List tool calls and what admins did, the newest first",
		Access: admins, Risk: risk.ReadOnly,
	}, func(ctx context.Context, _ account.Caller, in *auditQuery) (*body[paging.List[audit.AuditEntry]], error) {
		return answer(audit.List(ctx, s.Conversations.DB, in.Filter, in.Request))
	})

	register(s, operation{
		ID: "audit_export", Method: get, Path: "/admin/audit-log/export", Summary: "Download the audit log as CSV",
		Access: admins, Risk: risk.ReadOnly, Audited: true, Responses: downloadResponses("All entries that match.", sheet.CSV.MediaType()),
	}, func(ctx context.Context, _ account.Caller, filter *audit.Filter) (*download, error) {
		content, err := audit.CSV(ctx, s.Conversations.DB, *filter)
		return newDownload("audit-log.csv", sheet.CSV.MediaType(), content), err
	})
}
