package loop

import (
	"context"
	"fmt"
	"io"
	"time"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/deliver"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/journal"
)

// Archive keeps the journal where the machine does not last from cycle to cycle.
type Archive interface {
	// Restore brings j up to date, and reports whether this job repeats an older one.
	Restore(ctx context.Context, j *journal.File, cadence config.Cadence, now time.Time) (stale bool, err error)
	// Store keeps a cycle's files, and returns their id.
	Store(ctx context.Context, files artifact.Files, now time.Time) (string, error)
}

// Operator is a watch with all that it needs from the world around it.
type Operator struct {
	*Watch
	// Journal, Workflow and Python are the flags of those names, and may be empty.
	Journal, Workflow, Python string
	Out                       string
	StreakUnknown             bool

	Job      Job
	Delivery deliver.Settings
	// Archive is nil where the journal stays on disk.
	Archive Archive
	Runner  *child.Runner
	Log     io.Writer
	Now     func() time.Time
}

// Job is what a CI system says about the job that the operator runs in. It is zero elsewhere.
type Job struct {
	// CI says that the disk is new, so that a missing journal proves nothing.
	CI bool
	// Container says that the operator runs in its own image.
	Container bool
	URL       string
	// Workflow is the calling workflow's path, and Fired the cron line that started it.
	Workflow, Fired string
	// Fetch gets a file as it was when the job started, for when the checkout lacks it.
	Fetch func(ctx context.Context, path string) ([]byte, error)
	// Server and Token are for the push probe.
	Server, Token string
	// Retention is how long an artifact lasts, where that is known.
	Retention time.Duration
	Manifest  artifact.Manifest
}

func (o *Operator) logf(format string, args ...any) {
	fmt.Fprintln(o.Log, display.Log("operator: "+fmt.Sprintf(format, args...)))
}
