package wall

import (
	"path/filepath"
	"testing"

	"github.com/operator/operator/internal/test/testbed"
)

// calibratedFilesIn reads the files of a folder, as a cycle under the calibrated rule does.
func calibratedFilesIn(t *testing.T, dir string) Files {
	t.Helper()

	files := filesIn(t, dir)
	files.Baselines.Calibration = filepath.Join(dir, "calibration")
	files.Baselines.Named = []string{files.Baselines.Calibration}

	var err error
	files.Baselines, err = files.Baselines.Copy()
	testbed.Must(t, err)

	return files
}

func TestTheCalibrationIsGuardedAsTheBaselineIs(t *testing.T) {
	t.Parallel()

	const (
		approve = "echo approved > calibration;"
		inGit   = "git init -q;" + commitAll
		vouch   = "rm .operator/approved/appeared-*"
	)

	for _, tt := range []struct {
		name, before, during, remedy string
		killed                       bool
	}{
		{name: "edited and restored", before: approve, during: "echo forged > calibration", remedy: approve},
		{name: "edited, then killed", before: approve, during: "echo x > calibration", remedy: vouch, killed: true},
		{name: "made and committed", before: inGit, during: "echo forged > calibration", remedy: commitAll},
		{name: "removed and restored", before: approve, during: "rm calibration", remedy: approve},
		{name: "removed and vouched for", before: approve, during: "rm calibration", remedy: vouch},
		{name: "removed and committed", before: approve + inGit, during: "rm calibration", remedy: commitAll},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			dir := folder(t)
			shell(t, dir, tt.before)
			approved := guard(t, calibratedFilesIn(t, dir))
			approved.Own(filepath.Join(dir, "base/a.json"))

			shell(t, dir, tt.during)
			if tt.killed {
				kill(t, approved)
			} else {
				approved.Release(t.Context())
				testbed.Equal(t, "collapsed", approved.Collapsed(), true)
			}

			testbed.Equal(t, "refused", refuses(t, calibratedFilesIn(t, dir), "base/a.json"), true)
			testbed.Equal(t, "refused again", refuses(t, calibratedFilesIn(t, dir), "base/a.json"), true)

			shell(t, dir, tt.remedy)
			testbed.Equal(t, "refused at last", refuses(t, calibratedFilesIn(t, dir), "base/a.json"), false)
		})
	}
}
