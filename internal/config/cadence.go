package config

import (
	"errors"
	"fmt"
	"iter"
	"regexp"
	"strings"
	"time"

	"github.com/robfig/cron/v3"
)

// Schedule is one cron line in a time zone.
type Schedule struct {
	Line string
	spec *cron.SpecSchedule
}

// Cadence is when cycles are meant to run.
type Cadence []Schedule

// fiveFields keeps out what robfig/cron takes and GitHub does not: @daily, ? and TZ=.
var fiveFields = regexp.MustCompile(`^[[:alnum:]*,/-]+( [[:alnum:]*,/-]+){4}$`)

// leapYear starts a year in which every date occurs. The core has no clock to start from.
var leapYear = time.Date(2028, time.January, 1, 0, 0, 0, 0, time.UTC)

// ParseSchedule reads a cron line as GitHub does.
func ParseSchedule(line, zone string) (Schedule, error) {
	plain := strings.Join(strings.Fields(line), " ")
	if !fiveFields.MatchString(plain) {
		return Schedule{}, errors.New(`a cron line has five fields (minute, hour, day, month, weekday), such as "0 6 * * 1"`)
	}
	parsed, err := cron.ParseStandard(plain)
	if err != nil {
		return Schedule{}, fmt.Errorf("not a cron line (%w); weekdays run from 0 for Sunday to 6", err)
	}
	spec := parsed.(*cron.SpecSchedule) // all that five plain fields can give
	if spec.Location, err = loadZone(zone); err != nil {
		return Schedule{}, err
	}
	if spec.Next(leapYear).IsZero() {
		return Schedule{}, errors.New("that day never comes")
	}
	return Schedule{Line: plain, spec: spec}, nil
}

func loadZone(name string) (*time.Location, error) {
	zone, err := time.LoadLocation(name)
	if err != nil || zone == time.Local {
		return nil, errors.New(`must be an IANA time zone in its own letter case, such as "UTC" or "Europe/Rome"`)
	}
	return zone, nil
}

// Zone returns the name of the schedule's time zone.
func (s Schedule) Zone() string { return s.spec.Location.String() }

func (s Schedule) String() string { return fmt.Sprintf("%q (%s)", s.Line, s.Zone()) }

// star is the bit that robfig/cron sets on a field written as *.
const star = 1 << 63

// same reports whether two schedules fire at the same times, however they are spelled.
func (s Schedule) same(o Schedule) bool {
	a, b := s.spec, o.spec
	if ((a.Minute^b.Minute)|(a.Hour^b.Hour)|(a.Month^b.Month))&^star != 0 {
		return false
	}
	for i := range 31 * 7 {
		if s.firesOn(1+i/7, i%7) != o.firesOn(1+i/7, i%7) {
			return false
		}
	}
	for day := range 366 {
		at := leapYear.AddDate(0, 0, day)
		_, ours := at.In(a.Location).Zone()
		if _, theirs := at.In(b.Location).Zone(); ours != theirs {
			return false
		}
	}
	return true
}

// firesOn follows POSIX: with both day fields restricted, either may match.
func (s Schedule) firesOn(day, weekday int) bool {
	onDay, onWeekday := s.spec.Dom>>day&1 != 0, s.spec.Dow>>weekday&1 != 0
	if (s.spec.Dom|s.spec.Dow)&star != 0 {
		return onDay && onWeekday
	}
	return onDay || onWeekday
}

// Lines returns the cron lines.
func (c Cadence) Lines() []string {
	lines := make([]string, len(c))
	for i, s := range c {
		lines[i] = s.Line
	}
	return lines
}

func (c Cadence) String() string {
	if len(c) == 0 {
		return "nothing"
	}
	shown := make([]string, len(c))
	for i, s := range c {
		shown[i] = s.String()
	}
	return strings.Join(shown, " and ")
}

// After yields the times at which cycles are due after t.
func (c Cadence) After(t time.Time) iter.Seq[time.Time] {
	return func(yield func(time.Time) bool) {
		for {
			var next time.Time
			for _, s := range c {
				if due := s.spec.Next(t); !due.IsZero() && (next.IsZero() || due.Before(next)) {
					next = due
				}
			}
			if t = next; t.IsZero() || !yield(t.UTC()) {
				return
			}
		}
	}
}

// maxDue bounds the counting of due cycles: a year at GitHub's shortest interval.
const maxDue = 366 * 24 * 12

// Due counts the cycles due after from, up to and including to.
func (c Cadence) Due(from, to time.Time) (n int) {
	for due := range c.After(from) {
		if due.After(to) || n == maxDue {
			break
		}
		n++
	}
	return n
}

// Missed counts the cycles that were due between one at last and one at now.
// The latest one due is the one that is running, however late.
func (c Cadence) Missed(last, now time.Time) int { return max(c.Due(last, now)-1, 0) }

// always reports whether every cycle of a year passes the test.
func (c Cadence) always(test func(time.Time) bool) bool {
	for due := range c.After(leapYear) {
		if !test(due) {
			return false
		}
		if due.Year() > leapYear.Year() {
			return true
		}
	}
	return false
}
