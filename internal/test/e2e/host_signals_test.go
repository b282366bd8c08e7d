package e2e_test

import (
	"os"
	"syscall"
	"testing"

	. "github.com/operator/operator/internal/test/testbed"
)

// quickGo stands in for go build, and hands over the operator that the tests have built already.
const quickGo = `#!/bin/sh
until [ "$1" = -o ]; do shift; done
printf '#!/bin/sh\nexec operator run\n' > "$2"
chmod +x "$2"
`

func TestTheHostActionForwardsEachSignal(t *testing.T) {
	t.Parallel()

	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGQUIT} {
		t.Run(signal.String(), func(t *testing.T) {
			t.Parallel()
			p, _ := shellProject(t)
			p.write("bin/go", quickGo)
			Must(t, os.Chmod(p.path("bin/go"), 0o755))

			node := p.with("PATH="+pathWith(p.path("bin"))).hang("node", Path("host", "index.js"))
			defer func() { _ = syscall.Kill(-node.Process.Pid, syscall.SIGKILL) }() // for an operator that is orphaned

			Equal(t, "the exit code", end(t, node, signal), 3)
			Same(t, "the journal", p.endings(shellJournal), []string{"interrupted"})
		})
	}
}
