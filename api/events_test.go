package api_test

import (
	"net/http"
	"strings"
	"testing"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/scripted"
)

func TestAStreamPicksUpInMidAnswer(t *testing.T) {
	t.Parallel()
	for name, separate := range map[string]bool{"in one process": false, "with the worker in another": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			app := apptest.Start(t, func(s *apptest.Settings) { s.Options.Worker = !separate })
			if separate {
				app.Replica(func(s *apptest.Settings) { s.Options.Worker = true })
			}
			ada := app.User("ada")
			first, chat := ada.Events(), ada.NewChat()
			early, late := scripted.NewHold(), scripted.NewHold()
			start := strings.Repeat("<😀>\x01", 3000) // Several notes long, and it grows when escaped.
			app.Model.Queue(scripted.Think("Hm").Say(start).Wait(early).Say(" middle").Wait(late).Say(" end"))
			reply := chat.Send("Hi").ReplyID
			first.WaitText(reply, start)

			second := ada.Events()
			second.WaitText(reply, start)
			first.Close()
			early.Release()
			second.WaitText(reply, start+" middle")

			first.Resume(ada.At(app.Replica(apptest.NoWorker).URL))
			first.WaitText(reply, start+" middle")
			apptest.Eventually(t, "a reload shows the partial text", func() bool { return chat.Messages()[1].Text() == start+" middle" })
			second.Close()
			late.Release()
			apptest.Equal(t, "reply", first.WaitFinished(reply).Text(), start+" middle end")

			second.Resume(ada)
			apptest.Equal(t, "reply that ended meanwhile", second.WaitFinished(reply).Text(), start+" middle end")
		})
	}
}

func TestStopReachesAWorkerInAnotherProcess(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada := app.User("ada").At(app.Replica(apptest.NoWorker).URL)
	events, chat := ada.Events(), ada.NewChat()
	app.Model.Queue(scripted.Say("Half").Wait(scripted.NewHold()))
	reply := chat.Send("Hi").ReplyID
	events.WaitText(reply, "Half")

	chat.Stop()

	stopped := events.WaitFinished(reply)
	apptest.Equal(t, "reply", []string{stopped.Status, stopped.Text()}, []string{"stopped", "Half"})
}

func TestAClientThatCannotResumeIsToldToReload(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.NoWorker)
	ada := app.User("ada")
	ada.NewChat()
	ada.NewChat()
	app.Exec(`DELETE FROM events WHERE id = 1`)
	for _, lastID := range []string{"0", "3", "soon", "-5", "9223372036854775807", "-9223372036854775808"} {
		events := ada.With("Last-Event-ID", lastID).Events()
		next := events.Next("any event", func(apiclient.Event) bool { return true })
		apptest.Equal(t, "after "+lastID, []string{next.Name, next.ID}, []string{"resync", "2"})
		events.Close()
	}
	next := ada.With("Last-Event-ID", "1").Events().Next("any event", func(apiclient.Event) bool { return true })
	apptest.Equal(t, "after a kept event", []string{next.Name, next.ID}, []string{"conversation.updated", "2"})
}

func TestAStreamCarriesOnlyItsUsersConversations(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t)
	ada, ben := app.User("ada"), app.Admin("ben")
	adas, bens, chat := ada.Events(), ben.With("Last-Event-ID", "0").Events(), ada.NewChat()
	hold := scripted.NewHold()
	app.Model.Queue(scripted.Say("Secret").Wait(hold))
	reply := chat.Send("Secret").ReplyID
	adas.WaitText(reply, "Secret")

	bensLater := ben.Events()
	ben.Refused(http.StatusNotFound, "not_found", http.MethodPost, chat.Path+"/stop", nil)
	hold.Release()
	apptest.Equal(t, "the owner's reply", adas.WaitFinished(reply).Status, "done")

	own := ben.NewChat().Send("Mine").ReplyID
	for _, stream := range []*apiclient.Stream{bens, bensLater} {
		stream.WaitFinished(own)
		for _, e := range stream.Seen {
			if strings.Contains(e.Data, "Secret") || strings.Contains(e.Data, chat.ID) {
				t.Errorf("another user got %s %s", e.Name, e.Data)
			}
		}
	}
}

func TestAStreamEndsWithItsSession(t *testing.T) {
	t.Parallel()
	app := apptest.Start(t, apptest.NoWorker)
	ada := app.SignedIn("ada")
	events := ada.At(app.Replica().URL).Events()

	ada.Must(http.MethodDelete, "/session", nil, nil)

	events.WaitClosed()
	apptest.Equal(t, "last event", events.Seen[len(events.Seen)-1].Name, "account.changed")
}
