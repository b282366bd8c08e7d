package digline

import (
	"maps"
	"os"
	"path/filepath"

	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/instrument"
)

// CopyBaselines copies the baseline of every suite in the store, since only the suite's code can say which is its own.
// Under the calibrated rule it copies the calibration too.
func (s *Suite) CopyBaselines() (instrument.Baselines, error) {
	store := instrument.Baselines{Root: disk.Resolve(s.Dir, s.Root), Pattern: ".digline/*/baselines/*.json"}
	if s.Calibrated {
		store.Calibration = filepath.Join(s.Dir, s.Calibration)
		store.Named = []string{store.Calibration}
	}

	baselines, err := store.Copy()
	if err == nil {
		s.baselines = baselines
	}

	return baselines, err
}

// storeBaselines returns the copies of digline's own files, by path.
func (s *Suite) storeBaselines() map[string][]byte {
	copies := maps.Clone(s.baselines.Copies)
	delete(copies, s.baselines.Calibration)

	return copies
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
