package dossier

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
)

// fact is layer 1: what the instrument reported.
func (a *Alert) fact(p *page) {
	c := a.cycle
	p.paragraph("## 1. The fact")
	p.causes(a.entry.Causes)
	p.paragraph("%s", a.subject())
	if len(c.Runs) == 0 {
		p.paragraph("Nothing was run.")
		return
	}
	p.table([]string{"Run", "Result", "Exit", "Key"}, len(c.Runs), func(i int) []string {
		run := c.Runs[i]
		exit, key := "none", "none"
		if run.ExitCode != nil {
			exit = strconv.Itoa(*run.ExitCode)
		}
		if run.Key != "" {
			key = code(run.Key)
		}
		return []string{strconv.Itoa(i + 1), result(run.Reading), exit, key}
	})

	changes, compared := a.changes()
	underneath := "nothing that the instrument records differs from the baseline."
	if len(changes) > 0 {
		underneath = display.Count(len(changes), "difference") + " from the baseline, listed below."
	} else if !compared {
		underneath = "not known; no run compared models, prompts or rules with the baseline's."
	}
	suspended := ""
	if len(a.entry.Suspended) > 0 {
		suspended = "**Suspended, so not measured:** " + some(a.entry.Suspended, foldAfter, code) + "."
	}
	p.bullets("**Underneath:** "+underneath, "**Canary:** "+a.canary()+".", suspended)
	p.table([]string{"Differs", "Name", "Change"}, len(changes), func(i int) []string {
		return []string{prose(changes[i].Kind), code(changes[i].Name), code(changes[i].Detail)}
	})
}

func (a *Alert) subject() string {
	c := a.cycle
	var parts []string
	for _, part := range [][2]string{
		{"suite", c.Suite}, {"tenant", c.Tenant}, {"commit", c.Commit[:min(len(c.Commit), 12)]},
		{"baseline", c.BaselineKey}, {"instrument", c.Instrument},
	} {
		if part[1] != "" {
			parts = append(parts, part[0]+" "+code(part[1]))
		}
	}
	if len(parts) == 0 {
		return "The suite is not known."
	}
	return capital(strings.Join(parts, ", ")) + "."
}

// result sums up one run in a few words.
func result(r *cycle.Reading) string {
	counts := map[cycle.MoveKind]int{}
	for _, m := range r.Moves {
		counts[m.Kind]++
	}
	var parts []string
	if len(r.Unjudged) > 0 {
		parts = append(parts, "no verdict")
	}
	for _, kind := range []cycle.MoveKind{cycle.Regressed, cycle.Errored, cycle.Missing} {
		if counts[kind] > 0 {
			parts = append(parts, fmt.Sprint(display.Count(counts[kind], "check"), " ", kind))
		}
	}
	if r.CanaryMoved {
		parts = append(parts, "canary moved")
	}
	if len(r.OtherRed) > 0 {
		parts = append(parts, "red")
	}
	if len(parts) == 0 {
		parts = append(parts, "green")
	}
	if len(r.Asked) > 0 {
		parts = append(parts, "of "+display.Count(len(r.Asked), "case")+" asked for")
	}
	return strings.Join(parts, ", ")
}

func (a *Alert) changes() (changes []cycle.Change, compared bool) {
	seen := map[cycle.Change]bool{}
	for _, run := range a.cycle.Runs {
		compared = compared || run.Reading.Compared
		for _, change := range run.Reading.Changes {
			if !seen[change] {
				seen[change], changes = true, append(changes, change)
			}
		}
	}
	return changes, compared
}

func (a *Alert) canary() string {
	switch c := a.cycle; {
	case slices.ContainsFunc(c.Runs, func(r cycle.Run) bool { return r.Reading.CanaryMoved }):
		return "moved"
	case c.Canaries == nil:
		return "none moved, and it is not known whether any is declared"
	case *c.Canaries == 0:
		return "not declared, so a silent change of model would not show"
	case a.entry.Floor == cycle.FloorUnjudged:
		return fmt.Sprintf("%d declared, and not known to have held, since the suite was not judged in full", *c.Canaries)
	default:
		return fmt.Sprintf("held (%d declared)", *c.Canaries)
	}
}
