package config

import (
	"slices"
	"strings"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/policy"
)

var (
	selectors  = []string{"verdict", "case", "assertion", "assertion_id", "aggregate"}
	clauseKeys = slices.Concat([]string{"name", "because"}, selectors, []string{"max_cycles", "during", "expires"})
	windowKeys = []string{"from", "to", "tz"}

	// payloadKeys name what a case says or a model answers, by which people may try to select.
	payloadKeys = []string{"vars", "input", "output", "text", "reason", "artifact", "prompt", "expected"}
)

func readPolicy(t table, cadence Cadence) cycle.Policy {
	if !t.present() {
		return cycle.Policy{}
	}

	p := cycle.Policy{
		Name:       cycle.Name(t.text("name", "")),
		Digest:     digest(t.values),
		QuietHours: readQuietHours(t.table("quiet_hours", windowKeys)),
	}

	taken := map[string]bool{}
	for hold := range t.tables("hold", "clauses") {
		clause := readClause(hold)
		p.Clauses = append(p.Clauses, clause)

		if clause.Name != "" && taken[clause.Name] {
			hold.fault("name", "is taken by an earlier clause; decisions cite a clause by name, so rename one")
		}
		taken[clause.Name] = true

		switch {
		case clause.QuietOnly && !t.has("quiet_hours"):
			hold.fault("during", needsWindow)
		case holdsForEver(clause, p.QuietHours, cadence):
			hold.fault("during", alwaysQuiet)
		}
	}

	return p
}

const (
	needsWindow = `needs a window; add quiet_hours = { from = "22:00", to = "06:00", tz = "UTC" } to [policy]`
	alwaysQuiet = "would hold for ever, because every scheduled cycle falls in the quiet hours; " +
		"add max_cycles or expires"
)

// holdsForEver reports whether a clause's only limit is the quiet hours, and no cycle is ever due outside them.
func holdsForEver(clause cycle.Clause, window *cycle.QuietHours, cadence Cadence) bool {
	otherLimit := clause.MaxCycles > 0 || clause.Expires != ""

	return clause.QuietOnly && !otherLimit && cadence.always(policy.Window(window))
}

func readClause(t table) cycle.Clause {
	t.allowOnly(clauseKeys, t.unknownClauseKey)
	t.require("name", "the name by which decisions will cite it")
	t.require("because", "the reason why this need not wake anybody")
	if !slices.ContainsFunc(selectors, t.has) {
		t.faultAtHeader(t.name + " would hold everything; add at least one of " + strings.Join(selectors, ", "))
	}

	clause := cycle.Clause{
		Name:         t.text("name", ""),
		Because:      t.text("because", ""),
		Verdicts:     lowerCase(t.list("verdict")),
		Cases:        t.list("case"),
		Assertions:   t.list("assertion"),
		AssertionIDs: t.list("assertion_id"),
		Aggregates:   t.list("aggregate"),
		MaxCycles:    t.count("max_cycles", 0),
		QuietOnly:    t.word("during", "", "quiet_hours") != "",
		Expires:      t.moment("expires", "must be a day, such as 2027-06-30", time.DateOnly),
	}
	checkSelectors(t, clause)

	return clause
}

func lowerCase(texts []string) []string {
	var lower []string
	for _, text := range texts {
		lower = append(lower, strings.ToLower(text))
	}

	return lower
}

// unknownClauseKey says why a clause may not have a key that people are likely to try.
func (t table) unknownClauseKey(key string, valid []string) string {
	switch {
	case slices.Contains(payloadKeys, key):
		return key + " is payload, and a clause is copied into records that leave the perimeter; " +
			"select by " + strings.Join(selectors, ", ")
	case slices.Contains(ruleKeys, key), slices.Contains(budgetKeys, key):
		return key + " belongs to the stopping rule or the budget, which no clause can reach; " +
			"set it in [stopping_rule] or [budget]"
	default:
		return t.unknownKey(key, valid)
	}
}

// checkSelectors refuses selectors that could never match.
func checkSelectors(t table, clause cycle.Clause) {
	for _, verdict := range clause.Verdicts {
		if !cycle.Verdict(verdict).Regression() {
			t.fault("verdict",
				"only drift and structural can be held: clean and draw wake nobody, and a system error is a floor")
			break
		}
	}

	if t.has("case") && t.has("aggregate") {
		t.fault("aggregate", "can never match beside case, because an aggregate belongs to no case; "+
			"to cover both, list their names under assertion")
	}
}

func readQuietHours(t table) *cycle.QuietHours {
	if !t.present() {
		return nil
	}

	t.require("from", `the window's start, such as from = "22:00"`)
	t.require("to", `the window's end, such as to = "06:00"`)
	t.require("tz", `the window's time zone, such as tz = "Europe/Rome"`)

	const want = `must be a time on the 24-hour clock, such as "22:00"`
	window := &cycle.QuietHours{
		From: t.moment("from", want, "15:04", "15:04:00"),
		To:   t.moment("to", want, "15:04", "15:04:00"),
		Zone: t.zone("tz", "UTC"),
	}

	if window.From != "" && window.From == window.To {
		t.fault("to", "equals from, so the window is empty")
	}

	return window
}
