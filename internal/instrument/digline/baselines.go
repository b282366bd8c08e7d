package digline

import (
	"os"
	"path/filepath"

	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/instrument"
)

// CopyBaselines copies the baseline of every suite in the store, since only the suite's code can say which is its own.
func (s *Suite) CopyBaselines() (instrument.Baselines, error) {
	store := instrument.Baselines{Root: disk.Resolve(s.Dir, s.Root), Pattern: ".digline/*/baselines/*.json"}

	baselines, err := store.Copy()
	if err == nil {
		s.baselines = baselines
	}

	return baselines, err
}

// OwnBaseline returns where digline keeps this suite's baseline, once the suite has been loaded.
func (s *Suite) OwnBaseline() string {
	if s.baseline == "" {
		return ""
	}

	return filepath.Join(s.baselines.Root, s.baseline)
}

// makeScratch makes the current run's private store, unless it has one.
func (s *Suite) makeScratch() error {
	if s.scratch != "" {
		return nil
	}

	var err error
	s.scratch, err = s.Runner.MkdirTemp("operator-store-")

	return err
}

// lendBaseline puts the private copy of the baseline, if there is one, in the private store.
// It is written anew for each reading, so that it is not on disk while the suite runs.
func (s *Suite) lendBaseline() error {
	if err := s.makeScratch(); err != nil {
		return err
	}

	data, found := s.baselines.Copies[s.OwnBaseline()]
	if !found {
		return nil
	}

	path := filepath.Join(s.scratch, s.baseline)
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}

	return os.WriteFile(path, data, 0o600)
}

func (s *Suite) dropScratch() {
	if s.scratch != "" {
		os.RemoveAll(s.scratch)
		s.scratch = ""
	}
}
