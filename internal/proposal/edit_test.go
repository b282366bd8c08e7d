package proposal_test

import (
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/proposal"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/weigh"
)

func TestEdit(t *testing.T) {
	t.Parallel()

	changes := []proposal.Change{
		{Table: "rule", Key: "added", To: "0.5"},
		{Table: "rule", Key: "set", To: `"new"`},
		{Table: "rule", Key: "gone"},
	}

	tests := []struct{ name, config, want string }{
		{
			name:   "comments stay",
			config: "# top\n[rule] # why\n  set = 'old' # mine\n  gone = 1_0 # see the wiki\n\n[next]\nset = 1\n",
			want:   "# top\n[rule] # why\n  set = \"new\" # mine\n  # see the wiki\n  added = 0.5\n\n[next]\nset = 1\n",
		},
		{
			name:   "no last newline",
			config: "[rule]\ngone = 1\nset = 2",
			want:   "[rule]\nset = \"new\"\nadded = 0.5\n",
		},
		{
			name:   "saved on Windows",
			config: "\ufeff[rule]\r\ngone = 1\r\nset = 2\r\n",
			want:   "[rule]\r\nset = \"new\"\r\nadded = 0.5\r\n",
		},
		{
			name:   "dotted and quoted keys",
			config: "rule.\"set\" = 2\n'rule' . gone = 1\n[other]\nrule.set = 3\n",
			want:   "rule.\"set\" = \"new\"\n'rule' . added = 0.5\n[other]\nrule.set = 3\n",
		},
		{
			name:   "braces",
			config: "rule = { set = 2, gone = 1 } # mine\n",
			want:   "rule = { set = \"new\", added = 0.5 } # mine\n",
		},
		{
			name:   "the last key between braces",
			config: "rule = { added = 1, set = 2, gone = 1 }\n",
			want:   "rule = { added = 0.5, set = \"new\" }\n",
		},
		{
			name:   "a text that looks like the table",
			config: "[a]\nbecause = '''\n[rule]\nset = 1\n'''\n[rule]\nset = 2\n",
			want:   "[a]\nbecause = '''\n[rule]\nset = 1\n'''\n[rule]\nset = \"new\"\nadded = 0.5\n",
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()

			edited, err := proposal.Edit([]byte(test.config), changes)
			testbed.Must(t, err)
			testbed.Equal(t, "config", string(edited), test.want)
		})
	}
}

func TestFit(t *testing.T) {
	t.Parallel()

	size := cycle.Size{Cases: 100, CallsPerCase: 1}
	calibrated := func(rerun cycle.Rerun, transient, calls int) proposal.Settings {
		rule := weigh.DefaultRule
		rule.Rerun = rerun
		rule.TransientErrors = transient

		return proposal.Settings{Rule: rule, MaxCalls: calls}
	}
	fixed := func(rerun cycle.Rerun) proposal.Settings {
		rule := cycle.Rule{MaxReruns: 2, StructuralCases: 2, MinReds: 2, Rerun: rerun}

		return proposal.Settings{Rule: rule, MaxCalls: 300}
	}

	budget := weigh.FitBudget(size)
	transient := weigh.FitTransientErrors(size.Cases, 0, 0)
	fitting := calibrated(cycle.RerunSuspects, transient, budget)
	whole := calibrated(cycle.RerunSuite, transient, budget)

	tests := []struct {
		name      string
		now, want proposal.Settings
		needs     proposal.Needs
	}{
		{name: "a fixed rule", now: fixed(""), needs: proposal.Needs{Narrowing: proposal.Narrows}, want: fitting},
		{name: "narrowing that was never tried", now: fixed(""), want: whole},
		{
			name:  "whole re-runs that a person chose",
			now:   fixed(cycle.RerunSuite),
			needs: proposal.Needs{Narrowing: proposal.Narrows},
			want:  whole,
		},
		{name: "no narrowing", now: fitting, needs: proposal.Needs{Narrowing: proposal.CannotNarrow}, want: whole},
		{name: "a suite that outgrew them", now: calibrated(cycle.RerunSuspects, 1, 150), want: fitting},
		{
			name:  "a first guess that is far too large",
			now:   calibrated(cycle.RerunSuspects, 60, 9000),
			needs: proposal.Needs{First: true},
			want:  fitting,
		},
		{
			name: "allowances that a person raised",
			now:  calibrated(cycle.RerunSuspects, 60, 9000),
			want: calibrated(cycle.RerunSuspects, 60, 9000),
		},
		{
			name: "a budget that is near enough",
			now:  calibrated(cycle.RerunSuspects, transient, budget-10),
			want: calibrated(cycle.RerunSuspects, transient, budget-10),
		},
		{
			name:  "a tight budget, when one case is measured again",
			now:   calibrated(cycle.RerunSuspects, 0, 100),
			needs: proposal.Needs{OnlyAmended: true},
			want:  calibrated(cycle.RerunSuspects, 0, 100),
		},
		{
			name:  "many errors",
			now:   fitting,
			needs: proposal.Needs{Errored: 25, Measured: 500},
			want:  calibrated(cycle.RerunSuspects, weigh.FitTransientErrors(100, 25, 500), budget),
		},
	}
	for _, test := range tests {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()

			test.needs.Size = size
			testbed.Same(t, "settings", proposal.Fit(test.now, test.needs), test.want)
		})
	}
}
