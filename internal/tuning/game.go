package tuning

import (
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/play"
)

// Work is counted and not timed, so that a slow machine gives the same figures. One
// unit is about what it takes to measure and weigh one check once.
const (
	checkWork = 1_000_000
	tuneWork  = 2_500_000

	// mostChecksToCheck is the largest suite of which checkWork plays a few cycles.
	mostChecksToCheck = 20_000
)

const (
	// Horizon is the most cycles that a fault is given to be noticed in.
	Horizon = 20
	// lifetime is how many healthy cycles are played in one world.
	lifetime = 50
	// mostTrials is more than any figure that is shown needs.
	mostTrials = 400
	// workers bounds the memory, since each holds a whole suite.
	workers = 2
)

// player is a rule that can be played, of either kind.
type player interface {
	Cycle(play.World, *rand.Rand) play.Result
}

// game is one suite under one setting.
type game struct {
	Setting
	size        cycle.Size
	calibration cycle.Calibration
	errors      float64
	// lines has one for each check of its worlds, in their order.
	lines []cycle.Line
	// seed chooses its worlds.
	seed uint64
	// setUp returns a world, a rule that is ready to watch it, and the work that this took.
	setUp func(*rand.Rand) (play.World, player, int)
}

// predict plays a game. Half of the work goes to healthy cycles, and the faults share the rest.
func predict(g game, work int) Prediction {
	faults := g.faults()
	lives := make([][]life, workers)
	notices := make([]Notice, len(faults))

	var jobs []func()
	for i := range lives {
		jobs = append(jobs, func() { lives[i] = g.table(i, work/2/workers).playHealthy() })
	}
	for i, f := range faults {
		jobs = append(jobs, func() { notices[i] = g.table(workers+i, work/2/len(faults)).playFault(f) })
	}
	runAll(jobs)

	p := Prediction{Setting: g.Setting, WorstCase: g.WorstCase(g.size), Errors: g.errors, Notices: notices}
	p.addHealthy(slices.Concat(lives...), g.size)

	return p
}

// runAll runs the jobs, a few at a time, and waits for them.
func runAll(jobs []func()) {
	var running sync.WaitGroup
	slots := make(chan struct{}, workers)

	for _, job := range jobs {
		slots <- struct{}{}
		running.Go(func() {
			job()
			<-slots
		})
	}
	running.Wait()
}

// table is one job's share of a game. It has its own worlds and its own work, so no job affects another.
type table struct {
	game
	job int
	// left is the work that it may still do.
	left int

	// These are of the trial in play.
	world  play.World
	player player
	random *rand.Rand
}

func (g game) table(job, work int) *table { return &table{game: g, job: job, left: work} }

// begin sets a trial up. Under any setting, a trial of the same number has the same world.
func (t *table) begin(trial int) {
	t.random = rand.New(rand.NewPCG(t.seed, uint64(t.job*mostTrials+trial)))

	var work int
	t.world, t.player, work = t.setUp(t.random)
	t.left -= work
}

// cycle plays one cycle, and counts its work: each check's past is taken up and
// put away, each run looks over all the checks, and each call measures some.
func (t *table) cycle() play.Result {
	const perRun = 10

	result := t.player.Cycle(t.world, t.random)

	checks := len(t.lines)
	measured := result.Calls * checks / max(t.size.Cases, 1)
	t.left -= checks/2 + result.Runs*(perRun+checks/16) + measured/2

	return result
}

// life is the healthy cycles of one world.
type life struct {
	cycles, wakes int
	// suites is their cost, in whole runs.
	suites float64
}

// playHealthy plays worlds in which nothing is wrong, and at least one cycle.
func (t *table) playHealthy() []life {
	var lives []life
	for len(lives) == 0 || t.left > 0 && len(lives) < mostTrials {
		t.begin(len(lives))
		cases := float64(t.world.Size().Cases)

		var l life
		for l.cycles == 0 || t.left > 0 && l.cycles < lifetime {
			result := t.cycle()

			l.cycles++
			l.suites += float64(result.Calls) / max(cases, 1)
			if result.Verdict.Escalates() {
				l.wakes++
			}
		}
		lives = append(lives, l)
	}

	return lives
}

// playFault plays a fault at least once. A trial is always finished, or slow ones would be left out.
func (t *table) playFault(f fault) Notice {
	var waits []int
	for len(waits) == 0 || t.left > 0 && len(waits) < mostTrials {
		t.begin(len(waits))

		var noticed func(play.Result) bool
		t.world, noticed = f.strike(t.world, t.lines)

		wait := 1
		for wait <= Horizon && !noticed(t.cycle()) {
			wait++
		}
		waits = append(waits, wait)
	}

	return newNotice(f.name, waits)
}
