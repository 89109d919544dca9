package api_test

import (
	"net/http"
	"testing"
	"time"

	"planchat/internal/apptest"
	"planchat/internal/apptest/apiclient"
	"planchat/internal/config"
)

func TestRetentionDeletesWhatIsOldAndLeavesWhatStillWaits(t *testing.T) {
	t.Parallel()
	month := config.Duration{Duration: 30 * 24 * time.Hour}
	d := openDesk(t, func(s *apptest.Settings) {
		s.Retention.AuditLog, s.Retention.Conversations, s.Options.SweepInterval = month, month, 10*time.Millisecond
	})
	old := d.chat
	d.turn(use("echo", `{"text":"old"}`))
	d.chat = d.ada.NewChat()
	d.begin(use("add_note", `{"text":"waiting"}`))
	d.events.NextApproval()
	pinged := d.ada.NewChat()
	callStaff(d.ada, pinged, object{"reason": "Help"})
	root := d.Admin("root")
	root.Must(http.MethodPut, "/admin/users/"+idOf(d.ada)+"/budget", object{"own": []object{}}, nil)
	d.Exec(`UPDATE audit_actions SET created_at = created_at - interval '31 days';
		UPDATE events SET created_at = created_at - interval '2 days';
		UPDATE audit_log SET created_at = created_at - interval '31 days', finished_at = finished_at - interval '31 days';
		UPDATE conversations SET updated_at = updated_at - interval '31 days'`)
	root.Must(http.MethodPatch, "/admin/users/"+idOf(d.ada), object{}, nil)
	recent := d.ada.NewChat()

	d.events.Wait("the old conversation's end", func(e apiclient.Event) bool { return e.Name == "conversation.deleted" })
	d.ada.Refused(http.StatusNotFound, "not_found", http.MethodGet, old.Path, nil)
	apptest.Equal(t, "the others", []string{d.chat.Get().Status, recent.Get().Status}, []string{"waiting", "idle"})
	apptest.Eventually(t, "old events and ended audit rows are gone", func() bool {
		return apptest.Value[bool](d.App, `SELECT NOT EXISTS (SELECT FROM events WHERE created_at < now() - interval '1 day')
			AND (SELECT array_agg(tool) FROM audit_log) = '{add_note}' AND (SELECT array_agg(action) FROM audit_actions) = '{user_update}'`)
	})
	apptest.Equal(t, "the one that waits for staff", pinged.Get().Status, "idle")
}
