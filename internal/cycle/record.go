package cycle

import (
	"cmp"
	"slices"
	"time"
)

// JournalVersion is the version of the journal lines that this release writes.
// Version 1 is the reference's.
const JournalVersion = 2

// RecordKind says what a journal line holds.
type RecordKind string

// The kinds of record.
const (
	KindDecision RecordKind = "decision"
	KindAnswer   RecordKind = "answer"
	KindReceipt  RecordKind = "receipt"
	KindGap      RecordKind = "gap"
)

// Head starts every journal line. Two lines with one ID are one record.
type Head struct {
	Version int        `json:"journal_version"`
	Kind    RecordKind `json:"kind"`
	ID      string     `json:"id"`
}

// NewHead returns the head of the record of that kind and name.
func NewHead(kind RecordKind, name string) Head {
	return Head{JournalVersion, kind, string(kind) + ":" + name}
}

// RecordID implements [Record].
func (h Head) RecordID() string { return h.ID }

// Record is an Entry, an Answer, a Receipt or a Gap.
type Record interface{ RecordID() string }

// Entry is the journal's record of one cycle and its decision.
type Entry struct {
	Head
	Key string    `json:"cycle_key"`
	At  time.Time `json:"decided_at"`
	Ruling
	Policy       Name   `json:"policy"`
	PolicyDigest Name   `json:"policy_digest"`
	Facts        []Pair `json:"facts"`

	// Watch tells apart the cycles of two configs that share a suite, and so a journal.
	Watch       string    `json:"watch,omitempty"`
	Reds        []Red     `json:"reds,omitempty"`
	Causes      []Cause   `json:"causes,omitempty"`
	Suspended   []string  `json:"suspended,omitempty"`
	Wall        WallState `json:"wall,omitempty"`
	Breaches    []Wall    `json:"breaches,omitempty"`
	BaselineKey string    `json:"baseline_key,omitempty"`
	Stale       bool      `json:"stale,omitempty"`

	Rule Rule `json:"stopping_rule,omitzero"`
	Size Size `json:"size,omitzero"`
	Runs int  `json:"runs,omitempty"`
	// Errored counts the errored cases of the first run.
	Errored int  `json:"errored,omitempty"`
	Cost    Cost `json:"cost,omitzero"`

	// Sinks are those that were owed this cycle's escalations.
	Sinks []string `json:"sinks,omitempty"`
	// AnswersAt is the time up to which answers left on issues had been taken.
	AnswersAt time.Time `json:"answers_at,omitzero"`
}

// Brief reports whether the entry is the reference's, which records the checks
// behind a verdict by name and nothing else about the runs.
func (e *Entry) Brief() bool { return e.Version < JournalVersion }

// Wakes reports whether the decision or a wall wakes somebody.
func (e *Entry) Wakes() bool { return e.Escalate || e.Wall.Wakes() }

// Wanted is a person's answer to "would you have wanted to be woken?".
type Wanted string

// The answers.
const (
	Yes    Wanted = "yes"
	No     Wanted = "no"
	Unsure Wanted = "unsure"
)

// Valid reports whether w is one of the three answers.
func (w Wanted) Valid() bool { return w == Yes || w == No || w == Unsure }

// Answer labels one decision. A later one replaces it in every count.
type Answer struct {
	Head
	Key    string    `json:"cycle_key"`
	Wanted Wanted    `json:"wanted"`
	At     time.Time `json:"answered_at"`
	By     string    `json:"by"`
}

// Receipt records that a sink was told where an incident stands.
type Receipt struct {
	Head
	At       time.Time `json:"at"`
	Sink     string    `json:"sink"`
	Incident string    `json:"incident"`
	Step     string    `json:"step"`
	// Key is the cycle that the message was about.
	Key string `json:"cycle_key"`
	// Covers lists the other cycles whose escalation it settled.
	Covers []string `json:"covers,omitempty"`
	// Ref is the sink's own name for the incident, such as an issue's number.
	Ref string `json:"ref,omitempty"`
	// Author is who the sink says wrote the message.
	Author string `json:"author,omitempty"`
	// Announced lists the causes that this message was the first to tell.
	Announced []string `json:"announced,omitempty"`
}

// GapState says whether the records behind a gap may still come back.
type GapState string

// The states of a gap.
const (
	GapOpen      GapState = "open"
	GapHealed    GapState = "healed"
	GapPermanent GapState = "permanent"
)

// Gap records that cycles before this point may be missing. A later record
// with the same Name settles an open one.
type Gap struct {
	Head
	Name  string    `json:"gap"`
	At    time.Time `json:"at"`
	State GapState  `json:"state"`
	Why   string    `json:"why"`
	// Job is the job that met the gap, for the archive to heal it by.
	Job Job `json:"job,omitzero"`
}

// NewGap returns a record of the named gap.
func NewGap(name string, state GapState, at time.Time, why string) Gap {
	return Gap{Head: NewHead(KindGap, name+":"+string(state)), Name: name, At: at, State: state, Why: why}
}

// Job identifies one attempt at one run of a workflow.
type Job struct {
	ID      int64 `json:"run_id"`
	Number  int   `json:"run_number"`
	Attempt int   `json:"attempt"`
}

// NewEntry returns the journal's record of a decided cycle.
func NewEntry(c *Cycle, class Classification, d Decision) *Entry {
	e := &Entry{
		Head: NewHead(KindDecision, c.Key), Key: c.Key, At: d.At, Ruling: d.Ruling,
		Policy: d.Policy.Name, PolicyDigest: d.Policy.Digest, Facts: d.Facts, Watch: cmp.Or(c.Watch, c.Config),
		Reds: class.Reds, Causes: class.Causes, Wall: c.Probe.State(), BaselineKey: c.BaselineKey, Stale: c.Stale,
		Breaches: slices.DeleteFunc(slices.Clone(c.Probe.Findings()), func(w Wall) bool { return !w.State.Wakes() }),
		Rule:     c.Rule, Size: c.Size, Runs: len(c.Runs), Cost: c.Cost(),
	}
	if len(c.Runs) > 0 {
		first := c.Runs[0].Reading
		e.Suspended, e.Errored = first.Suspended, len(first.Cases(Errored))
	}
	return e
}
