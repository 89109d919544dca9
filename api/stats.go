package api

import (
	"context"
	"math"

	"planchat/internal/account"
	"planchat/internal/risk"
	"planchat/internal/sheet"
	"planchat/internal/stats"
)

type statsQuery struct {
	stats.Period
	Top int `query:"top" default:"10" minimum:"1" maximum:"200" doc:"How many models, users, errors and tools to list."`
}

type statsExport struct {
	stats.Period
	List string `query:"list" default:"series" enum:"series,models,users,errors,tools,decisions"`
}

func (s *Server) registerStats() {
	register(s, operation{
		ID: "stats_get", Method: get, Path: "/admin/stats", Summary: "Add up everyone's use over a period",
		Access: admins, Risk: risk.ReadOnly,
	}, func(ctx context.Context, _ account.Caller, in *statsQuery) (*body[stats.Stats], error) {
		return answer(stats.Report(ctx, s.Conversations.DB, in.Period, in.Top))
	})

	register(s, operation{
		ID: "stats_export", Method: get, Path: "/admin/stats/export", Summary: "Download one whole list of the stats as CSV",
		Access: admins, Risk: risk.ReadOnly, Responses: downloadResponses("The list.", sheet.CSV.MediaType()),
	}, func(ctx context.Context, _ account.Caller, in *statsExport) (*download, error) {
		report, err := stats.Report(ctx, s.Conversations.DB, in.Period, math.MaxInt)
		if err != nil {
			return nil, err
		}
		content, err := report.CSV(in.List)
		return newDownload("stats-"+in.List+".csv", sheet.CSV.MediaType(), content), err
	})
}
