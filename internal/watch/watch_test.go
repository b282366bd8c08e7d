package watch_test

import (
	"cmp"
	"path/filepath"
	"testing"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/watch"
)

const (
	diglineConfig = "[operator]\nsuite = 'support.py'\n"
	commandConfig = "[operator]\nsuite = 'support'\n[instrument]\nformat = 'scores'\ncommand = ['true']\n"
)

type files = map[string]string

func TestWhereTheJournalIs(t *testing.T) {
	t.Parallel()

	unfiled := ".operator/decisions/_unfiled@" + artifact.Slug("operator.toml") + ".jsonl"
	for _, tt := range []struct {
		name    string
		files   files
		request watch.Request
		tenant  string
		want    string
	}{
		{name: "a command", files: files{"operator.toml": commandConfig}, want: ".operator/decisions/support.jsonl"},
		{
			name:    "a file that was given",
			files:   files{"operator.toml": commandConfig},
			request: watch.Request{Journal: "state/j.jsonl"},
			want:    "state/j.jsonl",
		},
		{
			name:    "a named watch",
			files:   files{"operator.toml": commandConfig},
			request: watch.Request{Name: "prod"},
			want:    ".operator/decisions/support@" + artifact.Slug("prod") + ".jsonl",
		},
		{
			name:    "another config in a job's step",
			files:   files{"staging.toml": commandConfig},
			request: watch.Request{Config: "staging.toml", SharesDisk: true},
			want:    ".operator/decisions/support@" + artifact.Slug("staging.toml") + ".jsonl",
		},
		{
			name:   "digline's tenant",
			files:  files{"operator.toml": diglineConfig},
			tenant: "shop",
			want:   ".digline/shop/decisions/support.jsonl",
		},
		{
			name:  "digline's only tenant",
			files: files{"operator.toml": diglineConfig, ".digline/shop/baselines/support.json": ""},
			want:  ".digline/shop/decisions/support.jsonl",
		},
		{
			name:  "two tenants, and no telling which",
			files: files{"operator.toml": diglineConfig, ".digline/a/baselines/x": "", ".digline/b/baselines/x": ""},
			want:  unfiled,
		},
		{
			name:  "a config that names no suite, beside a lone journal",
			files: files{"operator.toml": "", ".operator/decisions/support.jsonl": ""},
			want:  ".operator/decisions/support.jsonl",
		},
		{name: "a config that names no suite", files: files{"operator.toml": ""}, want: unfiled},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			dir := t.TempDir()
			for name, text := range tt.files {
				testbed.Write(t, filepath.Join(dir, name), text)
			}
			tt.request.WorkDir = dir
			tt.request.Config = cmp.Or(tt.request.Config, "operator.toml")

			journal := watch.Resolve(tt.request).Journal(tt.tenant)
			testbed.Equal(t, "the journal", disk.Shown(dir, journal.Path), tt.want)
		})
	}
}

func TestAWatchIsNamedFromTheRepositorysRoot(t *testing.T) {
	t.Parallel()

	root := t.TempDir()
	testbed.Write(t, filepath.Join(root, ".git", "HEAD"), "")
	testbed.Write(t, filepath.Join(root, "evals", "operator-chat.toml"), commandConfig)

	w := watch.Resolve(watch.Request{WorkDir: filepath.Join(root, "evals"), Config: "operator-chat.toml"})

	testbed.Equal(t, "its id", w.ID, "evals/operator-chat.toml")
	testbed.Equal(t, "its own workflow", w.Shown(w.OwnWorkflow()), ".github/workflows/operator-evals-chat.yml")
}
