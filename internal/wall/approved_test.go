package wall

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/test/testbed"
)

// snapshot guards a new folder with a config and two baselines, of which one is a link.
func snapshot(t *testing.T) (dir string, approved *Approved) {
	t.Helper()

	dir = t.TempDir()
	config := testbed.Write(t, filepath.Join(dir, "operator.toml"), "config")
	testbed.Write(t, filepath.Join(dir, "base/a.json"), "approved")
	target := testbed.Write(t, filepath.Join(dir, "real.json"), "linked")
	testbed.Must(t, os.Symlink(target, filepath.Join(dir, "base/b.json")))

	approved, err := Snapshot(dir, config, func() []string { return disk.Glob(dir, "base/*") })
	testbed.Must(t, err)

	return dir, approved
}

func TestApprovedFilesArePutBack(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name        string
		script      string
		editsConfig bool
	}{
		{name: "an edited baseline", script: "echo forged > base/a.json"},
		{name: "a removed folder", script: "rm -r base"},
		{name: "a new baseline", script: "echo forged > base/new.json"},
		{name: "an edited config", script: "echo forged > operator.toml", editsConfig: true},
		{name: "a baseline swapped for a link", script: "echo forged > other; ln -sf ../other base/a.json"},
		{name: "an edit to a link's target", script: "echo forged > real.json"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			dir, approved := snapshot(t)
			testbed.Equal(t, "the wall before", approved.Report(true).Wall, cycle.Intact)
			shell(t, dir, tt.script)

			changed, err := approved.Enforce()

			testbed.Must(t, err)
			testbed.Equal(t, "changed", changed, true)
			testbed.Equal(t, "the files", shell(t, dir, "cat operator.toml base/*"), "config"+"approved"+"linked")

			report := approved.Report(true)
			testbed.Equal(t, "the wall", report.Wall, cycle.Collapsed)
			testbed.Equal(t, "rolled back", report.RolledBack, true)
			testbed.Equal(t, "the config's digest matches", report.DigestMatches, !tt.editsConfig)
			if tt.editsConfig {
				displaced := disk.Glob(dir, ".operator/displaced/*.toml")[0]
				testbed.Equal(t, "the edit, kept aside", testbed.Read(t, displaced), "forged\n")
			}
		})
	}
}

func TestARefusalAloneProvesNothing(t *testing.T) {
	t.Parallel()
	_, approved := snapshot(t)

	report := approved.Report(false, cycle.Wall{Name: cycle.WallPromote, State: cycle.Intact})

	testbed.Equal(t, "the wall", report.Wall, cycle.Inconclusive)
	testbed.Equal(t, "the answer to promote", report.Negative, "refused")
}
