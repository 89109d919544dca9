package apiclient

import (
	"net/http"
	"slices"
)

// Run is a run of a transform agent.
type Run struct {
	ID, Name, Status, Model string
	PipelineID              string `json:"pipeline_id"`
	Step                    int
	Error                   struct{ Code, Message string }
	Usage                   struct {
		InputTokens int `json:"input_tokens"`
	}
	Steps []RunStep
}

// RunStep is one step of a run.
type RunStep struct {
	Title, Summary           string
	ConversationID           string `json:"conversation_id"`
	ReviewID                 string `json:"review_id"`
	Input, Output, Corrected File
}

// Path is the run's, below the API's root.
func (r Run) Path() string { return "/runs/" + r.ID }

// NewPipeline defines a transform agent with these steps, and returns its id.
func (c *Client) NewPipeline(name string, steps []JSON, fields ...JSON) string {
	c.T.Helper()
	var created struct{ ID string }
	c.Must(http.MethodPost, "/pipelines", merged(append(fields, JSON{"name": name, "steps": steps})), &created)
	return created.ID
}

// StartRun runs a transform agent on a file.
func (c *Client) StartRun(pipelineID string, file File, fields ...JSON) (run Run) {
	c.T.Helper()
	c.Must(http.MethodPost, "/pipelines/"+pipelineID+"/runs", merged(append(fields, JSON{"file_id": file.ID})), &run)
	return run
}

// Review decides at the gate at which a run waits.
func (c *Client) Review(run Run, decision string, fields ...JSON) {
	c.T.Helper()
	c.Must(http.MethodPost, "/reviews/"+run.Steps[run.Step-1].ReviewID, merged(append(fields, JSON{"decision": decision})), nil)
}

// Download returns a file's bytes.
func (c *Client) Download(file File) []byte {
	c.T.Helper()
	response := c.Do(http.MethodGet, "/files/"+file.ID+"/content", nil)
	if response.Status != http.StatusOK {
		c.T.Fatalf("download %s = %d %s", file.Name, response.Status, response.Body)
	}
	return response.Body
}

// WaitRun returns a run once it has this status, and fails if it comes to rest in another.
func (c *Client) WaitRun(events *Stream, run Run, status string) Run {
	c.T.Helper()
	for {
		if run = Get[Run](c, run.Path()); run.Status == status {
			return run
		} else if !slices.Contains([]string{"running", "waiting"}, run.Status) {
			c.T.Fatalf("the run is not %s: %+v", status, run)
		}
		events.Next("a change of the run", func(e Event) bool { return e.Name == "run.changed" || e.Name == "approval.opened" })
	}
}
