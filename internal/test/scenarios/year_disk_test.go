package scenarios_test

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	"github.com/operator/operator/internal/test/oracle"
	. "github.com/operator/operator/internal/test/testbed"
)

// diskYear plays `operator run` on a disk that lasts. Only a real binary can be killed.
type diskYear struct {
	*year
	computer *machine
	curses   *yearDeck[yearCurse]

	// wiped says that the disk is new, and unfinished that the last cycle was killed.
	wiped      bool
	unfinished bool
	// started counts the cycles that have run the suite on this disk, and journal is what it last held.
	started int
	journal string
}

func newDiskYear(y *year) *diskYear {
	d := &diskYear{year: y, computer: y.laptop(), curses: yearCurses()}
	if *yearBinary != "" {
		d.curses = yearCurses(killedByTheSuite.times(3), killedAtARequest.times(4))
	}

	d.computer.env["GITHUB_API_URL"] = y.sinks.url
	d.computer.env["GITHUB_REPOSITORY"] = githubtest.Repository
	d.computer.env["OPERATOR_WEBHOOK_URL"] = y.sinks.url + secretPath
	d.computer.env["OPERATOR_ESCALATE"] = "true"
	d.computer.env["ANSWERS"] = y.world.answers
	// Several years play at once, and a cycle is short. So threads and collections only cost time.
	d.computer.env["GOMAXPROCS"] = "1"
	d.computer.env["GOGC"] = "400"

	return d
}

// mayEdit is false after a kill. An edit made then might be the killed suite's, and is rightly refused.
func (d *diskYear) mayEdit() bool { return !d.unfinished }

func (d *diskYear) mustTest() []string {
	if *yearBinary == "" {
		return nil
	}

	return []string{"kills"}
}

func (d *diskYear) playDay() {
	d.Do(func() { d.Now = d.Now.Truncate(day).Add(day + 6*time.Hour) })
	if d.chance(1) && d.chance(50) {
		d.wipe()
	}

	d.files = d.world.files()
	d.checkOut(d.computer.dir)
	runs := d.world.prepare()
	luck := d.drawLuck(d.curses)

	// After a kill, the next cycle's first requests tell of it, so a kill at one would not show that it had decided.
	if d.unfinished && luck.curse == killedAtARequest {
		luck.curse = killedByTheSuite
	}
	j := d.run(luck)

	runs = d.world.asked(runs)
	d.unfinished = luck.killed
	d.wiped = d.wiped && luck.killed
	d.judge(j, luck, false, oracle.Job{
		Runs:     runs,
		Decided:  luck.curse == killedAtARequest,
		Recorded: true,
	})
	d.checkRecords(len(runs) > 0)
}

// wipe replaces the disk. The next cycle is told that earlier ones are missing, as the docs advise.
func (d *diskYear) wipe() {
	Must(d.t, os.RemoveAll(d.computer.path(".operator")))
	d.wiped = true
	d.started = 0
	d.journal = ""

	d.oracle.LoseJournal()
	d.done["lost journals"]++
	d.note("the disk is wiped")
}

func (d *diskYear) run(luck *yearLuck) job {
	args := []string{"run", "--now", d.Clock().Add(luck.skew).Format(time.RFC3339)}
	if d.wiped {
		args = append(args, "--streak-unknown")
	}

	if *yearBinary == "" {
		return d.computer.operator(args...)
	}

	return d.runBinary(luck, args)
}

// runBinary runs the operator as a child, which a curse ends with SIGKILL.
func (d *diskYear) runBinary(luck *yearLuck, args []string) job {
	ctx, kill := context.WithCancel(d.t.Context())
	defer kill()

	cmd := exec.CommandContext(ctx, *yearBinary, args...)
	gone := make(chan struct{})

	switch luck.curse {
	case killedByTheSuite:
		// The shell becomes the operator, so the script is given that very process.
		launch := []string{"-c", `export VICTIM=$$; exec "$@"`, "sh", *yearBinary}
		cmd = exec.CommandContext(ctx, "sh", append(launch, args...)...)
	case killedAtARequest:
		luck.killAfter(luck.random.IntN(2), isWrite, func() {
			kill()
			<-gone
		})
	}

	j := d.waitFor(cmd)
	close(gone)
	d.Do(func() { luck.killed = j.code < 0 })

	return j
}

// waitFor runs a command on the computer. Its code is negative if a signal ended it.
func (d *diskYear) waitFor(cmd *exec.Cmd) job {
	log, err := os.Create(filepath.Join(d.scratch, "log"))
	Must(d.t, err)
	defer log.Close()

	cmd.Dir = d.computer.dir
	cmd.Env = d.environment(d.computer.env)
	cmd.Stdout = log
	cmd.Stderr = log
	Must(d.t, cmd.Start())
	_ = cmd.Wait() // the exit code says how it ended

	return job{
		t:         d.t,
		code:      cmd.ProcessState.ExitCode(),
		log:       Read(d.t, log.Name()),
		workspace: cmd.Dir,
		out:       ".operator/out",
	}
}

// checkRecords checks that the journal only grows, and has every cycle that ran the suite, the killed ones too.
func (d *diskYear) checkRecords(ranTheSuite bool) {
	if ranTheSuite {
		d.started++
	}
	if d.unfinished {
		return
	}

	journal := d.computer.read(".operator/decisions/support.jsonl")
	if !strings.HasPrefix(journal, d.journal) {
		d.complain(recordLost, "the journal no longer starts with what it held")
	}
	d.journal = journal

	recorded := strings.Count(journal, `"kind":"decision"`)
	if recorded < d.started {
		d.complain(cycleUnrecorded, "the journal has %d of %d cycles", recorded, d.started)
		d.started = recorded
	}
}
