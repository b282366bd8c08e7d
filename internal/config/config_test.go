package config

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/operator/operator/internal/test/testbed"
)

const minimal = `[operator]
suite = "suite.py"
cadence = "0 6 * * 1"
[stopping_rule]
max_reruns = 2
structural_flip_cases = 2
[budget]
max_target_calls = 12
`

const clause = `[[policy.hold]]
name = "n"
because = "b"
case = "a"
`

const withClause = minimal + clause

const window = `[policy]
quiet_hours = { from = "22:00", to = "09:00", tz = "Europe/Rome" }
`

// edited returns the minimal config with one piece of it replaced.
func edited(from, to string) string { return strings.Replace(minimal, from, to, 1) }

func parse(t *testing.T, text string) *Config {
	t.Helper()

	c, err := Parse("operator.toml", []byte(text))
	testbed.Must(t, err)

	return c
}

func faultsIn(t *testing.T, text string) Faults {
	t.Helper()

	_, err := Parse("operator.toml", []byte(text))
	faults, ok := errors.AsType[Faults](err)
	if !ok {
		t.Fatalf("got %v, want faults", err)
	}

	return faults
}

func TestDefaults(t *testing.T) {
	t.Parallel()

	c := parse(t, minimal)

	testbed.Equal(t, "root", c.Root, ".")
	testbed.Equal(t, "run timeout", c.RunTimeout, time.Hour)
	testbed.Equal(t, "reds for drift", c.Rule.RedsForDrift(), 3)
	testbed.Equal(t, "narrowed re-runs", c.Rule.Narrowed(), false)
	testbed.Same(t, "escalation", c.Escalation, Escalation{DryRun: true, ResolveAfter: 2})
	testbed.Same(t, "judgment", c.Judgment, Judgment{
		Variable: "DIGLINE_LIVE",
		Value:    "1",
		Provider: "anthropic",
		Model:    "claude-haiku-4-5",
	})
}

func TestFaults(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name string
		text string
		want string
	}{
		{name: "an empty file", text: "", want: ":1: [budget] has no max_target_calls"},
		{
			name: "a key in capitals",
			text: edited("max_reruns", "MAX_RERUNS"),
			want: `:5: unknown key "MAX_RERUNS" in [stopping_rule]; write it as max_reruns`,
		},
		{
			name: "a number in quotes",
			text: edited("= 12", `= "12"`),
			want: `:8: max_target_calls = "12": must be a whole number`,
		},
		{
			name: "a number out of range",
			text: edited("reruns = 2", "reruns = 101"),
			want: ":5: max_reruns = 101: must be from 0 to 100",
		},
		{name: "curly quotes", text: edited(`"suite.py"`, "“suite.py”"), want: ":2: not valid TOML"},
		{
			name: "a cron nickname",
			text: edited("0 6 * * 1", "@daily"),
			want: `:3: cadence = …: a cron line has five fields`,
		},
		{name: "a zone for a cron line", text: edited("0 6 * * 1", "TZ=UTC"), want: "five fields"},
		{name: "Sunday as 7", text: edited("0 6 * * 1", "0 6 * * 7"), want: "weekdays run from 0"},
		{name: "the 30th of February", text: edited("0 6 * * 1", "0 6 30 2 *"), want: "never comes"},
		{
			name: "more reds than runs",
			text: edited("[budget]", "min_reds = 4\n[budget]"),
			want: ":7: min_reds = 4: can never be reached",
		},
		{
			name: "a timeout with no unit",
			text: minimal + "run_timeout = 60",
			want: ":9: run_timeout = 60: must be a length of time",
		},
		{
			name: "an unknown key",
			text: minimal + "retries = 1",
			want: "the valid keys are max_target_calls, run_timeout",
		},
		{
			name: "openai with no model",
			text: minimal + "[judgment]\nprovider = \"openai\"",
			want: ":9: [judgment] has no model",
		},
		{
			name: "a command as one string",
			text: minimal + "[instrument]\nformat = \"junit\"\ncommand = \"a b\"",
			want: "no shell splits it",
		},
		{name: "payload in a clause", text: withClause + `prompt = "x"`, want: ":13: prompt is payload"},
		{
			name: "a rule's key in a clause",
			text: withClause + "max_reruns = 9",
			want: ":13: max_reruns belongs to the stopping rule",
		},
		{
			name: "holding a system error",
			text: withClause + `verdict = "system-error"`,
			want: "only drift and structural can be held",
		},
		{name: "an empty selector", text: withClause + "assertion = []", want: "must not be an empty list"},
		{name: "a day in another order", text: withClause + `expires = "30/06/2027"`, want: "must be a day"},
		{name: "quiet hours with no window", text: withClause + `during = "quiet_hours"`, want: "needs a window"},
		{
			name: "quiet hours that take in every cycle",
			text: withClause + "during = \"quiet_hours\"\n" + window,
			want: "would hold for ever",
		},
		{name: "two clauses with one name", text: withClause + clause, want: `:14: name = …: is taken`},
		{
			name: "a clause with no selector",
			text: minimal + "[[policy.hold]]\nname = \"n\"\nbecause = \"b\"",
			want: ":9: this [[policy.hold]] would hold everything",
		},
		{
			name: "payload in an inline clause",
			text: minimal + "[policy]\nhold = [\n{ name = \"n\", because = \"b\",\n vars = 1 }]",
			want: ":12: vars is payload",
		},
		{
			name: "a city for a zone",
			text: minimal + strings.Replace(window, "Europe/Rome", "Rome", 1),
			want: `:10: tz = …: must be an IANA time zone`,
		},
		{name: "a huge file", text: minimal + strings.Repeat("#", MaxBytes), want: "over the limit"},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			testbed.Contains(t, faultsIn(t, tt.text).Error(), tt.want)
		})
	}
}

func TestAllFaultsComeAtOnceInOrder(t *testing.T) {
	t.Parallel()

	text := strings.NewReplacer("= 12", "= 0", "suite =", "suit =").Replace(withClause) + "output = 1"

	var lines []int
	for _, fault := range faultsIn(t, text) {
		lines = append(lines, fault.Line)
	}

	testbed.Same(t, "lines", lines, []int{1, 2, 8, 13})
}

func TestAPastedWebhookIsNotRepeated(t *testing.T) {
	t.Parallel()

	message := faultsIn(t, minimal+`[escalation]
webhook = "https://hooks.example/SECRET"
webhook_on = "https://hooks.example/SECRET"
[probe]
mcp = "serve --key SECRET"`).Error()

	testbed.Contains(t, message, "OPERATOR_WEBHOOK_URL")
	testbed.Lacks(t, strings.ToUpper(message), "/SECRET", "KEY SECRET")
}

func inUTF16(t *testing.T, order unicode.Endianness, text string) string {
	t.Helper()

	encoded, err := unicode.UTF16(order, unicode.UseBOM).NewEncoder().String(text)
	testbed.Must(t, err)

	return encoded
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	t.Parallel()

	plain := strings.Replace(withClause, `"b"`, "\"\"\"caffè\nlatte\"\"\"", 1)
	crlf := strings.ReplaceAll(plain, "\n", "\r\n")
	schedules := cmp.Comparer(func(a, b Schedule) bool { return a.Line == b.Line && *a.spec == *b.spec })

	tests := []struct {
		name string
		text string
	}{
		{name: "with a byte order mark", text: "\ufeff" + plain},
		{name: "with CRLF", text: crlf},
		{name: "in little-endian UTF-16", text: inUTF16(t, unicode.LittleEndian, crlf)},
		{name: "in big-endian UTF-16", text: inUTF16(t, unicode.BigEndian, plain)},
		{name: "with stray spaces in the cadence", text: strings.Replace(plain, "0 6 * * 1", " 0  6 * *\t1 ", 1)},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			testbed.Same(t, "config", parse(t, tt.text), parse(t, plain), schedules)
		})
	}
}

func TestTheDigestIsPythons(t *testing.T) {
	t.Parallel()

	// From hashlib.sha256(json.dumps(table, sort_keys=True, separators=(",", ":"), default=str)).
	c := parse(t, minimal+`[policy]
name = "caffè <&> 😀\u007f\t"
[[policy.hold]]
name = "n"
because = "b"
case = ["z", "a"]
max_cycles = 2
expires = 2027-06-30
`)

	testbed.Equal(t, "digest", c.Policy.Digest, "a6689b10aa74dd33")
}

func FuzzConfig(f *testing.F) {
	f.Add([]byte(withClause + `during = "quiet_hours"
expires = 2027-06-30
[policy]
quiet_hours = { from = 22:00:00, to = "06:00", tz = "UTC" }`))
	f.Add([]byte(minimal + `[instrument]
format = "scores"
command = ["a"]
tolerance = 0.1
[escalation]
webhook_on = ["refusal"]`))
	f.Add([]byte("a = " + strings.Repeat("[{b=", 40)))

	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Parse("f", data)
		if err == nil && !usable(c) {
			t.Fatalf("accepted %+v", c)
		}
	})
}

// usable reports whether a config has all that a cycle relies on.
func usable(c *Config) bool {
	hasRequired := c.Suite != "" && len(c.Cadence) > 0 && c.MaxCalls >= 1
	ruleWorks := c.Rule.StructuralCases >= 1 && c.Rule.RedsForDrift() <= c.Rule.Runs()
	policyHasDigest := len(c.Policy.Clauses) == 0 || c.Policy.Digest != ""
	instrumentRuns := c.Instrument == nil || len(c.Instrument.Command) > 0

	return hasRequired && ruleWorks && policyHasDigest && instrumentRuns
}
