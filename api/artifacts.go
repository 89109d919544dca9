package api

import (
	"context"

	"planchat/internal/account"
	"planchat/internal/artifact"
	"planchat/internal/paging"
	"planchat/internal/risk"
)

// ByVersion names a version of an artifact. It is exported so that embedding it works.
type ByVersion struct {
	ByID
	Number int `path:"number" minimum:"0" doc:"0 is the newest."`
}

// ArtifactVersion is an artifact's content at one time.
type ArtifactVersion struct {
	artifact.Version
	Rows [][]any `json:"rows,omitempty" doc:"A spreadsheet's cells, the header first: text, numbers and null."`
}

// ArtifactState is a page's key-value store.
type ArtifactState struct {
	Revision int64          `json:"revision" doc:"Rises with each change."`
	Values   map[string]any `json:"values"`
}

// ArtifactStateChange sets some keys of a page's store.
type ArtifactStateChange struct {
	Set artifact.Values `json:"set" doc:"Any JSON, by key. Null deletes a key."`
}

// ArtifactReport says how showing a version went.
type ArtifactReport struct {
	Errors []string `json:"errors" maxItems:"50" doc:"Empty if it works."`
}

type artifactDownload struct {
	ByVersion
	Format string `query:"format" enum:"xlsx,csv" doc:"For a spreadsheet, which is xlsx without it."`
}

type artifactReport struct {
	ByVersion
	Body ArtifactReport
}

func (s *Server) registerArtifacts() {
	type one = body[artifact.Artifact]

	register(s, operation{
		ID: "artifact_list", Method: get, Path: "/conversations/{id}/artifacts", Summary: "List all artifacts of a conversation, the last changed first",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*body[paging.List[artifact.Artifact]], error) {
		all, err := s.Artifacts.List(ctx, caller.ID, in.ID)
		return answer(paging.List[artifact.Artifact]{Items: all}, err)
	})

	register(s, operation{
		ID: "artifact_get_version", Method: get, Path: "/artifacts/{id}/versions/{number}", Summary: "Read a version of an artifact",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *ByVersion) (_ *body[ArtifactVersion], err error) {
		var shown ArtifactVersion
		a, err := s.Artifacts.Get(ctx, caller.ID, in.ID)
		if err == nil {
			shown.Version, err = s.Artifacts.Version(ctx, caller.ID, in.ID, in.Number)
		}
		if _, byAgent := toolCallOf(ctx); err == nil && a.Kind == artifact.Spreadsheet && !byAgent {
			shown.Rows, err = artifact.Rows(shown.Content)
		}
		return answer(shown, err)
	})

	register(s, operation{
		ID: "artifact_download", Method: get, Path: "/artifacts/{id}/versions/{number}/download", Summary: "Download a version of an artifact",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true,
		Responses: downloadResponses("Its source, or a spreadsheet's file.", "*/*"),
	}, func(ctx context.Context, caller account.Caller, in *artifactDownload) (*download, error) {
		file, err := s.Artifacts.Download(ctx, caller.ID, in.ID, in.Number, in.Format)
		return newDownload(file.Name, file.MediaType, file.Content), err
	})

	register(s, operation{
		ID: "artifact_save", Method: post, Path: "/artifacts/{id}/versions", Summary: "Save your own version of an artifact, or restore an older one",
		Description: "The assistant hears of it with your next message.", Access: signedIn, Risk: risk.Mutating, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *withBody[artifact.ArtifactChange]) (*one, error) {
		return answer(s.Artifacts.Save(ctx, caller.ID, in.ID, in.Body))
	})

	register(s, operation{
		ID: "artifact_report", Method: post, Path: "/artifacts/{id}/versions/{number}/report", Summary: "Tell the assistant how showing a version went",
		Access: signedIn, Risk: risk.Mutating, WhileImpersonating: true,
	}, func(ctx context.Context, caller account.Caller, in *artifactReport) (*nothing, error) {
		return nil, s.Artifacts.Report(ctx, caller.ID, in.ID, in.Number, in.Body.Errors)
	})

	s.registerArtifactState()
}

func (s *Server) registerArtifactState() {
	register(s, operation{
		ID: "artifact_get_state", Method: get, Path: "/artifacts/{id}/state", Summary: "Read a page's key-value store",
		Access: signedIn, Risk: risk.ReadOnly, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *ByID) (*body[ArtifactState], error) {
		return answerState(s.Artifacts.State(ctx, caller.ID, in.ID))
	})

	register(s, operation{
		ID: "artifact_set_state", Method: patch, Path: "/artifacts/{id}/state", Summary: "Set keys of a page's key-value store, which shows at once",
		Access: signedIn, Risk: risk.Mutating, WhileImpersonating: true, ForAgents: true,
	}, func(ctx context.Context, caller account.Caller, in *withBody[ArtifactStateChange]) (*body[ArtifactState], error) {
		return answerState(s.Artifacts.Set(ctx, caller.ID, in.ID, in.Body.Set))
	})
}

func answerState(state artifact.State, err error) (*body[ArtifactState], error) {
	values := make(map[string]any, len(state.Values))
	for key, value := range state.Values {
		values[key] = value
	}
	return answer(ArtifactState{state.Revision, values}, err)
}
