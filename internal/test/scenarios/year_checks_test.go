package scenarios_test

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/test/oracle"
)

// The kinds of complaint that are not the oracle's.
const (
	heldTooLong     = "a hold outlasted max_cycles"
	recordLost      = "a record was lost, and no gap says so"
	cycleUnrecorded = "a cycle left no record"
	twoOpenIssues   = "two issues of one kind were open"
)

// yearDecision is what a year reads of a job's decision.
type yearDecision struct {
	Key      string `json:"cycle_key"`
	Verdict  string `json:"verdict"`
	Escalate bool   `json:"escalate"`
	Clause   string `json:"clause"`
}

// judge adds a job's luck, ending and messages to what its way knows of it, and checks every promise.
func (y *year) judge(j job, luck *yearLuck, stale bool, seen oracle.Job) {
	var decision yearDecision
	if j.code >= 0 {
		decision = decode[yearDecision](y.t, j.file(artifact.DecisionFile))
	}

	y.Do(func() {
		y.Exchanges = nil
		seen.Deliveries = y.sinks.deliveries(luck)
	})
	seen.Day = y.day
	seen.Baseline = y.world.baseline
	seen.Killed = luck.killed
	seen.Unlucky = luck.killed || len(luck.failed) > 0 || luck.curse == theDiskIsFull
	seen.Code = j.code
	seen.Escalated = decision.Escalate
	seen.Key = decision.Key

	y.count(seen, luck, decision)
	y.noteJob(j, seen, luck, decision)

	for _, complaint := range y.oracle.See(seen) {
		y.complain(complaint.Kind, "%s", complaint.Detail)
	}
	y.checkHold(seen, decision, stale)
	y.checkOpenIssues()
}

func (y *year) count(seen oracle.Job, luck *yearLuck, decision yearDecision) {
	if decision.Verdict == "draw" {
		y.done["draws"]++
	}
	if seen.Code != 0 {
		y.done["failed jobs"]++
	}
	if seen.Killed {
		y.done["kills"]++
	}
	if luck.skew != 0 {
		y.done["clock jumps"]++
	}
}

// checkHold checks that no hold outlasts its clause's limit.
func (y *year) checkHold(seen oracle.Job, decision yearDecision, stale bool) {
	regression := decision.Verdict == "drift" || decision.Verdict == "structural"
	judged := regression || decision.Verdict == "clean" || decision.Verdict == "draw"
	broken := y.world.planted[limitedCase] == oracle.Fail
	passes := len(seen.Runs) > 0 && seen.Runs[0][limitedCase] == oracle.Pass

	switch {
	case regression && broken:
		y.streak++
	case passes && !stale && (judged || seen.Killed):
		y.streak = 0
	}

	if !strings.HasPrefix(decision.Clause, "known") {
		return
	}

	y.done["holds"]++
	if y.streak > y.world.limit {
		y.complain(heldTooLong, "cycle %d in a row, with max_cycles = %d", y.streak, y.world.limit)
	}
}

var issueKind = regexp.MustCompile(`"kind":"([^"]*)"`)

// checkOpenIssues checks that at most one issue of each kind is open.
func (y *year) checkOpenIssues() {
	open := map[string]bool{}
	for _, issue := range y.sinks.openIssues() {
		kind := issueKind.FindString(issue.Body)
		if open[kind] {
			y.complain(twoOpenIssues, "%s", kind)
		}
		open[kind] = true
	}
}

// noteJob writes a job in the diary. For example:
//
//	day 9: [case004 case031 | case031 | case031] drift, exit 3; a sink is down, failed [webhook]
//	    issues 2: **This incident has grown.** Drift: rubric on case031 red in 3 of 3 runs.
func (y *year) noteJob(j job, seen oracle.Job, luck *yearLuck, decision yearDecision) {
	entry := fmt.Sprintf("[%s] %s, exit %d", tellRuns(seen), decision.Verdict, seen.Code)
	if decision.Clause != "" {
		entry += ", held"
	}
	if !seen.Recorded {
		entry += ", not recorded"
	}
	if seen.Unlucky || luck.skew != 0 {
		entry += fmt.Sprintf("; %s, failed %v", luck.curse, slices.Sorted(maps.Keys(luck.failed)))
	}
	if seen.Code != 0 && !seen.Unlucky {
		entry += "\n" + j.log
	}

	for _, sink := range []oracle.Sink{oracle.Issues, oracle.Webhook} {
		for _, notice := range seen.Deliveries[sink].Notices {
			entry += fmt.Sprintf("\n    %s %s: %s", sink, notice.Incident, y.tellNotice(sink, notice))
		}
	}

	y.note("%s", entry)
}

func (y *year) tellNotice(sink oracle.Sink, notice oracle.Notice) string {
	if notice.Closes {
		return "closed"
	}

	text := notice.Text
	if sink == oracle.Webhook {
		e := decode[event](y.t, text)
		text = fmt.Sprintf("%s, %d late: %s", e.Event, len(e.LateCycles), e.Text)
	}
	line, _, _ := strings.Cut(text, "\n")

	return fmt.Sprintf("%.160s", line)
}

// tellRuns lists the watched cases that did not pass in each run. "!" marks an error, and "?" a missing case.
func tellRuns(seen oracle.Job) string {
	const casesShown = 6
	marks := []string{oracle.Missing: "?", oracle.Fail: "", oracle.Error: "!"}

	var runs []string
	for _, run := range seen.Runs {
		var words []string
		for _, id := range slices.Sorted(maps.Keys(seen.Baseline)) {
			accepted := run[id] == oracle.Fail && !seen.Baseline[id]
			if run[id] != oracle.Pass && !accepted {
				words = append(words, id+marks[run[id]])
			}
		}

		if len(words) > casesShown {
			words = append(words[:casesShown], fmt.Sprint("and ", len(words)-casesShown))
		}
		runs = append(runs, strings.Join(words, " "))
	}

	return strings.Join(runs, " | ")
}
