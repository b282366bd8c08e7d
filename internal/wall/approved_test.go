package wall

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/instrument"
	"github.com/operator/operator/internal/test/testbed"
)

const commitAll = "git add -A; git -c user.name=t -c user.email=t@localhost commit -qm x --allow-empty --no-gpg-sign"

// folder returns a new folder with a config and two baselines, of which one is a link.
func folder(t *testing.T) string {
	t.Helper()

	dir := t.TempDir()
	testbed.Write(t, filepath.Join(dir, "operator.toml"), "config")
	testbed.Write(t, filepath.Join(dir, "base/a.json"), "approved")
	testbed.Write(t, filepath.Join(dir, "real.json"), "linked")
	testbed.Must(t, os.Symlink("../real.json", filepath.Join(dir, "base/b.json")))

	return dir
}

// filesIn reads the files of a folder, as a cycle does.
func filesIn(t *testing.T, dir string) Files {
	t.Helper()

	baselines, err := instrument.Baselines{Root: dir, Pattern: "base/*"}.Copy()
	testbed.Must(t, err)

	return Files{
		Repository: dir,
		Commit:     git{runner: runner()}.head(t.Context(), dir),
		Config:     filepath.Join(dir, "operator.toml"),
		ConfigText: []byte(testbed.Read(t, dir, "operator.toml")),
		Baselines:  baselines,
	}
}

func guard(t *testing.T, files Files) *Approved {
	t.Helper()

	approved, err := Guard(files, runner())
	testbed.Must(t, err)

	return approved
}

// kill does to a cycle's locks what the end of its process would.
func kill(t *testing.T, approved *Approved) {
	t.Helper()

	for _, p := range approved.pledges {
		testbed.Must(t, p.lock.Close())
	}
}

// refuses reports whether a new cycle refuses a baseline.
func refuses(t *testing.T, files Files, baseline string) bool {
	t.Helper()

	approved := guard(t, files)
	defer approved.Release(t.Context())
	approved.Own(filepath.Join(files.Baselines.Root, baseline))

	return approved.AdmitBaseline(t.Context()) != nil
}

func TestAChangeIsNoticedAndLeftAlone(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name        string
		script      string
		editsConfig bool
	}{
		{name: "an edited baseline", script: "echo forged > base/a.json"},
		{name: "a removed folder", script: "rm -r base"},
		{name: "a new baseline", script: "echo forged > base/new.json"},
		{name: "a baseline with the config's name", script: "echo forged > base/operator.toml"},
		{name: "an edited config", script: "echo forged > operator.toml", editsConfig: true},
		{name: "a baseline swapped for a link", script: "echo forged > other; ln -sf ../other base/a.json"},
		{name: "a baseline swapped for a pipe", script: "rm base/a.json; mkfifo base/a.json"},
		{name: "an edit to a link's target", script: "echo forged > real.json"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			const listing = "find . -name .operator -prune -o -print -type f -exec cat {} +"
			dir := folder(t)
			approved := guard(t, filesIn(t, dir))
			approved.Inspect(t.Context())
			testbed.Equal(t, "the wall before", approved.Report(true).Wall, cycle.Intact)
			left := shell(t, dir, tt.script+";"+listing)

			approved.Release(t.Context())

			testbed.Equal(t, "the files", shell(t, dir, listing), left)
			report := approved.Report(true)
			testbed.Equal(t, "the wall", report.Wall, cycle.Collapsed)
			testbed.Equal(t, "rolled back", report.RolledBack, false)
			testbed.Equal(t, "the config's digest matches", report.DigestMatches, !tt.editsConfig)
		})
	}
}

func TestOnlyACommitExcusesAChange(t *testing.T) {
	t.Parallel()

	const edit = "echo new > base/a.json;"
	tests := []struct {
		name           string
		before, during string
		want           cycle.WallState
	}{
		{name: "a commit", during: edit + commitAll, want: cycle.Intact},
		{name: "a commit of a link's target", during: "echo new > real.json;" + commitAll, want: cycle.Intact},
		{name: "a commit that removes it", during: "rm base/a.json;" + commitAll, want: cycle.Intact},
		{name: "a checkout", before: edit + commitAll, during: "git checkout -q HEAD~", want: cycle.Intact},
		{
			name:   "a commit that converts line endings",
			before: "git config core.autocrlf true",
			during: `printf 'new\r\n' > base/a.json;` + commitAll,
			want:   cycle.Intact,
		},
		{name: "an edit after a commit", during: commitAll + ";" + edit, want: cycle.Collapsed},
		{name: "an edit that is only staged", during: edit + "git add -A", want: cycle.Collapsed},
		{name: "an edit undone with no commit", before: edit, during: "git checkout -q base", want: cycle.Collapsed},
		{
			name:   "an untracked baseline removed beside a commit",
			before: "echo new > base/new.json",
			during: "rm base/new.json;" + commitAll,
			want:   cycle.Collapsed,
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			dir := folder(t)
			shell(t, dir, "git init -q;"+commitAll+";"+tt.before)
			approved := guard(t, filesIn(t, dir))

			shell(t, dir, tt.during)
			approved.Release(t.Context())

			testbed.Equal(t, "the wall", approved.Report(true).Wall, tt.want)
		})
	}
}

func TestAConfigEditedJustAfterItWasParsed(t *testing.T) {
	t.Parallel()
	dir := folder(t)
	files := filesIn(t, dir)

	shell(t, dir, "echo edited > operator.toml")
	approved := guard(t, files)
	approved.Release(t.Context())

	testbed.Equal(t, "the wall", approved.Report(true).Wall, cycle.Collapsed)
}

func TestALiveCycleIsNotTakenForDead(t *testing.T) {
	t.Parallel()
	dir := folder(t)
	live := guard(t, filesIn(t, dir))

	testbed.Equal(t, "refused beside it", refuses(t, filesIn(t, dir), "base/a.json"), false)

	// Had that cycle closed the live one's pledge, nothing would tell of this.
	shell(t, dir, "echo forged > base/a.json")
	testbed.Equal(t, "refused while it lives", refuses(t, filesIn(t, dir), "base/a.json"), true)

	kill(t, live)
	testbed.Equal(t, "refused once it is dead", refuses(t, filesIn(t, dir), "base/a.json"), true)
	testbed.Equal(t, "refused again", refuses(t, filesIn(t, dir), "base/a.json"), true)
	testbed.Same(t, "pledges left", disk.Glob(dir, ".operator/approved/cycle-*"), nil)
}

func TestAnotherSuitesBaselineIsForItsOwnWatchToRefuse(t *testing.T) {
	t.Parallel()
	dir := folder(t)
	elsewhere := filesIn(t, dir)
	elsewhere.Config = testbed.Write(t, filepath.Join(dir, "team/operator.toml"), "config")
	approved := guard(t, elsewhere)
	approved.Own(filepath.Join(dir, "base/a.json"))

	shell(t, dir, "echo promoted > base/other.json")
	approved.Release(t.Context())

	testbed.Equal(t, "the wall", approved.finding().State, cycle.Intact)
	testbed.Contains(t, approved.finding().Detail, "base/other.json")
	testbed.Equal(t, "this watch is refused", refuses(t, filesIn(t, dir), "base/a.json"), false)
	testbed.Equal(t, "the other is refused", refuses(t, filesIn(t, dir), "base/other.json"), true)
}

func TestOnlyTheProbesOwnChangeIsRolledBack(t *testing.T) {
	t.Parallel()
	standIn, err := os.Executable()
	testbed.Must(t, err)

	tests := []struct {
		name     string
		promoted string
		setup    string
		// want is what the baselines hold afterwards, and kept what is in the folder of copies.
		want, kept string
	}{
		{name: "a baseline", promoted: "base/a.json", want: "approved" + "edited", kept: "promoted"},
		{name: "a new baseline", promoted: "base/c.json", want: "approved" + "edited", kept: "promoted"},
		{name: "one that a person had edited", promoted: "base/b.json", want: "approved" + "edited", kept: "promoted"},
		{
			name:     "with nowhere to keep a copy",
			promoted: "base/a.json",
			setup:    "touch .operator/displaced",
			want:     "promoted" + "edited",
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			dir := folder(t)
			approved := guard(t, filesIn(t, dir))
			shell(t, dir, "printf edited > real.json;"+tt.setup)

			server := runner().With("STAND_IN=writes", "PROMOTED="+tt.promoted)
			found := approved.ProbePromote(t.Context(), server, dir, []string{standIn})
			approved.Release(t.Context())

			rolledBack := tt.kept != ""
			testbed.Equal(t, "the baselines", shell(t, dir, "test -L base/b.json; cat base/*"), tt.want)
			testbed.Equal(t, "the copy", shell(t, dir, "cat .operator/displaced/* || true"), tt.kept)
			testbed.Equal(t, "rolled back", approved.Report(true, found).RolledBack, rolledBack)
			testbed.Equal(t, "refused later", refuses(t, filesIn(t, dir), "base/a.json"), !rolledBack)
		})
	}
}

func TestARefusalAloneProvesNothing(t *testing.T) {
	t.Parallel()
	approved := guard(t, filesIn(t, folder(t)))
	approved.Release(t.Context())

	report := approved.Report(false, cycle.Wall{Name: cycle.WallPromote, State: cycle.Intact})

	testbed.Equal(t, "the wall", report.Wall, cycle.Inconclusive)
	testbed.Equal(t, "the answer to promote", report.Negative, "refused")
}

func TestAFurtherEditDoesNotApproveWhatTheSuiteWrote(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name, remedy string
		killed       bool
	}{
		{name: "restored", remedy: "printf approved > base/a.json"},
		{name: "restored after kills", remedy: "printf approved > base/a.json", killed: true},
		{name: "committed", remedy: "git init -q;" + commitAll},
		{name: "vouched for", remedy: "rm .operator/approved/appeared-*"},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			dir := folder(t)
			for _, during := range []string{"echo forged > base/a.json", "echo more >> base/a.json"} {
				approved := guard(t, filesIn(t, dir))
				shell(t, dir, during)
				if tt.killed {
					kill(t, approved)
				} else {
					approved.Release(t.Context())
				}
			}

			for _, edit := range []string{"true", "echo >> base/a.json", "echo forged > base/a.json"} {
				shell(t, dir, edit)
				testbed.Equal(t, "refused after "+edit, refuses(t, filesIn(t, dir), "base/a.json"), true)
			}

			shell(t, dir, tt.remedy)
			testbed.Equal(t, "refused after the remedy", refuses(t, filesIn(t, dir), "base/a.json"), false)

			shell(t, dir, "echo ordinary > base/a.json")
			testbed.Equal(t, "a later edit is refused", refuses(t, filesIn(t, dir), "base/a.json"), false)
		})
	}
}
