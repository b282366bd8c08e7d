package scenarios_test

import (
	"cmp"
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// written returns the text of every file in the operator's own folder.
func (m *machine) written() string {
	var text strings.Builder
	gather := func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			text.WriteString(m.read(".operator/" + path))
		}

		return err
	}
	Must(m.repo.t, fs.WalkDir(os.DirFS(m.path(".operator")), ".", gather))

	return text.String()
}

func TestAPastedSecretIsNowhere(t *testing.T) {
	t.Parallel()

	withCommand := func(words string) string { return strings.Replace(baseConfig, `"sh", "suite.sh"`, words, 1) }
	const judgment = baseConfig + "[judgment]\n"

	for _, tt := range []struct{ name, config, escalate, says string }{
		{name: "before the program", config: withCommand(`"API_KEY=s3cret", "sh"`), says: "must start with a program"},
		{name: "in one long word", config: withCommand(`"sh suite.sh --key s3cret"`), says: "each argument is an item"},
		{name: "as the program", config: withCommand(`"s3cret"`), says: "not installed"},
		{name: "before the server", config: baseConfig + "[probe]\nmcp = ['K=s3cret', 'sh']", says: "with a program"},
		{name: "as the opt-in's value", config: judgment + "enabled_when = 'KEY=s3cret'", says: "It is opt-in"},
		{name: "as a padded opt-in", config: judgment + "enabled_when = 's3cret=='", says: "It is opt-in"},
		{name: "as the opt-in", config: judgment + "enabled_when = 's3cret'", says: "must name an environment"},
		{name: "as the switch", config: baseConfig, escalate: "s3cret", says: "make it true or false"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.configure(tt.config)
			hook := listen(t)
			m := r.laptop()
			m.env["GITHUB_REPOSITORY"] = githubtest.Repository
			m.env["OPERATOR_WEBHOOK_URL"] = hook.url
			m.env["OPERATOR_ESCALATE"] = cmp.Or(tt.escalate, "true")

			logs := m.cycle("a").log + m.operator("check").log + m.operator("measure").log

			hook.heard("opened")
			Contains(t, r.Issues[0].Body, tt.says)
			Lacks(t, logs+m.written()+hook.bodies[0]+r.Issues[0].Title+r.Issues[0].Body, "s3cret")
		})
	}
}

func TestInitWritesNoVariableIntoACommand(t *testing.T) {
	t.Parallel()
	m := newRepo(t).machine()

	j := m.operator("init", "--format", "junit", "--", "API_KEY=s3cret", "pytest").exits(2)

	Contains(t, j.log, "must start with a program")
	Lacks(t, j.log, "s3cret")
}
