package scenarios_test

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/operator/operator/internal/test/testbed"
)

func TestResultsThatAreNoPlainFileAreASystemError(t *testing.T) {
	t.Parallel()

	socket := filepath.Join(tempDir(t), "s")
	listener, err := net.Listen("unix", socket)
	Must(t, err)
	t.Cleanup(func() { listener.Close() })

	for _, tt := range []struct{ name, command string }{
		{name: "a FIFO", command: "mkfifo"},
		{name: "a link to a FIFO", command: `mkfifo fifo; ln -s "$PWD/fifo"`},
		{name: "a link to a device", command: "ln -s /dev/zero"},
		{name: "a link to a socket", command: fmt.Sprintf("ln -s %q", socket)},
		{name: "a folder", command: "mkdir"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.files["suite.sh"] = tt.command + ` "$OPERATOR_RESULTS"`

			r.cycles(green).gives("verdict=system-error")

			Contains(t, r.only("system-error").Body, "is not a plain file")
		})
	}
}

func TestAnInputThatIsAFIFOIsRefused(t *testing.T) {
	t.Parallel()

	for _, file := range []string{"operator.toml", "baseline.jsonl", workflowFile} {
		t.Run(file, func(t *testing.T) {
			t.Parallel()
			m := newRepo(t).machine()
			m.pull()
			Must(t, os.Remove(m.path(file)))
			Must(t, exec.CommandContext(t.Context(), "mkfifo", m.path(file)).Run())

			Contains(t, m.operator("check").exits(2).log, "not a plain file")
			Contains(t, m.operator("run").exits(2).log, "not a plain file")
		})
	}
}
