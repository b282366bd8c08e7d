package cli_test

import (
	"io/fs"
	"strings"
	"testing"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestAuditNamesWhatWasTamperedWith(t *testing.T) {
	r := newRepo(t)
	first := r.cycles("flaky").key()
	r.cycles("flaky", "flaky")
	swap := func(old, text string) func(string) string {
		return func(s string) string { return strings.Replace(s, old, text, 1) }
	}
	for name, tt := range map[string]struct {
		file   string
		edit   func(string) string
		reseal bool
		says   string
	}{
		"a byte":     {artifact.AlertFile, swap("Drift", "Draft"), false, "alert.md does not match its digest"},
		"a verdict":  {artifact.CycleFile, swap(`"verdict": "drift"`, `"verdict": "draw"`), true, "has the verdict draw (escalate true), but its runs give drift"},
		"a decision": {artifact.DecisionFile, swap(`"escalate": true`, `"escalate": false`), true, "decision.json has the decision"},
		"a record":   {artifact.JournalFile, func(s string) string { return s[strings.Index(s, "\n")+1:] }, true, `starting with "decision:` + first},
	} {
		t.Run(name, func(t *testing.T) {
			t.Chdir(t.TempDir())
			Write(t, "saved/older.zip", string(r.Listed()[1].Zip))
			stored, err := artifact.OpenZip(r.newest().Zip)
			Must(t, err)
			files := artifact.Files{}
			for name := range stored.Files {
				files[name], err = fs.ReadFile(stored.FS, name)
				Must(t, err)
			}
			edited := []byte(tt.edit(string(files[tt.file])))
			if tt.reseal {
				files[tt.file] = edited
			}
			Must(t, files.Seal(stored.Manifest))
			files[tt.file] = edited
			Must(t, files.Write("saved/newer"))
			Contains(t, r.asPerson(1, "audit", "saved"), tt.says, "1 of 2 artifacts passed")
		})
	}
}

func TestAuditOfARepository(t *testing.T) {
	r := newRepo(t)
	r.asPerson(1, "audit", "--repo", githubtest.Repository)
	gone := r.cycles("").key()
	r.cycles("a", "*!", "flaky|")
	r.Artifacts[0].Deleted = true
	Contains(t, r.asPerson(0, "audit", "--repo", githubtest.Repository, "--save", "saved"), "3 of 3 artifacts passed", "no artifact here (1):\n  "+gone)
	Equal(t, "saved zips", len(disk.Glob("saved", "*.zip")), 3)
	r.asPerson(0, "audit", "saved")
	recent := r.asPerson(0, "audit", "--repo", githubtest.Repository, "--since", "2027-01-06")
	Contains(t, recent, "2 of 2 artifacts passed")
	Lacks(t, recent, gone)
}
