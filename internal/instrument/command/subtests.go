package command

import (
	"iter"
	"regexp"
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
)

var goTest = regexp.MustCompile(`::(Test|Fuzz)[^/\s]*(/|$)`)

// parents yields the Go tests around a subtest. They run with it, and fail with it.
func parents(id string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for cut := strings.LastIndexByte(id, '/'); cut > 0 && goTest.MatchString(id[:cut]); cut = strings.LastIndexByte(id[:cut], '/') {
			if !yield(id[:cut]) {
				return
			}
		}
	}
}

// excuseParents forgets the red of a test whose subtest regressed, or is new and
// failed: one red would count twice, or a new check would gate.
// A test that has been red by itself is not excused.
func (s *Suite) excuseParents(r *cycle.Reading) {
	excused := map[string]bool{}
	for _, m := range r.Moves {
		if m.Kind == cycle.Regressed || m.Kind == cycle.New && *m.After == 0 {
			for parent := range parents(m.Case) {
				excused[parent] = !s.blamed[parent]
			}
		}
	}
	r.Moves = slices.DeleteFunc(r.Moves, func(m cycle.Move) bool { return m.Kind == cycle.Regressed && excused[m.Case] })
	for _, id := range r.Cases(cycle.Regressed) {
		s.blamed[id] = true
	}
}
