package apptest

import (
	"os"
	"path/filepath"
	"regexp"
	"runtime"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/history/v1"
	"go.temporal.io/api/temporalproto"
	"go.temporal.io/api/workflow/v1"
)

// Workflow describes the newest run of a workflow.
func (a *App) Workflow(id string) *workflow.WorkflowExecutionInfo {
	a.t.Helper()
	described, err := a.Temporal().DescribeWorkflowExecution(a.t.Context(), id, "")
	if err != nil {
		a.t.Fatalf("describe %s: %v", id, err)
	}
	return described.GetWorkflowExecutionInfo()
}

// RecordHistory saves a run of a workflow for the replay test, if PLANCHAT_RECORD_HISTORIES is set.
// It never replaces a history: what an earlier version wrote must stay replayable. With no runID, it takes the newest.
func (a *App) RecordHistory(name, workflowID, runID string) {
	a.t.Helper()
	_, source, _, _ := runtime.Caller(0)
	path := filepath.Join(filepath.Dir(source), "..", "..", "workflows", "testdata", name+".json")
	if _, err := os.Stat(path); err == nil || os.Getenv("PLANCHAT_RECORD_HISTORIES") == "" {
		return
	}
	var recorded history.History
	for events := a.Temporal().GetWorkflowHistory(a.t.Context(), workflowID, runID, false, enums.HISTORY_EVENT_FILTER_TYPE_ALL_EVENT); events.HasNext(); {
		event, err := events.Next()
		if err != nil {
			a.t.Fatal(err)
		}
		recorded.Events = append(recorded.Events, event)
	}
	text, err := temporalproto.CustomJSONMarshalOptions{}.Marshal(&recorded)
	if err != nil {
		a.t.Fatal(err)
	}
	if host, err := os.Hostname(); err == nil {
		text = regexp.MustCompile(`\b`+regexp.QuoteMeta(host)+`\b`).ReplaceAll(text, []byte("host"))
	}
	if err := os.WriteFile(path, append(text, '\n'), 0o600); err != nil {
		a.t.Fatal(err)
	}
}
