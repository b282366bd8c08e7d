package config

import (
	"testing"
	"time"

	"github.com/operator/operator/internal/test/testbed"
)

func TestCadenceAgreement(t *testing.T) {
	t.Parallel()

	declared := parse(t, minimal).Cadence
	tests := []struct {
		name  string
		on    string
		fired string
		// refusal is part of the error, and is empty where the two agree.
		refusal string
	}{
		{name: "the same line", on: "{schedule: [{cron: '0 6 * * 1'}]}"},
		{
			name:  "another spelling",
			on:    `{schedule: [{cron: "00  06 * 1-12 MON", timezone: Etc/UTC}], push: null}`,
			fired: "00  06 * 1-12 MON",
		},
		{
			name:  "an undeclared line that did not fire",
			on:    "{schedule: [{cron: '0 6 * * 1'}, {cron: '0 7 * * *'}]}",
			fired: "0 6 * * 1",
		},
		{
			name:    "an undeclared line that fired",
			on:      "{schedule: [{cron: '0 6 * * 1'}, {cron: '0 7 * * *'}]}",
			fired:   "0 7 * * *",
			refusal: `the cron "0 7 * * *" in w.yml started this run, but c.toml declares only "0 6 * * 1"`,
		},
		{
			name:    "another weekday",
			on:      "{schedule: [{cron: '0 6 * * 2'}]}",
			refusal: `c.toml declares the cadence "0 6 * * 1" (UTC), but w.yml schedules "0 6 * * 2" (UTC)`,
		},
		{
			name:    "a range of days, which means every day",
			on:      "{schedule: [{cron: '0 6 1-31 * 1'}]}",
			refusal: "schedules",
		},
		{name: "another hour", on: "{schedule: [{cron: '0 7 * * 1'}]}", refusal: "schedules"},
		{
			name:    "a zone with summer time",
			on:      "{schedule: [{cron: '0 6 * * 1', timezone: Europe/London}]}",
			refusal: "(Europe/London)",
		},
		{name: "a schedule that is commented out", on: "[push] # cron: '0 6 * * 1'", refusal: "schedules nothing"},
	}

	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			w, err := ParseWorkflow("w.yml", []byte("\ufeffname: x\r\non: "+tt.on))
			testbed.Must(t, err)

			err = w.Agrees(declared, "c.toml", tt.fired)
			testbed.Equal(t, "refused", err != nil, tt.refusal != "")
			if err != nil {
				testbed.Contains(t, err.Error(), tt.refusal)
			}
		})
	}
}

func TestMissedCycles(t *testing.T) {
	t.Parallel()

	weekly := parse(t, minimal).Cadence
	monday := time.Date(2027, time.January, 4, 6, 1, 0, 0, time.UTC)

	testbed.Equal(t, "five hours late", weekly.Missed(monday, monday.Add((7*24+5)*time.Hour)), 0)
	testbed.Equal(t, "after 70 days", weekly.Missed(monday, monday.AddDate(0, 0, 70)), 9)
}

func FuzzCadence(f *testing.F) {
	f.Add("*/5 1-3,7 * jan-jun MON", "on: {schedule: [{cron: '0 6 * * 1', timezone: Asia/Seoul}]}")
	f.Add("TZ=UTC", "x: &a {schedule: []}\non: *a")

	f.Fuzz(func(t *testing.T, line, workflow string) {
		s, err := ParseSchedule(line, "Europe/Rome")
		if err != nil {
			return
		}

		testbed.Equal(t, "same as itself", s.same(s), true)
		testbed.Equal(t, "cycles missed in no time", Cadence{s}.Missed(leapYear, leapYear), 0)

		if w, err := ParseWorkflow("w", []byte(workflow)); err == nil {
			testbed.Must(t, w.Agrees(w.Schedule, "c", ""))
		}
	})
}
