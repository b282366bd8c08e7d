package e2e_test

import (
	"fmt"
	"runtime"
	"testing"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestInstallsOutliveTheCheckout(t *testing.T) {
	t.Parallel()
	origin, installs := newProject(t), newProject(t)
	origin.sh(fmt.Sprintf(`cd %q && cp -r go.mod go.sum main.go internal Makefile LICENSE README.md "$OLDPWD"`, Path()))
	origin.commit()
	installs.sh(fmt.Sprintf(`git clone --quiet file://%s clone
		make -C clone dist VERSION=v1.2.3 PLATFORMS=%s/%s
		tar -xzf clone/dist/*.tar.gz && mv operator_v1.2.3_* released
		GOBIN=$PWD/installed CGO_ENABLED=0 go -C clone install -trimpath .
		rm -rf clone %[1]s`, origin.dir, runtime.GOOS, runtime.GOARCH))
	Contains(t, installs.sh("released/operator --version; ls released"), "operator version v1.2.3", "LICENSE")
	Contains(t, installs.sh("installed/operator --version"), "operator version")

	p := example(t, "northwind").using("digline/bin").with("OPERATOR_SCENARIO=wobble")
	for _, kind := range []string{"released", "installed"} {
		p.outcome(p.exits(0, installs.dir+"/"+kind+"/operator", "run", python)).is(cycle.Draw, 2)
	}
}

func TestHelpAndCompletions(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for _, command := range []string{"run", "check", "init", "decide", "dossier", "answer", "history", "backtest", "tune", "audit", "measure", "action"} {
		Contains(t, p.exits(0, "operator", command, "--help"), "Examples:")
	}
	p.sh("operator completion bash | bash -n")
	Contains(t, p.exits(0, "operator", "__complete", "run", "--fa"), "--fail-on")
	Contains(t, p.exits(2, "operator", "promote"), "unknown command")
	Contains(t, p.exits(2, "operator", "run"), "operator init")
}
