package config

import (
	"cmp"
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"
)

// Workflow is the schedule of a GitHub workflow file.
type Workflow struct {
	File     string
	Schedule Cadence
}

// ParseWorkflow reads the schedule out of a workflow.
func ParseWorkflow(file string, data []byte) (*Workflow, error) {
	if len(data) > MaxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d bytes", file, MaxBytes)
	}
	var workflow struct{ On yaml.Node }
	var on struct {
		Schedule []struct{ Cron, Timezone string }
	}
	err := yaml.Unmarshal(data, &workflow)
	// "on: push" and "on: [push]" are valid and schedule nothing.
	if kind := workflow.On.Kind; err == nil && (kind == yaml.MappingNode || kind == yaml.AliasNode) {
		err = workflow.On.Decode(&on)
	}
	if err != nil {
		return nil, fmt.Errorf("%s is not a valid workflow: %w", file, err)
	}
	w := &Workflow{File: file}
	for _, entry := range on.Schedule {
		schedule, err := ParseSchedule(entry.Cron, cmp.Or(entry.Timezone, "UTC"))
		if err != nil {
			return nil, fmt.Errorf("%s: cron %q: %w", file, entry.Cron, err)
		}
		w.Schedule = append(w.Schedule, schedule)
	}
	return w, nil
}

// Agrees refuses a declared cadence that the workflow does not schedule, and a
// cron that fired this run without being declared. fired may be empty.
func (w *Workflow) Agrees(declared Cadence, configFile, fired string) error {
	if len(declared.less(w.Schedule)) > 0 {
		return fmt.Errorf("%s declares the cadence %s, but %s schedules %s. Change one to match the other",
			configFile, declared, w.File, w.Schedule)
	}
	if fired == "" {
		return nil
	}
	// The event gives the line without its zone.
	for _, s := range declared {
		if started, err := ParseSchedule(fired, s.Zone()); err == nil && started.same(s) {
			return nil
		}
	}
	return fmt.Errorf("the cron %q in %s started this run, but %s declares only %s. Add it to cadence, or take it out of the workflow",
		fired, w.File, configFile, declared)
}

// Undeclared returns what the workflow schedules beyond the declared cadence.
func (w *Workflow) Undeclared(declared Cadence) Cadence { return w.Schedule.less(declared) }

func (c Cadence) less(other Cadence) Cadence {
	return slices.DeleteFunc(slices.Clone(c), func(s Schedule) bool { return slices.ContainsFunc(other, s.same) })
}
