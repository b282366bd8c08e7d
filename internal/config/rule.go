package config

import "github.com/operator/operator/internal/cycle"

var ruleKeys = []string{"false_wakes", "max_reruns", "structural_flip_cases", "min_reds", "rerun", "transient_errors"}

// readRule reads the calibrated rule from a table that has false_wakes, and the fixed rule from any other.
func readRule(t table) cycle.Rule {
	t.require("max_reruns", "how often a red run may be repeated, such as max_reruns = 2")

	rule := cycle.Rule{
		// A faulty max_reruns reads as the most, so that min_reds is not blamed for it too.
		MaxReruns:       t.integer("max_reruns", MaxReruns, 0, MaxReruns),
		StructuralCases: t.count("structural_flip_cases", 0),
		Rerun:           cycle.Rerun(t.word("rerun", "", string(cycle.RerunSuite), string(cycle.RerunSuspects))),
		TransientErrors: t.integer("transient_errors", 0, 0, maxCount),
	}

	if t.has("false_wakes") {
		return calibratedRule(t, rule)
	}

	return fixedRule(t, rule)
}

func calibratedRule(t table, rule cycle.Rule) cycle.Rule {
	if t.has("min_reds") {
		t.fault("min_reds", "does not go with false_wakes, which works out how many reds each check needs; "+
			"remove min_reds, or remove false_wakes to keep the fixed rule")
	}

	wakes, isNumber := asNumber(t.values["false_wakes"])
	if !isNumber || wakes <= 0 || wakes > maxFalseWakes {
		t.fault("false_wakes", "must be a number above 0 and at most %d, with no quotes: "+
			"0.5 is one false wake in 200 healthy cycles", maxFalseWakes)

		return rule
	}
	rule.FalseWakes = wakes

	return rule
}

func fixedRule(t table, rule cycle.Rule) cycle.Rule {
	t.require("structural_flip_cases",
		"how many cases regressing at once are never re-run, such as structural_flip_cases = 2")

	rule.MinReds = t.count("min_reds", 0)
	if rule.MinReds > rule.Runs() {
		t.fault("min_reds",
			"can never be reached in 1 + max_reruns = %d runs; lower it or raise max_reruns", rule.Runs())
	}

	return rule
}
