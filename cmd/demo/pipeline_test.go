package main

import (
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
)

func TestTheDemosTransformAgentRuns(t *testing.T) {
	t.Parallel()
	v := startVisit(t)
	v.ask(promptOf("A transform agent").De, true)
	id := apiclient.Get[struct{ Items []struct{ ID string } }](v.ada, "/pipelines").Items[0].ID
	run := v.ada.WaitRun(v.events, v.ada.StartRun(id, v.ada.Upload("a.csv", []byte("Name,Town\nOla, Oslo\nBo,Lund\nOla,Oslo\n"))), "review")
	v.ada.Review(run, "approve")
	run = v.ada.WaitRun(v.events, run, "done")
	apptest.Equal(t, "the result", string(v.ada.Download(run.Steps[2].Output)), "Name,Town\nBo,Lund\nOla,Oslo\n")
}
