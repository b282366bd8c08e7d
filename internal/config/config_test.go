package config

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/operator/operator/internal/test/testbed"
)

const least = `[operator]
suite = "suite.py"
cadence = "0 6 * * 1"
[stopping_rule]
max_reruns = 2
structural_flip_cases = 2
[budget]
max_target_calls = 12
`

const clause = least + `[[policy.hold]]
name = "n"
because = "b"
case = "a"
`

func parse(t *testing.T, text string) *Config {
	t.Helper()
	c, err := Parse("operator.toml", []byte(text))
	testbed.Must(t, err)
	return c
}

func TestDefaults(t *testing.T) {
	c := parse(t, least)
	testbed.Equal(t, "defaults", fmt.Sprint(c.Root, c.RunTimeout, c.Escalation.DryRun, c.Escalation.ResolveAfter, c.Rule.RedsForDrift(), c.Rule.Narrowed(), c.Judgment),
		fmt.Sprint(".", time.Hour, true, 2, 3, false, Judgment{"DIGLINE_LIVE", "1", "anthropic", "claude-haiku-4-5"}))
}

func TestFaults(t *testing.T) {
	window := "[policy]\nquiet_hours = { from = \"22:00\", to = \"09:00\", tz = \"Europe/Rome\" }\n"
	for text, want := range map[string]string{
		"": ":1: [budget] has no max_target_calls",
		strings.Replace(least, "max_reruns", "MAX_RERUNS", 1):                        `:5: unknown key "MAX_RERUNS" in [stopping_rule]; write it as max_reruns`,
		strings.Replace(least, "= 12", `= "12"`, 1):                                  `:8: max_target_calls = "12": must be a whole number`,
		strings.Replace(least, "reruns = 2", "reruns = 101", 1):                      ":5: max_reruns = 101: must be from 0 to 100",
		strings.Replace(least, `"suite.py"`, "“suite.py”", 1):                        ":2: not valid TOML",
		strings.Replace(least, "0 6 * * 1", "@daily", 1):                             `:3: cadence = "@daily": a cron line has five fields`,
		strings.Replace(least, "0 6 * * 1", "TZ=UTC", 1):                             "five fields",
		strings.Replace(least, "0 6 * * 1", "0 6 * * 7", 1):                          "weekdays run from 0",
		strings.Replace(least, "0 6 * * 1", "0 6 30 2 *", 1):                         "never comes",
		strings.Replace(least, "[budget]", "min_reds = 4\n[budget]", 1):              ":7: min_reds = 4: can never be reached",
		least + "run_timeout = 60":                                                   ":9: run_timeout = 60: must be a length of time",
		least + "retries = 1":                                                        "the valid keys are max_target_calls, run_timeout",
		least + "[judgment]\nprovider = \"openai\"":                                  ":9: [judgment] has no model",
		least + "[instrument]\nformat = \"junit\"\ncommand = \"a b\"":                "no shell splits it",
		clause + "prompt = \"x\"":                                                    ":13: prompt is payload",
		clause + "max_reruns = 9":                                                    ":13: max_reruns belongs to the stopping rule",
		clause + "verdict = \"system-error\"":                                        "only drift and structural can be held",
		clause + "assertion = []":                                                    "must not be an empty list",
		clause + "expires = \"30/06/2027\"":                                          "must be a day",
		clause + "during = \"quiet_hours\"":                                          "needs a window",
		clause + "during = \"quiet_hours\"\n" + window:                               "would hold for ever",
		clause + clause[len(least):]:                                                 `:14: name = "n": is taken`,
		least + "[[policy.hold]]\nname = \"n\"\nbecause = \"b\"":                     ":9: this [[policy.hold]] would hold everything",
		least + "[policy]\nhold = [\n{ name = \"n\", because = \"b\",\n vars = 1 }]": ":12: vars is payload",
		least + strings.Replace(window, "Europe/Rome", "Rome", 1):                    `:10: tz = "Rome": must be an IANA time zone`,
		least + strings.Repeat("#", MaxBytes):                                        "over the limit",
	} {
		_, err := Parse("operator.toml", []byte(text))
		testbed.Contains(t, fmt.Sprint(err), want)
	}
}

func TestAllFaultsComeAtOnceInOrder(t *testing.T) {
	_, err := Parse("f", []byte(strings.NewReplacer("= 12", "= 0", "suite =", "suit =").Replace(clause)+"output = 1"))
	faults, _ := errors.AsType[Faults](err)
	var lines []int
	for _, fault := range faults {
		lines = append(lines, fault.Line)
	}
	testbed.Equal(t, "lines", fmt.Sprint(lines), "[1 2 8 13]")
}

func TestAPastedWebhookIsNotRepeated(t *testing.T) {
	_, err := Parse("f", []byte(least+"[escalation]\nwebhook = \"https://hooks.example/SECRET\"\nwebhook_on = \"https://hooks.example/SECRET\"\n[probe]\nmcp = \"serve --key SECRET\""))
	testbed.Contains(t, fmt.Sprint(err), "OPERATOR_WEBHOOK_URL")
	testbed.Lacks(t, strings.ToUpper(fmt.Sprint(err)), "/SECRET", "KEY SECRET")
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	text := strings.Replace(clause, `"b"`, "\"\"\"caffè\nlatte\"\"\"", 1)
	crlf := strings.ReplaceAll(text, "\n", "\r\n")
	little, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	big, _ := unicode.UTF16(unicode.BigEndian, unicode.UseBOM).NewEncoder().String(text)
	for _, saved := range []string{"\ufeff" + text, crlf, little, big, strings.Replace(text, "0 6 * * 1", " 0  6 * *\t1 ", 1)} {
		if got, want := parse(t, saved), parse(t, text); !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}

func TestTheDigestIsPythons(t *testing.T) {
	// From hashlib.sha256(json.dumps(table, sort_keys=True, separators=(",", ":"), default=str)).
	c := parse(t, least+`[policy]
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

func TestCadenceAgreement(t *testing.T) {
	declared := parse(t, least).Cadence
	for _, tt := range []struct{ on, fired, want string }{
		{"{schedule: [{cron: '0 6 * * 1'}]}", "", ""},
		{`{schedule: [{cron: "00  06 * 1-12 MON", timezone: Etc/UTC}], push: null}`, "00  06 * 1-12 MON", ""},
		{"{schedule: [{cron: '0 6 * * 1'}, {cron: '0 7 * * *'}]}", "0 6 * * 1", ""},
		{"{schedule: [{cron: '0 6 * * 1'}, {cron: '0 7 * * *'}]}", "0 7 * * *", `the cron "0 7 * * *" in w.yml started this run, but c.toml declares only "0 6 * * 1"`},
		{"{schedule: [{cron: '0 6 * * 2'}]}", "", `c.toml declares the cadence "0 6 * * 1" (UTC), but w.yml schedules "0 6 * * 2" (UTC)`},
		{"{schedule: [{cron: '0 6 1-31 * 1'}]}", "", "schedules"},
		{"{schedule: [{cron: '0 7 * * 1'}]}", "", "schedules"},
		{"{schedule: [{cron: '0 6 * * 1', timezone: Europe/London}]}", "", "(Europe/London)"},
		{"[push] # cron: '0 6 * * 1'", "", "schedules nothing"},
	} {
		w, err := ParseWorkflow("w.yml", []byte("\ufeffname: x\r\non: "+tt.on))
		testbed.Must(t, err)
		if err := w.Agrees(declared, "c.toml", tt.fired); (err == nil) != (tt.want == "") || !strings.Contains(fmt.Sprint(err), tt.want) {
			t.Errorf("%s: %v, want %q", tt.on, err, tt.want)
		}
	}
}

func TestMissedCycles(t *testing.T) {
	weekly, monday := parse(t, least).Cadence, time.Date(2027, time.January, 4, 6, 1, 0, 0, time.UTC)
	testbed.Equal(t, "five hours late", weekly.Missed(monday, monday.Add((7*24+5)*time.Hour)), 0)
	testbed.Equal(t, "after 70 days", weekly.Missed(monday, monday.AddDate(0, 0, 70)), 9)
}

func FuzzConfig(f *testing.F) {
	f.Add([]byte(clause + "during = \"quiet_hours\"\nexpires = 2027-06-30\n[policy]\nquiet_hours = { from = 22:00:00, to = \"06:00\", tz = \"UTC\" }"))
	f.Add([]byte(least + "[instrument]\nformat = \"scores\"\ncommand = [\"a\"]\ntolerance = 0.1\n[escalation]\nwebhook_on = [\"refusal\"]"))
	f.Add([]byte("a = " + strings.Repeat("[{b=", 40)))
	f.Fuzz(func(t *testing.T, data []byte) {
		c, err := Parse("f", data)
		if err == nil && (c.Suite == "" || len(c.Cadence) == 0 || c.MaxCalls < 1 || c.Rule.StructuralCases < 1 || c.Rule.RedsForDrift() > c.Rule.Runs() ||
			len(c.Policy.Clauses) > 0 && c.Policy.Digest == "" || c.Instrument != nil && len(c.Instrument.Command) == 0) {
			t.Fatalf("accepted %+v", c)
		}
	})
}

func FuzzCadence(f *testing.F) {
	f.Add("*/5 1-3,7 * jan-jun MON", "on: {schedule: [{cron: '0 6 * * 1', timezone: Asia/Seoul}]}")
	f.Add("TZ=UTC", "x: &a {schedule: []}\non: *a")
	f.Fuzz(func(t *testing.T, line, workflow string) {
		s, err := ParseSchedule(line, "Europe/Rome")
		if err != nil {
			return
		}
		if !s.same(s) || (Cadence{s}).Missed(leapYear, leapYear) != 0 {
			t.Fatalf("%q differs from itself, or misses a cycle in no time", line)
		}
		if w, err := ParseWorkflow("w", []byte(workflow)); err == nil && w.Agrees(w.Schedule, "c", "") != nil {
			t.Fatalf("%q disagrees with itself", workflow)
		}
	})
}
