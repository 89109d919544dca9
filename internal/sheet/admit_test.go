package sheet_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"planchat/internal/sheet"
)

func TestOnlyTwoLargeWorkbooksAreAdmittedAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		waits := func(sizes ...int64) bool {
			ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
			defer cancel()
			leave, err := sheet.Admit(ctx, sizes...)
			if err == nil {
				leave()
			}
			return errors.Is(err, context.DeadlineExceeded)
		}
		first := must(sheet.Admit(t.Context(), sheet.LargeFile))
		equal(t, "a pair waits for one", waits(sheet.LargeFile, sheet.LargeFile), true)
		second := must(sheet.Admit(t.Context(), sheet.LargeFile))
		equal(t, "a third waits", waits(sheet.LargeFile), true)
		equal(t, "a small one waits", waits(sheet.LargeFile-1), false)
		first()
		second()
		equal(t, "a pair waits once they have left", waits(sheet.LargeFile, sheet.LargeFile), false)
	})
}
