package e2e_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

// installScript takes a repository, an OS and an architecture. It installs from a
// release archive and with go install, and then removes every copy of the source.
const installScript = `git clone --quiet file://%s clone
make -C clone dist VERSION=v1.2.3 PLATFORMS=%s/%s
tar -xzf clone/dist/*.tar.gz && mv operator_v1.2.3_* released
GOBIN=$PWD/installed CGO_ENABLED=0 go -C clone install -trimpath .
rm -rf clone %[1]s`

func TestInstallsOutliveTheCheckout(t *testing.T) {
	t.Parallel()

	origin := newProject(t)
	origin.copySource(".", "Makefile", "LICENSE", "README.md")
	origin.commit()

	installs := newProject(t)
	installs.sh(fmt.Sprintf(installScript, origin.dir, runtime.GOOS, runtime.GOARCH))
	Contains(t, installs.sh("released/operator --version; ls released"), "operator version v1.2.3", "LICENSE")
	Contains(t, installs.sh("installed/operator --version"), "operator version")

	p := example(t, "northwind").using("digline/bin").with("OPERATOR_SCENARIO=wobble")
	for _, binary := range []string{"released/operator", "installed/operator"} {
		log := p.exits(0, installs.path(binary), "run", pythonOnPath)
		p.outcome(log).is(cycle.Draw, 2)
	}
}

func TestHelpAndCompletions(t *testing.T) {
	t.Parallel()

	p := newProject(t)
	for _, command := range []string{
		"run", "check", "init", "decide", "dossier", "answer",
		"history", "backtest", "tune", "audit", "measure", "action",
	} {
		Contains(t, p.operator(command, "--help"), "Examples:")
	}

	p.sh("operator completion bash | bash -n")
	Contains(t, p.operator("__complete", "run", "--fa"), "--fail-on")

	Contains(t, p.exits(2, "operator", "promote"), "unknown command")
	Contains(t, p.exits(2, "operator", "run"), "operator init")
}
