// Package config turns the bytes of operator.toml into a valid config or into
// faults that each give a line and a fix. It also knows the cadence.
package config

import (
	"cmp"
	"strings"
	"time"

	"github.com/operator/operator/internal/cycle"
)

// Limits on what a config may declare.
const (
	MaxBytes  = 1 << 20
	MaxReruns = 100
	maxCount  = 1_000_000_000
)

// Config is operator.toml. Paths are as written: relative to the file.
type Config struct {
	Suite      string
	Root       string
	Cadence    Cadence
	Rule       cycle.Rule
	MaxCalls   int
	RunTimeout time.Duration
	Escalation Escalation
	Judgment   Judgment
	Probe      Probe
	// Instrument is nil for a digline suite.
	Instrument *Instrument
	Policy     cycle.Policy
}

// The values of escalation.destination.
const (
	ToIssue = "github-issue"
	ToNone  = "none"
)

// Escalation is the [escalation] table.
type Escalation struct {
	Destination  string
	DryRun       bool
	Labels       []string
	Assignees    []string
	ResolveAfter int
	Webhook      string
	WebhookOn    []cycle.IncidentKind
}

// Judgment is the [judgment] table. It runs when Variable holds Value.
type Judgment struct {
	Variable, Value string
	Provider, Model string
}

// Probe is the [probe] table.
type Probe struct {
	MCP  []string
	Push string
}

// Instrument is the [instrument] table.
type Instrument struct {
	Format       string
	Command      []string
	Baseline     string
	Tolerance    float64
	CallsPerCase int
	Canaries     []string
}

// Formats lists the results formats of the command instrument.
var Formats = []string{"scores", "promptfoo", "junit"}

var tables = []string{"operator", "stopping_rule", "budget", "escalation", "judgment", "probe", "instrument", "policy"}

// Parse reads a config. With [Faults] it still returns all that it could
// read, so that the refusal can be journaled and delivered.
func Parse(file string, data []byte) (*Config, error) {
	doc := load(file, data)
	root := doc.root(tables)
	c := &Config{}
	c.readOperator(root.need("operator", "suite", "root", "cadence", "timezone"))
	c.Rule = readRule(root.need("stopping_rule", ruleKeys...))

	budget := root.need("budget", budgetKeys...)
	budget.require("max_target_calls", "the most calls that one cycle may make, such as max_target_calls = 12")
	c.MaxCalls = budget.integer("max_target_calls", 0, 1, maxCount)
	c.RunTimeout = budget.duration("run_timeout", time.Hour)

	c.Escalation = readEscalation(root.table("escalation", "destination", "dry_run", "labels", "assignees", "resolve_after", "webhook", "webhook_on"))
	c.Judgment = readJudgment(root.table("judgment", "enabled_when", "model", "provider"))
	probe := root.table("probe", "mcp", "push")
	c.Probe = Probe{MCP: probe.command("mcp"), Push: probe.text("push", "")}
	if t := root.table("instrument", "format", "command", "baseline", "tolerance", "calls_per_case", "canaries"); t.present() {
		c.Instrument = readInstrument(t)
	}
	c.Policy = readPolicy(root, c.Cadence)
	return c, doc.err()
}

// ParseCandidate reads a policy to backtest, from a whole config or from a
// file that holds only some of its tables. The rule is zero when there is none.
func ParseCandidate(file string, data []byte) (cycle.Policy, cycle.Rule, error) {
	doc := load(file, data)
	root := doc.root(tables)
	var rule cycle.Rule
	if t := root.table("stopping_rule", ruleKeys...); t.present() {
		rule = readRule(t)
	}
	policy := readPolicy(root, Cadence{})
	return policy, rule, doc.err()
}

func (c *Config) readOperator(t table) {
	t.require("suite", `the suite's file, such as suite = "suite.py"`)
	t.require("cadence", `the schedule's cron line, such as cadence = "0 6 * * 1"`)
	c.Suite, c.Root = t.path("suite", ""), t.path("root", ".")
	zone := t.zone("timezone", "UTC")
	for _, line := range t.list("cadence") {
		schedule, err := ParseSchedule(line, zone)
		if err != nil {
			t.fault("cadence", "%v", err)
			continue
		}
		c.Cadence = append(c.Cadence, schedule)
	}
}

var (
	ruleKeys   = []string{"max_reruns", "structural_flip_cases", "min_reds", "rerun", "transient_errors"}
	budgetKeys = []string{"max_target_calls", "run_timeout"}
)

func readRule(t table) cycle.Rule {
	t.require("max_reruns", "how often a red run may be repeated, such as max_reruns = 2")
	t.require("structural_flip_cases", "how many cases regressing at once are never re-run, such as structural_flip_cases = 2")
	rule := cycle.Rule{
		MaxReruns:       t.integer("max_reruns", MaxReruns, 0, MaxReruns),
		StructuralCases: t.integer("structural_flip_cases", 0, 1, maxCount),
		Rerun:           cycle.Rerun(t.word("rerun", "", string(cycle.RerunSuite), string(cycle.RerunSuspects))),
		TransientErrors: t.integer("transient_errors", 0, 0, maxCount),
	}
	if rule.MinReds = t.integer("min_reds", 0, 1, maxCount); rule.MinReds > rule.Runs() {
		t.fault("min_reds", "can never be reached in 1 + max_reruns = %d runs; lower it or raise max_reruns", rule.Runs())
	}
	return rule
}

func readEscalation(t table) Escalation {
	return Escalation{
		Destination:  t.word("destination", "", ToIssue, ToNone),
		DryRun:       t.boolean("dry_run", true),
		Labels:       t.optionalList("labels"),
		Assignees:    t.optionalList("assignees"),
		ResolveAfter: t.integer("resolve_after", 2, 1, maxCount),
		Webhook:      t.secretlessWord("webhook", "slack", "json"),
		WebhookOn:    words(t, "webhook_on", cycle.IncidentKinds),
	}
}

func readJudgment(t table) Judgment {
	j := Judgment{Provider: t.word("provider", "anthropic", "anthropic", "openai"), Model: t.text("model", "")}
	variable, value, _ := strings.Cut(t.text("enabled_when", "DIGLINE_LIVE=1"), "=")
	if j.Variable, j.Value = strings.TrimSpace(variable), strings.TrimSpace(value); j.Variable == "" || j.Value == "" {
		t.fault("enabled_when", `must name an environment variable and its value, such as "DIGLINE_LIVE=1"`)
	}
	if j.Provider == "openai" {
		t.require("model", "the name by which the server knows the model")
	}
	j.Model = cmp.Or(j.Model, "claude-haiku-4-5")
	return j
}

func readInstrument(t table) *Instrument {
	t.require("format", "one of "+strings.Join(Formats, ", "))
	t.require("command", `the program and its arguments, such as command = ["pytest", "--junitxml", "{results}"]`)
	return &Instrument{
		Format:       t.word("format", "", Formats...),
		Command:      t.command("command"),
		Baseline:     t.path("baseline", "baseline.jsonl"),
		Tolerance:    t.number("tolerance"),
		CallsPerCase: t.integer("calls_per_case", 1, 1, 1_000_000),
		Canaries:     t.optionalList("canaries"),
	}
}
