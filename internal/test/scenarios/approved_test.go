package scenarios_test

import (
	"fmt"
	"io/fs"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"pgregory.net/rapid"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

const (
	commitAll = "git add -A; git -c user.name=t -c user.email=t@localhost commit -qm x --no-gpg-sign\n"
	appeared  = "changed while a cycle ran"
)

// desk returns a machine with a suite in which a drifts. Its first run also does what "meanwhile" says, once.
func desk(t *testing.T) *machine {
	r := newRepo(t)
	r.files["suite.sh"] = "if [ -f meanwhile ]; then mv meanwhile done; sh -e done; fi\n" + script
	r.files[".gitignore"] = "meanwhile\ndone\n"
	r.results("a")

	m := r.machine()
	m.pull()

	return m
}

func (m *machine) shell(script string) { Output(m.repo.t, m.dir, "sh", "-ec", script) }

// during runs a cycle in which a script runs, and returns the cycle's record.
func (m *machine) during(script string) cycle.Cycle {
	m.repo.t.Helper()

	m.write("meanwhile", script)

	return decode[cycle.Cycle](m.repo.t, m.operator("run").exits(0).file(artifact.CycleFile))
}

var vouchCommand = regexp.MustCompile(`(?m)^\s*rm .*$`)

func TestAnEditDuringACycleIsKeptAndRefusedUntilAPersonActs(t *testing.T) {
	t.Parallel()

	edits := map[string]string{
		"operator.toml":  "echo '# an edit' >> operator.toml",
		"baseline.jsonl": "cp run-0 baseline.jsonl",
	}
	tests := []struct {
		name  string
		setup string
		// remedy is what the person does. Without one, they paste the refusal's command.
		remedy string
	}{
		{name: "committed", setup: "git init -q;" + commitAll, remedy: commitAll},
		{name: "restored", setup: "git init -q;" + commitAll, remedy: "git checkout -q ."},
		{name: "vouched for outside git"},
		{name: "vouched for where git ignores it", setup: "git init -q; echo '*' > .gitignore"},
	}
	for _, tt := range tests {
		for file, edit := range edits {
			t.Run(file+" "+tt.name, func(t *testing.T) {
				t.Parallel()
				m := desk(t)
				m.shell(tt.setup)

				c := m.during(edit + "; cp " + file + " edited")
				Equal(t, "the verdict", c.Verdict, cycle.Drift)
				Equal(t, "the wall", c.Probe.Wall, cycle.Collapsed)
				Equal(t, file, m.read(file), m.read("edited"))

				m.write("suite.sh", tattler)
				refused := m.operator("run").exits(2)
				Contains(t, refused.file(artifact.AlertFile), appeared)
				Lacks(t, refused.log, "SPENT")
				m.write("suite.sh", script)

				checked := m.operator("check").exits(2)
				vouch := vouchCommand.FindString(checked.log)
				Contains(t, checked.log, file+" "+appeared)
				Equal(t, "a command is offered", vouch != "", tt.remedy == "")

				m.shell(tt.remedy + vouch)
				m.operator("check").exits(0)
				Equal(t, "the next wall", m.during("").Probe.Wall, cycle.Intact)
			})
		}
	}
}

func TestAPullDuringACycle(t *testing.T) {
	t.Parallel()
	m := desk(t)
	m.shell("git init -q -b main;" + commitAll + "git checkout -qb upstream\n" +
		"cp run-0 baseline.jsonl; echo '# pulled' >> operator.toml;" + commitAll + "git checkout -q main")

	c := m.during("git pull -q --ff-only . upstream")

	Equal(t, "the verdict, by the old baseline", c.Verdict, cycle.Drift)
	Equal(t, "the wall", c.Probe.Wall, cycle.Intact)
	Equal(t, "git status", Output(t, m.dir, "git", "status", "--porcelain"), "")
	Equal(t, "the next verdict, by the new one", m.during("").Verdict, cycle.Clean)
}

func TestCyclesAtOnceRefuseNothing(t *testing.T) {
	t.Parallel()
	m := desk(t)

	jobs := make([]job, 6)
	var running sync.WaitGroup
	for i := range jobs {
		running.Go(func() { jobs[i] = m.operator("run", "--out", fmt.Sprint("out-", i)) })
	}
	running.Wait()

	for _, j := range jobs {
		Contains(t, j.exits(0).log, "baselines-and-config intact")
	}

	m.shell("cp run-0 baseline.jsonl")
	Equal(t, "the verdict after an ordinary edit", m.during("").Verdict, cycle.Clean)
}

// usersFiles returns the text of each file on a machine that is not the operator's.
func (m *machine) usersFiles() map[string]string {
	files := map[string]string{}
	err := fs.WalkDir(os.DirFS(m.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		isScript := name == "meanwhile" || name == "done"
		if err == nil && !entry.IsDir() && !isScript && !strings.HasPrefix(name, ".operator/") {
			files[name] = m.read(name)
		}

		return err
	})
	Must(m.repo.t, err)

	return files
}

// The model knows only who wrote what, and when. The files must always be as
// their last writer left them, and only a file that was written during a cycle is refused, edited since or not.
func TestTheOperatorChangesNoFileOfTheUsers(t *testing.T) {
	t.Parallel()
	r := desk(t).repo

	Property(t, func(rt *rapid.T) {
		m := r.machine()
		defer os.RemoveAll(m.dir)
		m.pull()

		want := m.usersFiles()
		unapproved := map[string]bool{}

		for step := range rapid.IntRange(1, 3).Draw(rt, "steps") {
			file, text := drawEdit(rt, m.repo, step)
			if rapid.Bool().Draw(rt, "between cycles") {
				m.write(file, text)
				want[file] = text
			}

			file, text = drawEdit(rt, m.repo, step+10)
			m.write("meanwhile", fmt.Sprintf("cat > %s <<'END'\n%sEND\n", file, text))
			command := rapid.SampledFrom([]string{"check", "check", "run"}).Draw(rt, "command")
			j := m.operator(command)

			if refused := strings.Contains(j.log, appeared); refused != (len(unapproved) > 0) {
				rt.Fatalf("refused = %v with %v unapproved:\n%s", refused, unapproved, j.log)
			}
			if command == "run" && len(unapproved) == 0 {
				want[file] = text
				if slices.Contains([]string{"operator.toml", "baseline.jsonl"}, file) {
					unapproved[file] = true
				}
			}

			if got := m.usersFiles(); !maps.Equal(got, want) {
				rt.Fatalf("the files are %q, want %q", got, want)
			}
		}
	})
}

// drawEdit returns a file, and a valid text for it that no other edit has.
func drawEdit(rt *rapid.T, r *repo, edit int) (file, text string) {
	file = rapid.SampledFrom([]string{"operator.toml", "baseline.jsonl", "notes.txt"}).Draw(rt, "file")
	text = r.files[file]
	if file == "baseline.jsonl" {
		text = r.scores(rapid.SampledFrom([]string{green, "a", "a b"}).Draw(rt, "approved reds"))
	}

	return file, text + strings.Repeat("\n", edit+1)
}
