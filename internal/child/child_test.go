//go:build unix

package child

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/operator/operator/internal/test/testbed"
)

func TestChildrenGetNoSecret(t *testing.T) {
	environ := []string{
		"PATH=" + os.Getenv("PATH"), "MODEL_KEY=kept", "GITHUB_SHA=abc", "INPUT_GITHUB-TOKEN=gone", "ACTIONS_RUNTIME_TOKEN=gone", "GITHUB_OUTPUT=gone",
		"GITHUB_TOKEN=gone", "OPERATOR_WEBHOOK_URL=gone", "RENAMED=Bearer long-gone-token",
	}
	got, err := NewRunner(environ, []string{"long-gone-token", ""}, io.Discard).Output(t.Context(), ".", "env")
	testbed.Must(t, err)
	testbed.Contains(t, got, "MODEL_KEY=kept", "GITHUB_SHA=abc")
	testbed.Lacks(t, got, "gone")
}

func TestNothingOutlivesItsRun(t *testing.T) {
	for script, want := range map[string]error{
		`(trap '' TERM; while :; do echo >> log; sleep 0.05; done) & trap '' TERM; wait`: context.DeadlineExceeded,
		`(while :; do echo >> log; sleep 0.05; done) >/dev/null 2>&1 & sleep 0.1`:        nil,
	} {
		dir := t.TempDir()
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		if want != nil {
			cancel()
			ctx, cancel = context.WithTimeout(t.Context(), 500*time.Millisecond)
		}
		_, err := NewRunner(os.Environ(), nil, io.Discard).Run(ctx, dir, io.Discard, "sh", "-c", script)
		if cancel(); !errors.Is(err, want) {
			t.Errorf("got %v, want %v", err, want)
		}
		time.Sleep(100 * time.Millisecond)
		before := testbed.Read(t, filepath.Join(dir, "log"))
		time.Sleep(300 * time.Millisecond)
		testbed.Equal(t, "the grandchild's log", testbed.Read(t, filepath.Join(dir, "log")), before)
	}
}
