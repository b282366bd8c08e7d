package scenarios_test

import (
	"os"
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

const liveInSlack = baseConfig + "dry_run = false\nwebhook = \"slack\"\n"

func mistyped(config string) string {
	return strings.Replace(config, "[escalation]", "[escalations]", 1)
}

// configure replaces the config, or removes it if there is no text.
func (r *repo) configure(text string) {
	r.files["operator.toml"] = text
	if text == "" {
		delete(r.files, "operator.toml")
	}
}

// brokenConfigs cannot say whether delivery is on.
var brokenConfigs = []struct{ name, broken, mended, says string }{
	{name: "a mistyped table", broken: mistyped(liveInSlack), mended: liveInSlack, says: "escalations"},
	{name: "missing", mended: liveInSlack, says: "does not exist"},
	{name: "missing, and then a dry run", mended: baseConfig, says: "does not exist"},
	{name: "over the limit", broken: strings.Repeat("#", 2<<20), mended: baseConfig, says: "over the limit"},
}

func TestABrokenConfigReachesWhatTheActionIsGiven(t *testing.T) {
	t.Parallel()

	for _, tt := range brokenConfigs {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			delete(r.env, "INPUT_ESCALATE")
			hook := r.addWebhook()

			r.configure(tt.broken)
			r.cycle(green).exits(2)
			r.cycle(green).exits(2)
			Contains(t, r.only("refusal").Body, tt.says)
			Contains(t, hook.heard("opened")[0].Causes[0], tt.says)

			r.configure(tt.mended)
			r.cycles(green, green, green)
			Equal(t, "closed", r.only("refusal").Closed, true)
			Equal(t, "messages", len(hook.bodies), 2)
			Contains(t, hook.bodies[1], "recovered")
		})
	}
}

func TestABrokenConfigReachesWhatTheEnvironmentNames(t *testing.T) {
	t.Parallel()

	for _, tt := range brokenConfigs {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			hook := listen(t)
			m := r.laptop()
			m.env["GITHUB_REPOSITORY"] = githubtest.Repository
			m.env["OPERATOR_WEBHOOK_URL"] = hook.url

			r.configure(tt.broken)
			m.cycle(green).exits(2)
			Contains(t, r.only("refusal").Body, tt.says)
			hook.heard("opened")

			r.configure(tt.mended)
			m.cycle(green).exits(0)
			m.cycle(green).exits(0)
			Equal(t, "closed", r.only("refusal").Closed, true)
			Equal(t, "messages", len(hook.bodies), 2)
		})
	}
}

func TestSlackTakesTheRefusalOfAConfigThatHidesItsFormat(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	hook := r.addWebhook()
	r.configure(mistyped(liveInSlack))

	r.cycle(green).exits(2)

	hook.heard("opened")
	Conforms(t, "slack", decode[map[string]any](t, hook.bodies[0]))
}

func TestADryRunSendsOnlyTheEndOfARefusal(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	delete(r.env, "INPUT_ESCALATE")
	hook := r.addWebhook()
	r.configure("")
	r.cycle(green).exits(2)

	r.configure(baseConfig + "dry_run = true\n[surprise]\n")
	r.cycle(green).exits(2)
	r.configure(baseConfig)
	r.cycles("a", "a", "a")

	hook.heard("opened", "recovered")
	Equal(t, "issues", len(r.Issues), 1)
}

func TestRefusalsThatStayQuiet(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct{ name, config, escalate string }{
		{name: "the switch is false", config: mistyped(liveInSlack), escalate: "false"},
		{name: "the switch is a word for false", config: liveInSlack, escalate: "off"},
		{name: "a plain dry run", config: mistyped(baseConfig) + "dry_run = true\n"},
		{name: "a fault elsewhere", config: strings.Replace(baseConfig, "max_reruns", "max_rerun", 1)},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.env["INPUT_ESCALATE"] = tt.escalate
			hook := r.addWebhook()
			r.configure(tt.config)

			r.cycle(green).exits(2)

			hook.heard()
			Equal(t, "issues", len(r.Issues), 0)
		})
	}
}

func TestTheWrongFolderGetsAMessageAndNoLitter(t *testing.T) {
	t.Parallel()
	m := newRepo(t).laptop()

	j := m.operator("run").exits(2)

	Equal(t, "the log", j.log, "operator: operator.toml: file does not exist; "+
		"give its path with --config, or write one with operator init\n")
	left, err := os.ReadDir(m.dir)
	Must(t, err)
	Equal(t, "files left", len(left), 0)
}
