package gate

import (
	"testing"
	"testing/synctest"
	"time"

	"planchat/internal/tool"
)

func TestProgressRestartsTheTimeOfABuiltInToolAndNotOfAService(t *testing.T) {
	for service, want := range map[string]time.Duration{"": 14 * time.Minute, "notes": 10 * time.Minute} {
		synctest.Test(t, func(t *testing.T) {
			start, half := time.Now(), tool.Progress{Done: 1, Total: 2}
			timedOut := make(chan time.Duration, 1)
			r := &run{Gate: &Gate{Timeout: 10 * time.Minute}}
			r.plan.Service.ID = service
			r.deadline = time.AfterFunc(r.Timeout, func() { timedOut <- time.Since(start) })
			for _, progress := range []tool.Progress{half, {}} {
				time.Sleep(2 * time.Minute)
				r.report(progress)
			}
			if got := <-timedOut; got != want {
				t.Errorf("the call of service %q timed out after %s, want %s", service, got, want)
			}
			if shown := *r.progress.Load(); shown != half {
				t.Errorf("progress shown after a mere sign of life = %v, want %v", shown, half)
			}
		})
	}
}
