// Package audit checks stored artifacts: their files against the manifest,
// their verdicts and decisions against their runs, and their journals against each other.
package audit

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"time"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/cyclefile"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/journal"
	"github.com/operator/operator/internal/policy"
	"github.com/operator/operator/internal/triage"
)

// Report is the outcome of an audit.
type Report struct {
	OK        bool      `json:"ok"`
	Artifacts []Finding `json:"artifacts"`
	// Gone lists the journaled cycles whose artifact is not among those audited.
	Gone []string `json:"cycles_without_artifact"`
}

// Finding is the audit of one artifact.
type Finding struct {
	Source string   `json:"source"`
	Watch  string   `json:"watch"`
	Key    string   `json:"cycle_key,omitempty"`
	Faults []string `json:"faults"`
	Notes  []string `json:"notes,omitempty"`
}

func (f *Finding) fault(err error) {
	if err != nil {
		f.Faults = append(f.Faults, strings.Split(err.Error(), "\n")...)
	}
}

// Source is an artifact that can be opened when its turn comes, so that only two are in memory at once.
type Source struct {
	Name string
	Open func() (*artifact.Artifact, error)
}

// link is an artifact in its watch's chain.
type link struct {
	Source
	artifact.Manifest
}

func (l link) chain() string { return l.Watch + "\x00" + l.Workflow + "\x00" + l.Branch }

// Run audits the artifacts. Cycles decided before since are not expected to have one.
func Run(sources []Source, since time.Time) Report {
	r := Report{Gone: []string{}}
	var links []link
	for _, source := range sources {
		if a, err := source.Open(); err != nil {
			r.Artifacts = append(r.Artifacts, Finding{Source: source.Name, Faults: []string{err.Error()}})
		} else {
			links = append(links, link{source, a.Manifest})
		}
	}
	slices.SortStableFunc(links, func(a, b link) int {
		return cmp.Or(strings.Compare(a.chain(), b.chain()), a.CreatedAt.Compare(b.CreatedAt), a.Job.Number-b.Job.Number)
	})

	audited := map[string]bool{}
	var journaled []*cycle.Entry
	var previous stored
	for i, l := range links {
		f := Finding{Source: l.Name, Watch: l.Watch, Faults: []string{}}
		current := f.inspect(l)
		if i > 0 && links[i-1].chain() == l.chain() && previous.journal != nil && current.journal != nil {
			f.follow(previous, current, links[i-1].Name)
		}
		if current.journal != nil && (i+1 == len(links) || links[i+1].chain() != l.chain()) {
			journaled = append(journaled, current.journal.Entries...)
		}
		r.Artifacts, audited[f.Key], previous = append(r.Artifacts, f), true, current
	}
	for _, e := range journaled {
		if !audited[e.Key] && !e.At.Before(since) {
			r.Gone = append(r.Gone, e.Key)
		}
	}
	r.OK = !slices.ContainsFunc(r.Artifacts, func(f Finding) bool { return len(f.Faults) > 0 })
	return r
}

// stored is an artifact's journal, as bytes and as records.
type stored struct {
	lines   []byte
	journal *cycle.Journal
}

func (f *Finding) inspect(l link) (s stored) {
	a, err := l.Open()
	if err == nil {
		f.fault(a.Verify())
		s.lines, err = a.Journal()
	}
	if err == nil {
		s.journal, err = journal.Read(bytes.NewReader(s.lines))
	}
	if err == nil && (a.Files[artifact.CycleFile] != "" || a.Files[artifact.DecisionFile] != "") {
		err = f.derive(a, s.journal) // an answer's artifact holds the journal alone
	}
	f.fault(err)
	return s
}

// derive works out the verdict and the decision again, and compares them with all that records them.
func (f *Finding) derive(a *artifact.Artifact, j *cycle.Journal) error {
	cycleData, err := fs.ReadFile(a.FS, artifact.CycleFile)
	if err != nil {
		return err
	}
	c, err := cyclefile.Parse(cycleData)
	if err != nil {
		return fmt.Errorf("%s: %w", artifact.CycleFile, err)
	}
	f.Key = c.Key
	var recorded cycle.Decision
	decisionData, err := fs.ReadFile(a.FS, artifact.DecisionFile)
	if err = cmp.Or(err, json.Unmarshal(decisionData, &recorded)); err != nil {
		return fmt.Errorf("%s: %w", artifact.DecisionFile, err)
	}

	class := triage.Derive(c)
	if class.Verdict != c.Verdict || c.Escalate != class.Verdict.Escalates() {
		f.fault(fmt.Errorf("%s has the verdict %s (escalate %t), but its runs give %s", artifact.CycleFile, c.Verdict, c.Escalate, class.Verdict))
	}
	f.fault(cyclefile.Corroborate(c))
	want := outline(policy.Decide(c, class, c.Policy, j, recorded.At).Ruling)
	if got := outline(recorded.Ruling); got != want {
		f.fault(fmt.Errorf("%s has the decision (%s), but the runs, the policy and the journal give (%s)", artifact.DecisionFile, got, want))
	}
	i := j.Index(c.Key)
	if i < 0 {
		return errors.New("the journal has no record of this cycle")
	}
	if got := outline(j.Entries[i].Ruling); got != want {
		return fmt.Errorf("the journal has the decision (%s), but the runs and the policy give (%s)", got, want)
	}
	return nil
}

// outline is a ruling less its wording, which may change from release to release.
func outline(r cycle.Ruling) string {
	return fmt.Sprintf("verdict %s, escalate %t, clause %s, floor %s", r.Verdict, r.Escalate, cmp.Or(r.Clause, "none"), cmp.Or(r.Floor, "none"))
}

// follow checks that a journal contains the one before it, or owns to a gap that the one before did not have.
func (f *Finding) follow(previous, current stored, name string) {
	lacking, err := journal.Lacks(bytes.NewReader(current.lines), bytes.NewReader(previous.lines))
	if f.fault(err); len(lacking) == 0 {
		return
	}
	text := fmt.Sprintf("the journal lacks %s that %s has", display.Count(bytes.Count(lacking, []byte("\n")), "record"), name)
	for _, hole := range current.journal.Gaps {
		known := slices.ContainsFunc(previous.journal.Gaps, func(h cycle.Gap) bool { return h.Name == hole.Name })
		// A damaged line is a gap too, but one that nobody recorded.
		if !known && hole.State != cycle.GapHealed && !hole.Damage {
			f.Notes = append(f.Notes, text+", and records a gap: "+hole.Why)
			return
		}
	}
	var first cycle.Head
	_ = json.NewDecoder(bytes.NewReader(lacking)).Decode(&first) // a damaged line has no id
	f.fault(fmt.Errorf("%s, starting with %q, and no gap says so", text, first.ID))
}

func (r Report) String() string {
	var b strings.Builder
	failed := 0
	for _, f := range r.Artifacts {
		state := "ok  "
		if len(f.Faults) > 0 {
			state, failed = "FAIL", failed+1
		}
		fmt.Fprintf(&b, "%s  %s  %s\n", state, display.Sentence(f.Source), display.Name(f.Key))
		for _, line := range slices.Concat(f.Faults, f.Notes) {
			fmt.Fprintf(&b, "        %s\n", display.Sentence(line))
		}
	}
	if len(r.Gone) > 0 {
		fmt.Fprintf(&b, "\nIn the journal, but with no artifact here (%d):\n", len(r.Gone))
		for _, key := range r.Gone {
			fmt.Fprintf(&b, "  %s\n", display.Name(key))
		}
	}
	fmt.Fprintf(&b, "\n%d of %s passed.\n", len(r.Artifacts)-failed, display.Count(len(r.Artifacts), "artifact"))
	return b.String()
}
