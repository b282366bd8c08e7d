// Package command is the instrument for any suite that a command can run. It
// turns the command's results, and a baseline file, into observations.
package command

import (
	"context"
	"os/exec"
	"path/filepath"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/instrument"
)

// Suite is a command and its baseline.
type Suite struct {
	config.Instrument
	// Dir is the config's folder, where the command runs.
	Dir    string
	Runner *child.Runner
}

var _ instrument.Instrument = (*Suite)(nil)

// Baselines lists the baseline, if it is there.
func (s *Suite) Baselines() []string {
	path := disk.Resolve(s.Dir, s.Baseline)
	if !disk.Exists(path) {
		return nil
	}

	return []string{path}
}

// Prepare checks that the command is there.
func (s *Suite) Prepare(context.Context) error {
	program := s.Command[0]
	if filepath.Base(program) != program {
		program = disk.Resolve(s.Dir, program)
	}

	if _, err := exec.LookPath(program); err != nil {
		return notInstalled(s.Command[0])
	}

	return nil
}

// MCPCommand is nil: a command has no MCP server to probe.
func (s *Suite) MCPCommand() []string { return nil }

// Comparer is nil: a command gives no verdicts, so the core compares.
func (s *Suite) Comparer() instrument.Comparer { return nil }

// Close has nothing to release: a run's process and files are gone when Measure returns.
func (s *Suite) Close() {}
