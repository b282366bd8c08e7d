package e2e_test

import (
	"os"
	"strconv"
	"syscall"
	"testing"
	"time"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

// runnerGrace is how long a CI runner waits between its signal and killing the job.
const runnerGrace = 7 * time.Second

func TestASignalInMidRun(t *testing.T) {
	t.Parallel()

	p := scripted(t, threeOfThree, 12).with("RUNS=R", "HANG=1")
	cmd := p.command("operator", "run", pythonOnPath)
	Must(t, cmd.Start())
	suite := p.awaitHang()

	Must(t, cmd.Process.Signal(syscall.SIGTERM))
	kill := time.AfterFunc(runnerGrace, func() { _ = cmd.Process.Kill() })
	defer kill.Stop()

	err := cmd.Wait()
	if cmd.ProcessState.ExitCode() != 3 {
		t.Errorf("the operator ended with %v, want exit 3", err)
	}

	p.outcome("").is(cycle.SystemError, 2).says("interrupted", "`llm_rubric` on `case-0`")

	// The suite's process is gone too.
	p.sh("! kill -0 " + strconv.Itoa(suite))
}

// awaitHang waits until the suite hangs, and returns the id of its process.
func (p *project) awaitHang() int {
	p.t.Helper()

	deadline := time.Now().Add(2 * time.Minute)
	for time.Now().Before(deadline) {
		// The file is missing or empty until then.
		text, _ := os.ReadFile(p.path("hanging"))
		if pid, err := strconv.Atoi(string(text)); err == nil {
			return pid
		}

		time.Sleep(20 * time.Millisecond)
	}

	p.t.Fatal("the suite never reached the run in which it hangs")

	return 0
}

func TestARunThatTimesOut(t *testing.T) {
	t.Parallel()

	p := scripted(t, threeOfThree, 12)
	p.edit("operator.toml", "[budget]", "[budget]\n"+`run_timeout = "2s"`)

	p.with("HANG=0").cycle(pythonOnPath).is(cycle.SystemError, 1).says("timed out")
}
