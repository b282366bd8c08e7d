package journal

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

func entry(n int) *cycle.Entry {
	key := fmt.Sprint("k", n)
	return &cycle.Entry{Head: cycle.NewHead(cycle.KindDecision, key), Key: key, At: time.Unix(1e9+int64(n), 0).UTC(), Ruling: cycle.Ruling{Verdict: cycle.Clean}}
}

func line(n int) string {
	data, _ := (&File{}).encode([]cycle.Record{entry(n)})
	return string(data)
}

func open(t *testing.T, text string) *File {
	t.Helper()
	f, err := Open(testbed.Write(t, filepath.Join(t.TempDir(), "j.jsonl"), text))
	testbed.Must(t, err)
	return f
}

func outline(t *testing.T, f *File) string {
	t.Helper()
	j, err := Read(strings.NewReader(testbed.Read(t, f.Path)))
	testbed.Must(t, err)
	var words []string
	for _, e := range j.Entries {
		words = append(words, e.Key)
	}
	for _, hole := range j.Gaps {
		words = append(words, fmt.Sprint("gap@", hole.After))
	}
	return strings.Join(words, " ")
}

func TestAppendingToWhatIsThere(t *testing.T) {
	for text, want := range map[string]string{
		line(1) + line(2)[:40]:                                            "k1 k9",
		line(1) + strings.TrimSpace(line(2)):                              "k1 k2 k9",
		line(1) + line(2)[:40] + "\n" + line(3):                           "k1 k3 k9 gap@1",
		line(1) + "{\"journal_version\":3}\n":                             "k1 k9 gap@1",
		line(1) + "{}\n":                                                  "k1 k9 gap@1",
		line(2) + line(1) + line(2) + line(9):                             "k1 k2 k9",
		"\ufeff" + strings.ReplaceAll(line(1)+"\n"+line(2), "\n", "\r\n"): "k1 k2 k9",
	} {
		f := open(t, text)
		testbed.Must(t, f.Append(entry(9)))
		testbed.Equal(t, text, outline(t, f), want)
		if whole := text[:strings.LastIndex(text, "\n")]; !strings.HasPrefix(testbed.Read(t, f.Path), whole) {
			t.Errorf("the bytes of %q were changed", text)
		}
	}
}

func TestTheFolderIgnoresItselfButNotSomebodyElses(t *testing.T) {
	dir := t.TempDir()
	for _, path := range []string{"j.jsonl", ".digline/t/decisions/s.jsonl"} {
		_, err := Open(filepath.Join(dir, path))
		testbed.Must(t, err)
	}
	testbed.Equal(t, "ours", testbed.Read(t, dir, ".digline/t/decisions/.gitignore"), "*\n")
	if _, err := os.Stat(filepath.Join(dir, ".gitignore")); err == nil {
		t.Error("the user's folder was made to ignore itself")
	}
}

func TestProcessesAppendingAtOnce(t *testing.T) {
	const each = 40
	if path := os.Getenv("JOURNAL"); path != "" {
		f, err := Open(path)
		testbed.Must(t, err)
		for range each {
			// Numbered by what is there, so that two writers who saw the same journal would collide.
			testbed.Must(t, f.Update(func(j *cycle.Journal) []cycle.Record { return []cycle.Record{entry(len(j.Entries))} }))
		}
		return
	}
	f := open(t, "")
	var writers []*exec.Cmd
	for range 3 {
		cmd := exec.Command(os.Args[0], "-test.run=^TestProcessesAppendingAtOnce$")
		cmd.Env = append(os.Environ(), "JOURNAL="+f.Path)
		testbed.Must(t, cmd.Start())
		writers = append(writers, cmd)
	}
	for _, cmd := range writers {
		testbed.Must(t, cmd.Wait())
	}
	j, err := f.Records()
	testbed.Must(t, err)
	testbed.Equal(t, "entries and gaps", fmt.Sprint(len(j.Entries), len(j.Gaps)), fmt.Sprint(3*each, 0))
}

func TestMergingIsAUnion(t *testing.T) {
	path := filepath.Join(t.TempDir(), "j.jsonl")
	some := rapid.SliceOfDistinct(rapid.SampledFrom([]string{line(1), line(2), line(3), line(4), "damaged\n"}), rapid.ID)
	testbed.Property(t, func(r *rapid.T) {
		ours, theirs := some.Draw(r, "ours"), some.Draw(r, "theirs")
		f := &File{Path: testbed.Write(t, path, strings.Join(ours, ""))}
		testbed.Must(t, f.Merge(strings.NewReader(strings.Join(theirs, ""))))
		merged := testbed.Read(t, path)
		for _, want := range append(theirs, ours...) {
			if strings.Count(merged, want) != 1 || !strings.HasPrefix(merged, strings.Join(ours, "")) {
				r.Fatalf("merged into %q", merged)
			}
		}
	})
}

func TestAGapIsSettledByALaterRecord(t *testing.T) {
	f := open(t, line(1))
	testbed.Must(t, f.Append(NewGap("g", cycle.GapOpen, entry(2).At, "lost"), entry(2), NewGap("g", cycle.GapHealed, entry(3).At, "back"), entry(3)))
	j, err := f.Records()
	testbed.Must(t, err)
	testbed.Equal(t, "hides", fmt.Sprint(j.Gaps[0].Hides(0), j.Gaps[0].Hides(1), j.Gaps[0].Hides(2)), "false true false")
}

func TestALineOverTheLimitIsRefused(t *testing.T) {
	_, err := Read(bytes.NewReader(bytes.Repeat([]byte("x"), MaxLine+1)))
	testbed.Contains(t, fmt.Sprint(err), "64 MiB")
}

func FuzzJournal(f *testing.F) {
	f.Add(line(1) + line(2)[:30])
	f.Add(testbed.Read(f, testbed.Path("testdata", "reference", "journal.jsonl")))
	f.Add(`{"journal_version":2,"kind":"gap","id":"g","gap":"g","at":"2027-01-01T00:00:00Z","state":"open"}` + "\nx\n")
	f.Fuzz(func(t *testing.T, text string) {
		j, err := Read(strings.NewReader(text))
		testbed.Must(t, err)
		for i, e := range j.Entries {
			if e.Key == "" || i > 0 && e.At.Before(j.Entries[i-1].At) {
				t.Fatalf("entry %d is nameless or out of order", i)
			}
		}
		if lacking, _ := Lacks(strings.NewReader(text), strings.NewReader(text)); len(lacking) > 0 {
			t.Fatalf("it lacks its own %q", lacking)
		}
	})
}
