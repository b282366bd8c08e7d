//go:build linux

package main

import (
	"fmt"
	"math"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/simulate"
	"github.com/operator/operator/internal/tuning"
)

const simulatedCycles = 100_000

// rules plays three of three, and the rule that tune proposes, over each kind of noise.
func rules() {
	header("Cases", "Noise", "Rule", "False wakes in 100", "Calls, in suites", "Cycles to notice")
	for _, size := range []struct{ cases, structural int }{{50, 4}, {500, 13}} {
		plain := cycle.Rule{MaxReruns: 2, StructuralCases: size.structural}
		for _, kind := range []struct {
			name string
			simulate.Suite
		}{
			{"even", simulate.Suite{}}, {"even, with errors", simulate.Suite{Errors: 0.001}},
			{"uneven", simulate.Suite{Uneven: true}}, {"carried", simulate.Suite{Carry: 0.3}},
		} {
			s := kind.Suite
			s.Cases, s.Noise = size.cases, 0.01
			none := simulate.Result{FalseWakes: math.Inf(1), Suites: math.Inf(1), Notice: math.Inf(1)}
			noise, goal := tuning.Assume(s.Size(), s.Noise, s.Errors), simulate.Result{FalseWakes: 0.5, Suites: 1.1, Notice: 2.6}
			if s.Uneven || s.Carry > 0 {
				noise, _ = tuning.Estimate(s.Journal(plain, cycle.Policy{}, 2000, 1))
				goal = none
			}
			show := func(rule cycle.Rule, goal simulate.Result) {
				r := s.Measure(rule, simulatedCycles, 2)
				row(fmt.Sprint(s.Cases), kind.name, describe(rule),
					atMost(goal.FalseWakes, "%.2f", r.FalseWakes), atMost(goal.Suites, "%.2f", r.Suites), atMost(goal.Notice, "%.1f", r.Notice))
			}
			show(plain, none)
			show(tuning.Tune(noise, plain, 3*s.Cases).Proposed.Rule, goal)
		}
	}
}

func describe(r cycle.Rule) string {
	what := "whole suite"
	if r.Narrowed() {
		what = "suspects"
	}
	text := fmt.Sprintf("%d of %d, %s, structural at %d", r.RedsForDrift(), r.Runs(), what, r.StructuralCases)
	if r.TransientErrors > 0 {
		text += fmt.Sprintf(", %d errors", r.TransientErrors)
	}
	return text
}
