package scenarios_test

import (
	"strings"
	"testing"

	. "github.com/operator/operator/internal/test/testbed"
)

// hooked returns a machine whose cycles reach a webhook.
func (r *repo) hooked() (*machine, *receiver) {
	hook := listen(r.t)
	m := r.machine()
	m.env["OPERATOR_ESCALATE"] = "true"
	m.env["OPERATOR_WEBHOOK_URL"] = hook.url

	return m, hook
}

func TestAConfigThatBreaksAgainIsHeardOfAgain(t *testing.T) {
	t.Parallel()

	broken := strings.Replace(baseConfig, "[operator]", "[operator", 1)

	// The released version left no pointer to the journal.
	const asReleased = "rm -f .operator/decisions/_journal@*;"
	for _, tt := range []struct {
		name  string
		flags []string
		// meanwhile runs before the config breaks again, and want is the event that then comes.
		meanwhile, want string
	}{
		{name: "a named watch", flags: []string{"--name", "prod"}, want: "opened"},
		{name: "beside another config", want: "opened"},
		{name: "after the released version", meanwhile: asReleased, want: "opened"},
		{
			name:      "after the released version, with the journal out of sight",
			meanwhile: asReleased + "mv .operator/decisions/support.jsonl elsewhere",
			want:      "grown",
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			r := newRepo(t)
			r.files["operator-b.toml"] = baseConfig
			m, hook := r.hooked()
			twice := func(config string, code int) {
				r.configure(config)
				m.cycle(green, tt.flags...).exits(code)
				m.cycle(green, tt.flags...).exits(code)
			}

			twice(broken, 2)
			twice(baseConfig, 0)
			hook.heard("opened", "recovered")

			m.shell(tt.meanwhile)
			twice(broken, 2)
			twice(baseConfig, 0)

			events := hook.heard("opened", "recovered", tt.want, "recovered")
			Equal(t, "the id that was closed", events[3].IncidentID, events[2].IncidentID)
		})
	}
}
