//go:build linux

package main

import (
	"fmt"
	"math"
	"strconv"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/simulate"
)

const simulatedCycles = 100_000

var noGoal = simulate.Result{FalseWakes: math.Inf(1), Suites: math.Inf(1), Notice: math.Inf(1)}

var noises = []struct {
	name  string
	suite simulate.Suite
}{
	{name: "even", suite: simulate.Suite{Noise: 0.01}},
	{name: "even, with errors", suite: simulate.Suite{Noise: 0.01, Errors: 0.001}},
	{name: "uneven", suite: simulate.Suite{Noise: 0.01, Uneven: true}},
	{name: "carried", suite: simulate.Suite{Noise: 0.01, Carry: 0.3}},
}

// rules plays three of three over each kind of noise.
func rules() {
	header("Cases", "Noise", "Rule", "False wakes in 100", "Calls, in suites", "Cycles to notice")

	for _, size := range []struct{ cases, structural int }{
		{cases: 50, structural: 4},
		{cases: 500, structural: 13},
	} {
		threeOfThree := cycle.Rule{MaxReruns: 2, StructuralCases: size.structural}

		for _, noise := range noises {
			suite := noise.suite
			suite.Cases = size.cases

			playRule(noise.name, suite, threeOfThree, noGoal)
		}
	}
}

// playRule prints the row of one rule on one suite.
func playRule(noise string, s simulate.Suite, rule cycle.Rule, goal simulate.Result) {
	result := s.Measure(rule, simulatedCycles, 2)

	row(
		strconv.Itoa(s.Cases),
		noise,
		describe(rule),
		atMost(goal.FalseWakes, "%.2f", result.FalseWakes),
		atMost(goal.Suites, "%.2f", result.Suites),
		atMost(goal.Notice, "%.1f", result.Notice),
	)
}

func describe(r cycle.Rule) string {
	reruns := "whole suite"
	if r.Narrowed() {
		reruns = "suspects"
	}

	text := fmt.Sprintf("%d of %d, %s, structural at %d", r.RedsForDrift(), r.Runs(), reruns, r.StructuralCases)
	if r.TransientErrors > 0 {
		text += fmt.Sprintf(", %d errors", r.TransientErrors)
	}

	return text
}
