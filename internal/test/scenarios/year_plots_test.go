package scenarios_test

import (
	"maps"
	"strconv"

	"github.com/operator/operator/internal/test/oracle"
)

// yearPlots are the stories of which a year is made. Each plants faults and lets days pass.
var yearPlots = []func(*year){
	(*year).breakOneCase,
	(*year).relapseBesideABreak,
	(*year).relapseBesideABreak,
	(*year).breakTheLimitedCase,
	(*year).breakManyCases,
	(*year).haveAnOutage,
	(*year).errOnOneCase,
	(*year).loseCases,
	(*year).acceptABreak,
	(*year).replaceACase,
}

// playPlot plays a plot, now and then beside a fault that stands throughout. Then all is mended for a while.
func (y *year) playPlot(plot func(*year)) {
	if y.chance(30) {
		y.plant(pick(y.random, []oracle.Answer{oracle.Fail, oracle.Fail, oracle.Error, oracle.Missing}))
	}

	plot(y)

	clear(y.world.planted)
	y.pass(0, 12)
}

// plant gives a sound case another answer, and returns the case.
func (y *year) plant(answer oracle.Answer) string {
	id := y.world.soundCase()
	y.world.planted[id] = answer

	return id
}

// plantInMany gives so many cases another answer for some days.
func (y *year) plantInMany(answer oracle.Answer, count int) {
	before := maps.Clone(y.world.planted)
	cases := y.world.cases()
	for _, i := range y.random.Perm(len(cases))[:count] {
		y.world.planted[cases[i]] = answer
	}

	y.pass(1, 3)
	y.world.planted = before
}

func (y *year) breakOneCase() {
	y.plant(oracle.Fail)
	y.pass(1, 8)
}

// relapseBesideABreak has a case break, mend and break again. It may mend for too few days to recover.
func (y *year) relapseBesideABreak() {
	y.plant(oracle.Fail)
	y.pass(0, 2)

	id := y.plant(oracle.Fail)
	y.pass(1, 2)

	delete(y.world.planted, id)
	y.pass(max(y.world.resolveAfter-1, 1), y.world.resolveAfter+3)

	y.world.planted[id] = oracle.Fail
	y.pass(1, 3)
}

// breakTheLimitedCase breaks it for longer than its clause may hold, with a draw on the way.
func (y *year) breakTheLimitedCase() {
	y.world.planted[limitedCase] = oracle.Fail
	y.pass(1, 4)

	delete(y.world.planted, limitedCase)
	y.world.stumbling = limitedCase
	y.pass(0, 1)

	y.world.stumbling = ""
	y.world.planted[limitedCase] = oracle.Fail
	y.pass(2, 5)
}

func (y *year) breakManyCases() {
	all := len(y.world.baseline)
	y.done["mass failures"]++
	y.plantInMany(oracle.Fail, pick(y.random, []int{all / 5, all / 2, all, all}))
}

// haveAnOutage has every case error, or the command crash. One errored case may come first.
func (y *year) haveAnOutage() {
	y.done["outages"]++
	y.plant(oracle.Error)
	y.pass(0, 2)

	if y.chance(60) {
		y.plantInMany(oracle.Error, len(y.world.baseline))

		return
	}

	y.world.crashing = true
	y.pass(1, 3)
	y.world.crashing = false
}

// errOnOneCase has one case error, and another break while it does.
func (y *year) errOnOneCase() {
	id := y.plant(oracle.Error)
	y.pass(1, 3)

	y.plant(oracle.Fail)
	y.pass(0, 2)

	delete(y.world.planted, id)
	y.pass(0, 2)
}

// loseCases has one case go missing, and then all but one.
func (y *year) loseCases() {
	y.plant(oracle.Missing)
	y.pass(2, 3)

	y.plantInMany(oracle.Missing, len(y.world.baseline)-1)
}

// acceptABreak has a person accept a broken case. Later it is mended and approved, and may break again.
func (y *year) acceptABreak() {
	id := y.plant(oracle.Fail)
	y.pass(1, 3)

	y.editBaseline("accepts that "+id+" fails", func() { y.world.baseline[id] = false })
	y.pass(1, 5)

	y.editBaseline("approves "+id+" as passing", func() { y.world.baseline[id] = true })
	delete(y.world.planted, id)
	y.pass(0, 2)

	y.world.planted[id] = oracle.Fail
	y.pass(0, 2)
}

// replaceACase has a person drop a case that is broken or missing, and add one that then breaks.
func (y *year) replaceACase() {
	id := y.plant(pick(y.random, []oracle.Answer{oracle.Fail, oracle.Missing}))
	y.pass(1, 3)

	y.editBaseline("drops "+id, func() { delete(y.world.baseline, id) })
	delete(y.world.planted, id)
	y.pass(0, 3)

	y.editBaseline("adds a case", func() { id = y.world.addCase() })
	y.pass(0, 1)

	y.world.planted[id] = oracle.Fail
	y.pass(0, 2)
}

// editBaseline makes a person's edit between two cycles, as soon as they may.
func (y *year) editBaseline(what string, edit func()) {
	for !y.way.mayEdit() {
		y.pass(1, 1)
	}

	edit()
	y.done["baseline edits"]++
	y.note("a person %s", what)
}

// meddle is what people do before a day's cycle, whatever the plot.
func (y *year) meddle() {
	if y.chance(4) && y.way.mayEdit() {
		y.world.limit = 1 + y.random.IntN(4)
		y.world.revision++
		y.note("a person renames the clause, with max_cycles = %d", y.world.limit)
	}

	// The draw does not depend on the number of issues, so a seed plants the same in any operator.
	closes := y.chance(5)
	choice := y.random.Int()
	if open := y.sinks.openIssues(); closes && len(open) > 0 {
		issue := open[choice%len(open)]
		y.sinks.closeAsPerson(issue)
		y.oracle.CloseIssue(strconv.Itoa(issue.Number))
		y.done["issues closed by people"]++
		y.note("a person closes issue %d", issue.Number)
	}
}
