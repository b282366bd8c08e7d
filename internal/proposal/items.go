package proposal

import (
	"cmp"
	"fmt"

	"github.com/operator/operator/internal/cycle"
)

// item is one row of a section.
type item struct{ name, detail string }

func itemsOf[T any](values []T, itemOf func(T) item) []item {
	items := make([]item, len(values))
	for i, value := range values {
		items[i] = itemOf(value)
	}

	return items
}

func caseItem(id string) item { return item{name: id} }

func checkItem(c cycle.Check) item {
	if c.Aggregate() || c.Assertion == "" {
		return item{name: cmp.Or(c.Case, c.Assertion)}
	}

	return item{name: c.Case + " / " + c.Assertion}
}

func lineItem(line cycle.Line) item {
	return item{name: checkItem(line.Check).name, detail: "passed " + outOf(line.Tally)}
}

func canaryItem(line cycle.Line) item {
	shown := lineItem(line)
	if !varied(line) {
		shown.detail = fmt.Sprintf("scored %.4g, with a spread of %.2g", line.Mean, line.Spread)
	}

	return shown
}

func fallItem(f Fall) item {
	detail := fmt.Sprintf("passed %s when approved; %s now", outOf(f.Approved.Tally), outOf(f.Now.Tally))
	if f.OfScore {
		detail = fmt.Sprintf("scored %.4g when approved; %.4g now", f.Approved.Mean, f.Now.Mean)
	}

	return item{name: checkItem(f.Now.Check).name, detail: detail}
}

func shiftItem(s Shift) item {
	if s.Name == cycle.PassRate {
		return item{name: s.Name, detail: fmt.Sprintf("%.1f%% when approved; %.1f%% now", 100*s.Approved, 100*s.Now)}
	}

	return item{name: s.Name, detail: fmt.Sprintf("%.4g when approved; %.4g now", s.Approved, s.Now)}
}

func changeItem(c Change) item {
	switch {
	case c.To == "":
		return item{name: c.Key, detail: "removed; was " + c.From}
	case c.From == "":
		return item{name: c.Key, detail: c.To}
	default:
		return item{name: c.Key, detail: c.To + "; was " + c.From}
	}
}

func outOf(t cycle.Tally) string { return fmt.Sprintf("%d of %d", t.Passes, t.Trials) }
