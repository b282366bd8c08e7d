package incident

import (
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
)

// evidence is what one cycle says about one finding.
type evidence int

const (
	untested evidence = iota
	present
	absent
)

func absentIf(tested bool) evidence {
	if tested {
		return absent
	}

	return untested
}

// witness is one cycle, ready to be asked about the findings of one kind of incident.
type witness struct {
	kind    cycle.IncidentKind
	entry   *cycle.Entry
	results cycle.Results
	// reassessed has the checks whose yardstick has changed, by their findings' names.
	reassessed map[string]*cycle.Reassessment
}

func newWitness(kind cycle.IncidentKind, e *cycle.Entry) witness {
	w := witness{kind: kind, entry: e, results: e.Results(), reassessed: map[string]*cycle.Reassessment{}}
	for i, again := range e.Reassessed {
		w.reassessed[CheckFinding(again.Check)] = &e.Reassessed[i]
	}

	return w
}

// about returns what the cycle says about a finding.
func (w witness) about(f finding) evidence {
	var said evidence
	switch {
	case strings.HasPrefix(f.name, checkPrefix):
		said = w.aboutCheck(f)
	case strings.HasPrefix(f.name, causePrefix):
		said = w.aboutCause(f)
	case strings.HasPrefix(f.name, wallPrefix):
		said = w.aboutWall(strings.TrimPrefix(f.name, wallPrefix))
	default:
		said = w.aboutAnything()
	}

	// A re-run of an older job measured old code.
	if said == absent && w.entry.RepeatsOldJob {
		return untested
	}

	return said
}

// aboutCheck goes by what the cycle found of the check. For a:
//
//	clean                                   absent
//	drift on b, held or not                 absent
//	system error, with only b errored       absent
//	drift on a, held or not                 present
//	draw on a, under the fixed rule         present
//	draw on a, under the calibrated rule    absent
//	clean, by a threshold nobody approved   present
//	clean, with a suspended                 untested
//	system error, with a errored            untested
func (w witness) aboutCheck(f finding) evidence {
	// Once the suite is judged in full, a check that is still red is the regression incident's.
	if w.kind != cycle.IncidentRegression && w.entry.Tested() {
		return absent
	}

	if again := w.reassessed[f.name]; again != nil && again.Unapproved {
		return present
	}

	check := w.checkOf(f)
	if w.results.StillDown(check) {
		return present
	}

	return absentIf(w.results.Of(check) != cycle.NotTested)
}

// checkOf returns a finding's check. One that is known only by name is looked
// for among those that the cycle names. If it is none of them, any check will do in its place.
func (w witness) checkOf(f finding) cycle.Check {
	if f.red != nil {
		return f.red.Check
	}

	for _, red := range w.entry.Reds {
		if CheckFinding(red.Check) == f.name {
			return red.Check
		}
	}
	for _, id := range slices.Concat(w.entry.Suspended, w.entry.UnjudgedCases) {
		if strings.HasPrefix(f.name, casePrefix(id)) {
			return cycle.Check{Case: id}
		}
	}

	return cycle.Check{Case: f.name}
}

// aboutCause takes a cause to be absent only from a cycle that went far enough
// to meet it. A crash says nothing about whether checks are still missing.
func (w witness) aboutCause(f finding) evidence {
	switch {
	case w.sizeOf(f) > 0:
		return present
	case w.kind == cycle.IncidentRefusal:
		return absentIf(w.entry.Verdict != cycle.Refused)
	case w.kind == cycle.IncidentSystemError:
		return absentIf(w.entry.Tested() || w.entry.TestedInPart())
	default:
		return absentIf(w.entry.Tested())
	}
}

// sizeOf returns how large a cause is in this cycle, or 0.
func (w witness) sizeOf(f finding) int {
	size := 0
	for _, cause := range w.entry.Causes {
		if found := causeFinding(w.entry, cause); found.name == f.name {
			size = max(size, found.size)
		}
	}

	return size
}

func (w witness) aboutWall(name string) evidence {
	i := slices.IndexFunc(w.entry.Breaches, func(wall cycle.Wall) bool { return wall.Name == name })

	switch {
	case i < 0:
		return absentIf(w.entry.Wall != "")
	case wallKind(w.entry.Breaches[i]) == w.kind:
		return present
	default:
		// A collapse ends a doubt, but a wall that had collapsed and is now inconclusive has not been seen to stand.
		return absentIf(w.kind == cycle.IncidentProbeInconclusive)
	}
}

// aboutAnything is for an incident whose findings are not known. Any trouble of its kind may be one of them.
func (w witness) aboutAnything() evidence {
	e := w.entry
	if escalates(w.kind, e) || w.kind == cycle.IncidentRegression && e.Held() {
		return present
	}

	switch w.kind {
	case cycle.IncidentRegression, cycle.IncidentSystemError:
		return absentIf(e.Tested())
	case cycle.IncidentRefusal:
		return absentIf(e.Verdict != cycle.Refused)
	case cycle.IncidentWallCollapsed, cycle.IncidentProbeInconclusive:
		return absentIf(e.Wall != "")
	default:
		return absent // the cycle has been recorded
	}
}
