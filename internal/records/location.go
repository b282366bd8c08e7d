package records

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/operator/operator/internal/cycle"
)

// Location is where a watch's records are on disk. Other watches may keep theirs in the same file.
type Location struct {
	Path string
	// Given says that a person named the file, and so may mean another watch's.
	Given bool
	// Unfiled is a journal whose records belong in this one, or is empty.
	Unfiled string
	// MayBeSuperseded says that Path is an unfiled journal, and that later cycles may have written to another.
	MayBeSuperseded bool
	// Held is the journal as it was before any of the suite's code ran. It may be zero.
	Held Held

	// Watch is the watch's id. If it is empty, every record is taken to be its own.
	Watch string
	// Vacated, if set, reports whether another watch's id is the path of a config that is no longer there.
	Vacated func(id string) bool
}

// Read reads the watch's history from disk. It makes no file and changes nothing.
func (l Location) Read() (*cycle.Journal, error) {
	handle, err := os.Open(l.Path)
	if err != nil {
		return nil, err
	}
	defer handle.Close()

	all, err := Read(handle)
	if err != nil {
		return nil, err
	}

	watches := all.Watches()
	switch {
	case !l.Given || slices.Contains(watches, l.Watch) || l.formerID(all) != "":
		return l.history(all), nil
	case len(watches) <= 1:
		return all, nil
	default:
		return nil, fmt.Errorf("%s has the cycles of %d watches (%s); choose one with --name",
			l.Path, len(watches), strings.Join(watches, ", "))
	}
}

// history returns the watch's own records among all those of the file.
func (l Location) history(all *cycle.Journal) *cycle.Journal {
	if l.Watch == "" {
		return all
	}

	return all.Of(l.Watch, l.formerID(all))
}

// formerID returns the id that the watch had before its config was moved or
// renamed, or "". That is the id of the last cycle before its own first, if
// that config has gone and has had no cycle since.
func (l Location) formerID(all *cycle.Journal) string {
	first := slices.IndexFunc(all.Entries, func(e *cycle.Entry) bool { return e.Watch == l.Watch })
	if first < 0 {
		first = len(all.Entries)
	} else if continued := all.Entries[first].Continues; continued != "" {
		return continued
	}

	// taken has the ids that have had cycles since, and those that another watch continues.
	taken := map[string]bool{"": true}
	for i, e := range all.Entries {
		taken[e.Continues] = true
		taken[e.Watch] = taken[e.Watch] || i >= first
	}

	for _, e := range slices.Backward(all.Entries[:first]) {
		if !taken[e.Watch] && l.Vacated != nil && l.Vacated(e.Watch) {
			return e.Watch
		}
		taken[e.Watch] = true
	}

	return ""
}
