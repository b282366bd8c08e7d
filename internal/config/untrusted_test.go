package config

import (
	"fmt"
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/testbed"
)

// numbered returns a format's text for each number below n.
func numbered(format string, n int) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format, i)
	}

	return text.String()
}

func TestWhichFaultsHideTheSwitch(t *testing.T) {
	t.Parallel()

	const table = minimal + "[escalation]\n"

	for _, tt := range []struct {
		name    string
		text    string
		unknown bool
	}{
		{name: "an empty file", unknown: true},
		{name: "too many bytes", text: table + strings.Repeat("#", MaxBytes), unknown: true},
		{name: "too many keys", text: table + numbered("k%d = 1\n", maxKeys), unknown: true},
		{name: "not TOML at all", text: strings.Repeat("a: b\n", 9), unknown: true},
		{name: "a mistyped table", text: minimal + "[escalations]\nlabels = []", unknown: true},
		{name: "another name for the table", text: minimal + "[alerts]\ndry_run = false", unknown: true},
		{name: "a list of tables", text: minimal + "[[escalation]]\ndry_run = false", unknown: true},
		{name: "a broken header", text: minimal + "[escalation\ndry_run = false", unknown: true},
		{name: "no header", text: minimal + "dry_run = false", unknown: true},
		{name: "a stray format", text: minimal + `webhook = "slack"`, unknown: true},
		{name: "a mistyped key", text: table + "dyr_run = false", unknown: true},
		{name: "a value in quotes", text: table + `dry_run = "false"`, unknown: true},
		{name: "Python's False", text: table + "dry_run = False", unknown: true},
		{name: "both values", text: table + "dry_run = true\ndry_run = false", unknown: true},
		{name: "a dry run in a comment", text: table + "# dry_run = true\nwebhook = 1", unknown: true},

		{name: "a valid config", text: table},
		{name: "a dry run in a mistyped table", text: minimal + "[escalations]\ndry_run = true"},
		{name: "a dry run beside a bad format", text: table + "dry_run = true\nwebhook = 1"},
		{name: "a dry run beside much that is not TOML", text: table + "dry_run = true\n" + strings.Repeat("?\n", 9)},
		{name: "an unknown key elsewhere", text: minimal + "retries = 1"},
		{name: "another mistyped table", text: minimal + "[judgement]\nmodel = \"m\""},
		{name: "a syntax error elsewhere", text: edited("= 12", "= twelve") + "[escalation]"},
		{name: "mistyped labels", text: table + `lables = ["a"]`},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			c, _ := Parse("operator.toml", []byte(tt.text))

			testbed.Equal(t, "the switch is unknown", c.Escalation.SwitchUnknown, tt.unknown)
		})
	}
}

func TestAMistypedKindDoesNotFilterOutItsOwnRefusal(t *testing.T) {
	t.Parallel()

	c, _ := Parse("operator.toml", []byte(minimal+"[escalation]\nwebhook_on = [\"refusals\"]"))

	testbed.Same(t, "kinds", c.Escalation.WebhookOn, nil)
}

func TestNoFaultQuotesASecretInAnyKey(t *testing.T) {
	t.Parallel()

	keysByHeader := map[string][]string{
		"":                     tables,
		"[operator]":           operatorKeys,
		"[stopping_rule]":      ruleKeys,
		"[budget]":             budgetKeys,
		"[escalation]":         escalationKeys,
		"[judgment]":           judgmentKeys,
		"[probe]":              probeKeys,
		"[instrument]":         instrumentKeys,
		"[policy]":             policyKeys,
		"[policy.quiet_hours]": windowKeys,
		"[[policy.hold]]":      clauseKeys,
	}
	forms := []string{
		`%s = "s3cret"`,
		`%s = ["KEY=s3cret", "sh"]`,
		`%s = ["s3cret", 1]`,
		`%s = { a = "s3cret" }`,
		`%s = { s3cret = 1 }`,
		`%s = s3cret`,
		`%s = "s3cret`,
		"s3cret = 1\ns3cret = 2 # %s",
		"%s = 3e33333",
	}

	for header, keys := range keysByHeader {
		for _, key := range keys {
			for _, form := range forms {
				faults := faultsIn(t, header+"\n"+fmt.Sprintf(form, key))

				testbed.Lacks(t, faults.Error(), "s3cret", "'s'", "33333")
			}
		}
	}
}

func TestFaultsThatQuoteNothingStillNameTheFix(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct{ name, text, want string }{
		{
			name: "a variable before a command",
			text: minimal + "[probe]\nmcp = [\"KEY=s3cret\", \"sh\"]",
			want: ":10: mcp = …: must start with a program, not with NAME=value",
		},
		{
			name: "an address for a branch",
			text: minimal + "[probe]\npush = \"https://x:s3cret@git.example/r\"",
			want: ":10: push = …: must be a branch of origin",
		},
		{name: "a curly quote", text: edited(`"suite.py"`, "“suite.py”"), want: "put text in straight quotes"},
		{name: "a repeated key", text: minimal + "max_target_calls = 1", want: `key "max_target_calls" is already`},
		{
			name: "the second cron line",
			text: edited(`"0 6 * * 1"`, `["0 6 * * 1", "daily"]`),
			want: "item 2: a cron line has five fields",
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			testbed.Contains(t, faultsIn(t, tt.text).Error(), tt.want)
		})
	}
}

func TestJunkIsRefusedByAStatedLimit(t *testing.T) {
	t.Parallel()

	const tooManyKeys = "over the limit of 10000 keys"

	for _, tt := range []struct{ name, text, want string }{
		{name: "keys", text: numbered("k%d=1\n", 100_000), want: tooManyKeys},
		{name: "tables", text: numbered("[k%d]\n", 100_000), want: tooManyKeys},
		{name: "an inline table", text: "a = {" + numbered("k%d=1,", 100_000) + "}", want: tooManyKeys},
		{name: "keys after a syntax error", text: "?\n" + numbered("k%d=1\n", 100_000), want: ":1: not valid TOML"},
		{
			name: "cron lines",
			text: edited(`"0 6 * * 1"`, "["+numbered(`"%d",`, 100_000)+"]"),
			want: "over the limit of 200 cron lines",
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			faults := faultsIn(t, tt.text)

			testbed.Equal(t, "faults", len(faults), 1)
			testbed.Contains(t, faults.Error(), tt.want)
		})
	}
}

func TestAThousandClausesAreWithinTheLimits(t *testing.T) {
	t.Parallel()

	c := parse(t, minimal+numbered(strings.Replace(clause, `"n"`, `"n%d"`, 1), 1000))

	testbed.Equal(t, "clauses", len(c.Policy.Clauses), 1000)
}

func TestWorkflowFaults(t *testing.T) {
	t.Parallel()

	const schedule = "on:\n  schedule:\n"

	for _, tt := range []struct{ name, text, want string }{
		{name: "junk keys", text: numbered("k%d: 1\n", 90_000), want: "over the limit of 100 keys"},
		{name: "one key repeated", text: "on:\n" + strings.Repeat(" a: 1\n", 90_000), want: "limit of 100 keys"},
		{name: "junk crons", text: schedule + numbered("  - %d\n", 90_000), want: "limit of 200 cron lines"},
		{name: "two triggers", text: "on: push\non: push", want: "line 2: on is there twice"},
		{name: "no dash", text: schedule + "    cron: s3cret", want: "line 3: schedule must be a list"},
		{name: "a word for a cron", text: schedule + "  - cron: s3cret", want: "five fields"},
		{name: "not a mapping", text: "s3cret", want: "no keys such as on"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			_, err := ParseWorkflow("w.yml", []byte(tt.text))
			if err == nil {
				t.Fatal("the workflow was accepted")
			}

			testbed.Contains(t, err.Error(), tt.want)
			testbed.Lacks(t, err.Error(), "s3cret")
		})
	}
}
