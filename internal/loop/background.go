package loop

import (
	"context"
	"sync"
	"time"
)

// inBackground starts f and returns a function that waits for its result.
func inBackground[T any](f func() T) (wait func() T) {
	wait = sync.OnceValue(f)
	go wait()

	return wait
}

// A runner allows 7 seconds after a signal. These are what is left once a child
// has had its grace. The record gets the longer share: the next cycle can deliver from it.
const (
	lastDelivery = 2 * time.Second
	lastUpload   = 2500 * time.Millisecond
)

// afterSignal returns a context that outlasts ctx by d.
func afterSignal(ctx context.Context, d time.Duration) (context.Context, context.CancelFunc) {
	lasting, cancel := context.WithCancel(context.WithoutCancel(ctx))
	stopWatching := context.AfterFunc(ctx, func() { time.AfterFunc(d, cancel) })

	return lasting, func() {
		stopWatching()
		cancel()
	}
}
