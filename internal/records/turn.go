package records

import (
	"context"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/operator/operator/internal/disk"
)

const (
	// longestWait is more than a cycle takes to deliver, retries included.
	longestWait = 10 * time.Minute
	askEvery    = 10 * time.Millisecond
)

// TakeTurn waits until no other cycle on this disk is between its decision and
// its receipts, so that each sees what the last one told the sinks.
//
// If the turn cannot be had, the cycle goes ahead without it: a duplicate is better than a miss.
func (k *Keeper) TakeTurn(ctx context.Context) (end func()) {
	ctx, cancel := context.WithTimeout(ctx, longestWait)
	defer cancel()

	_ = disk.MakeIgnored(filepath.Dir(k.at.Path)) // the suite may have removed it

	turn := flock.New(k.at.Path+".turn.lock", flock.SetPermissions(0o666))
	_, _ = turn.TryLockContext(ctx, askEvery)

	return func() { _ = turn.Close() }
}
