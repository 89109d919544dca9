package sheet

import (
	"context"

	"golang.org/x/sync/semaphore"
)

const (
	// LargeFile is the size from which a workbook can take so much memory that a process holds only maxLarge at a time.
	LargeFile = 100 << 10
	maxLarge  = 2
)

var large = semaphore.NewWeighted(maxLarge)

// Admit waits until there is room to [Read] files of these sizes. The caller leaves once it has dropped their workbooks,
// and asks for no more before that, since two who did could wait for each other.
func Admit(ctx context.Context, sizes ...int64) (leave func(), err error) {
	var places int64
	for _, size := range sizes {
		if size >= LargeFile {
			places = min(places+1, maxLarge)
		}
	}
	if places == 0 {
		return func() {}, nil
	}
	if err := large.Acquire(ctx, places); err != nil {
		return nil, err
	}
	return func() { large.Release(places) }, nil
}
