package records

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/test/testbed"
)

// onDay returns six in the morning of a day in January.
func onDay(n int) time.Time { return time.Date(2027, time.January, n, 6, 0, 0, 0, time.UTC) }

// entry returns the clean cycle of day n, whose key is "k" and n.
func entry(n int) *cycle.Entry {
	key := fmt.Sprint("k", n)

	return &cycle.Entry{
		Head:   cycle.NewHead(cycle.KindDecision, key),
		Key:    key,
		At:     onDay(n),
		Ruling: cycle.Ruling{Verdict: cycle.Clean},
	}
}

func lineOf(r cycle.Record) string {
	data, err := new(contents).encodeNew([]cycle.Record{r})
	if err != nil {
		panic(err)
	}

	return string(data)
}

func line(n int) string { return lineOf(entry(n)) }

func fileWith(t *testing.T, text string) *file {
	t.Helper()

	return &file{path: testbed.Write(t, filepath.Join(t.TempDir(), "j.jsonl"), text)}
}

// outline is a journal's cycles, and each gap's state and place.
type outline struct {
	Keys []string
	Gaps []gapOutline
}

type gapOutline struct {
	State cycle.GapState
	After int
}

func outlineOf(j *cycle.Journal) outline {
	var o outline
	for _, e := range j.Entries {
		o.Keys = append(o.Keys, e.Key)
	}
	for _, gap := range j.Gaps {
		o.Gaps = append(o.Gaps, gapOutline{State: gap.State, After: gap.After})
	}

	return o
}

func outlineOnDisk(t *testing.T, path string) outline {
	t.Helper()

	j, err := Location{Path: path}.Read()
	testbed.Must(t, err)

	return outlineOf(j)
}

func TestAppendingToWhatIsThere(t *testing.T) {
	t.Parallel()

	afterFirst := []gapOutline{{State: cycle.GapPermanent, After: 1}}
	for _, tt := range []struct {
		name, text string
		want       outline
	}{
		{name: "a torn last line", text: line(1) + line(2)[:40], want: outline{Keys: []string{"k1", "k9"}}},
		{
			name: "no last newline",
			text: line(1) + strings.TrimSpace(line(2)),
			want: outline{Keys: []string{"k1", "k2", "k9"}},
		},
		{
			name: "a damaged line",
			text: line(1) + line(2)[:40] + "\n" + line(3),
			want: outline{Keys: []string{"k1", "k3", "k9"}, Gaps: afterFirst},
		},
		{
			name: "a later version",
			text: line(1) + "{\"journal_version\":3}\n",
			want: outline{Keys: []string{"k1", "k9"}, Gaps: afterFirst},
		},
		{name: "an empty object", text: line(1) + "{}\n", want: outline{Keys: []string{"k1", "k9"}, Gaps: afterFirst}},
		{
			name: "repeated lines",
			text: line(2) + line(1) + line(2) + line(9),
			want: outline{Keys: []string{"k2", "k1", "k9"}},
		},
		{
			name: "saved on Windows",
			text: "\ufeff" + strings.ReplaceAll(line(1)+"\n"+line(2), "\n", "\r\n"),
			want: outline{Keys: []string{"k1", "k2", "k9"}},
		},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			f := fileWith(t, tt.text)
			testbed.Must(t, f.append(entry(9)))

			testbed.Same(t, "the journal", outlineOnDisk(t, f.path), tt.want)
			wholeLines := tt.text[:strings.LastIndex(tt.text, "\n")]
			testbed.Equal(t, "the bytes are kept", strings.HasPrefix(testbed.Read(t, f.path), wholeLines), true)
		})
	}
}

func TestTheFolderIgnoresItselfButNotSomebodyElses(t *testing.T) {
	t.Parallel()

	dir := t.TempDir()
	for _, path := range []string{"j.jsonl", ".digline/t/decisions/s.jsonl"} {
		testbed.Must(t, (&file{path: filepath.Join(dir, path)}).append(entry(1)))
	}

	testbed.Equal(t, "our .gitignore", testbed.Read(t, dir, ".digline/t/decisions/.gitignore"), "*\n")
	testbed.Equal(t, "the user's folder has one", disk.Exists(filepath.Join(dir, ".gitignore")), false)
}

func TestProcessesAppendingAtOnce(t *testing.T) {
	t.Parallel()

	const writers, each = 3, 40
	if path := os.Getenv("JOURNAL"); path != "" {
		appendNumbered(t, &file{path: path}, each)
		return
	}

	f := fileWith(t, "")
	var started []*exec.Cmd
	for range writers {
		cmd := exec.Command(os.Args[0], "-test.run=^TestProcessesAppendingAtOnce$")
		cmd.Env = append(os.Environ(), "JOURNAL="+f.path)
		testbed.Must(t, cmd.Start())
		started = append(started, cmd)
	}
	for _, cmd := range started {
		testbed.Must(t, cmd.Wait())
	}

	got := outlineOnDisk(t, f.path)
	testbed.Equal(t, "entries", len(got.Keys), writers*each)
	testbed.Equal(t, "gaps", len(got.Gaps), 0)
}

// appendNumbered numbers each entry by what is there, so that two writers who saw the same journal would collide.
func appendNumbered(t *testing.T, f *file, entries int) {
	for range entries {
		testbed.Must(t, f.update(func(j *cycle.Journal) []cycle.Record {
			return []cycle.Record{entry(len(j.Entries))}
		}))
	}
}

func TestMergingIsAUnion(t *testing.T) {
	t.Parallel()

	path := filepath.Join(t.TempDir(), "j.jsonl")
	anyLine := rapid.SampledFrom([]string{line(1), line(2), line(3), line(4), "damaged\n"})
	someLines := rapid.SliceOfDistinct(anyLine, rapid.ID)

	testbed.Property(t, func(r *rapid.T) {
		ours := someLines.Draw(r, "ours")
		theirs := someLines.Draw(r, "theirs")

		f := &file{path: testbed.Write(t, path, strings.Join(ours, ""))}
		testbed.Must(t, f.merge(strings.NewReader(strings.Join(theirs, ""))))

		merged := testbed.Read(t, path)
		for _, want := range slices.Concat(ours, theirs) {
			if strings.Count(merged, want) != 1 || !strings.HasPrefix(merged, strings.Join(ours, "")) {
				r.Fatalf("merged into %q", merged)
			}
		}
	})
}

func TestAGapIsSettledByALaterRecord(t *testing.T) {
	t.Parallel()

	f := fileWith(t, line(1))
	testbed.Must(t, f.append(newGap("g", cycle.GapOpen, onDay(2), "lost"), entry(2)))
	testbed.Must(t, f.append(newGap("g", cycle.GapHealed, onDay(3), "back"), entry(3)))

	j, err := f.journal()
	testbed.Must(t, err)
	testbed.Equal(t, "there for the cycle before it", j.Gaps[0].Hides(0), false)
	testbed.Equal(t, "there for the cycle that met it", j.Gaps[0].Hides(1), true)
	testbed.Equal(t, "there for the cycle that healed it", j.Gaps[0].Hides(2), false)
}

func TestTheReferencesLinesAreUpgraded(t *testing.T) {
	t.Parallel()

	j, err := Location{Path: testbed.Path("testdata", "reference", "journal.jsonl")}.Read()
	testbed.Must(t, err)

	draw := j.Entries[1]
	testbed.Same(t, "a draw's unknowns", draw.Unknown, cycle.Unknowns{AssertionIDs: true, Cost: true})

	held := j.Entries[2]
	fell := cycle.Red{Check: cycle.Check{Case: "is-it-waterproof", Assertion: "llm_rubric"}, Decisive: true}
	testbed.Same(t, "a hold's reds", held.Reds, []cycle.Red{fell})
	testbed.Equal(t, "its version", held.Version, cycle.JournalVersion)
	testbed.Equal(t, "its answer", j.Wanted()[held.Key], cycle.No)
}

func TestALineOverTheLimitIsRefused(t *testing.T) {
	t.Parallel()

	_, err := Read(bytes.NewReader(bytes.Repeat([]byte("x"), MaxLine+1)))
	testbed.Contains(t, fmt.Sprint(err), "64 MiB")
}

func FuzzJournal(f *testing.F) {
	f.Add(line(1) + line(2)[:30])
	f.Add(testbed.Read(f, testbed.Path("testdata", "reference", "journal.jsonl")))
	f.Add(lineOf(newGap("g", cycle.GapOpen, onDay(1), "lost")) + "x\n")

	f.Fuzz(func(t *testing.T, text string) {
		j, err := Read(strings.NewReader(text))
		testbed.Must(t, err)

		for i, e := range j.Entries {
			if e.Key == "" {
				t.Fatalf("entry %d is nameless", i)
			}
		}

		if lacking, _ := Lacks(strings.NewReader(text), strings.NewReader(text)); len(lacking) > 0 {
			t.Fatalf("it lacks its own %q", lacking)
		}
	})
}
