//go:build unix

package child

import (
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/operator/operator/internal/test/testbed"
)

func TestChildrenGetNoSecret(t *testing.T) {
	t.Parallel()
	environ := []string{
		"PATH=" + os.Getenv("PATH"),
		"MODEL_KEY=kept",
		"GITHUB_SHA=abc",
		"INPUT_GITHUB-TOKEN=gone",
		"ACTIONS_RUNTIME_TOKEN=gone",
		"GITHUB_OUTPUT=gone",
		"GITHUB_TOKEN=gone",
		"OPERATOR_WEBHOOK_URL=gone",
		"RENAMED=Bearer long-gone-token",
	}
	runner := NewRunner(environ, []string{"long-gone-token", ""}, io.Discard)

	got, err := runner.Output(t.Context(), t.TempDir(), "env")

	testbed.Must(t, err)
	testbed.Contains(t, got, "MODEL_KEY=kept", "GITHUB_SHA=abc")
	testbed.Lacks(t, got, "gone")
}

func TestProgramsAreFoundOnTheRunnersPath(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	bin := filepath.Join(dir, "bin")
	testbed.Must(t, os.Mkdir(bin, 0o777))
	testbed.Must(t, os.Symlink("/bin/sh", filepath.Join(bin, "own-shell")))

	tests := []struct {
		name    string
		path    string
		program string
		want    error
	}{
		{name: "only on the runner's PATH", path: bin, program: "own-shell"},
		{name: "only on this process's PATH", path: bin, program: "sh", want: exec.ErrNotFound},
		{name: "under a relative entry of PATH", path: "bin", program: "own-shell", want: exec.ErrDot},
		{name: "named from the child's folder", program: "bin/own-shell"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			runner := NewRunner([]string{"PATH=" + tt.path}, nil, io.Discard)

			if _, err := runner.LookPath(dir, tt.program); !errors.Is(err, tt.want) {
				t.Errorf("looking for it gave %v, want %v", err, tt.want)
			}
			if _, err := runner.Output(t.Context(), dir, tt.program, "-c", ":"); !errors.Is(err, tt.want) {
				t.Errorf("running it gave %v, want %v", err, tt.want)
			}
		})
	}
}

func TestNothingOutlivesItsRun(t *testing.T) {
	t.Parallel()

	// The grandchild adds to a log for as long as it lives.
	const grandchild = "while :; do echo >> log; sleep 0.05; done"

	tests := []struct {
		name    string
		script  string
		timeout time.Duration
		want    error
	}{
		{
			name:    "a child that ignores the request to stop",
			script:  "(trap '' TERM; " + grandchild + ") & trap '' TERM; wait",
			timeout: 500 * time.Millisecond,
			want:    context.DeadlineExceeded,
		},
		{
			name:    "a child that ends before its own child",
			script:  "(" + grandchild + ") >/dev/null 2>&1 & until [ -s log ]; do sleep 0.05; done",
			timeout: time.Minute,
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			ctx, cancel := context.WithTimeout(t.Context(), tt.timeout)
			defer cancel()

			_, err := NewRunner(os.Environ(), nil, io.Discard).Run(ctx, dir, io.Discard, "sh", "-c", tt.script)
			if !errors.Is(err, tt.want) {
				t.Errorf("got %v, want %v", err, tt.want)
			}

			time.Sleep(100 * time.Millisecond)
			before := testbed.Read(t, dir, "log")
			time.Sleep(300 * time.Millisecond)
			testbed.Equal(t, "the grandchild's log", testbed.Read(t, dir, "log"), before)
		})
	}
}
