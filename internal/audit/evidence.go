package audit

import (
	"errors"
	"fmt"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/weigh"
)

// compareEvidence checks both ends of a cycle under the calibrated rule: that it
// started from the evidence which the journal had, and journaled what its runs give.
func compareEvidence(c *cycle.Cycle, derived *cycle.Evidence, j *cycle.Journal) error {
	if c.Grounds == nil {
		return nil
	}

	return errors.Join(compareCarried(c.Grounds, j), compareJournaled(c, derived, j))
}

func compareCarried(grounds *cycle.Grounds, j *cycle.Journal) error {
	seen := 0
	if grounds.After != "" {
		seen = j.Index(grounds.After) + 1
	}
	if grounds.After != "" && seen == 0 {
		return fmt.Errorf("the cycle says that it followed %.80q, which the journal lacks", grounds.After)
	}

	if !weigh.Same(grounds.Carried, weigh.Recall(grounds.Calibration, j, seen).Carried) {
		return errors.New("the evidence that the cycle started from is not the journal's")
	}

	return nil
}

func compareJournaled(c *cycle.Cycle, derived *cycle.Evidence, j *cycle.Journal) error {
	i := j.Index(c.Key)
	if i < 0 || c.RepeatsOldJob || weigh.Same(j.Entries[i].Evidence, derived) {
		return nil
	}

	return errors.New("the journal has other evidence than the cycle's runs give")
}
