package command

import (
	"bytes"
	"context"
	"crypto/sha256"
	"fmt"
	"iter"

	"github.com/operator/operator/internal/cycle"
)

// Plan reads the private copy of the baseline, and runs nothing.
func (s *Suite) Plan(context.Context) (cycle.Plan, error) {
	plan := cycle.Plan{Instrument: "command, " + s.Format}

	approved, err := s.loadBaseline()
	if err != nil {
		return plan, err
	}

	cases := approved.cases()
	if err := s.checkCanaries(cases); err != nil {
		return plan, err
	}

	key, err := baselineKey(approved)
	if err != nil {
		return plan, err
	}

	plan.Size = cycle.Size{Cases: len(cases), CallsPerCase: s.CallsPerCase}
	plan.Canaries = len(s.Canaries)
	plan.Checks = checksOf(approved.observations)
	plan.Baseline = cycle.Baseline{
		Key:          key,
		Observations: approved.observations,
		Tolerance:    s.Tolerance,
		Canaries:     s.Canaries,
	}

	return plan, nil
}

// loadBaseline reads the baseline, and refuses one that a run cannot be compared with.
func (s *Suite) loadBaseline() (*Results, error) {
	if s.baselines.Copies == nil {
		if _, err := s.CopyBaselines(); err != nil {
			return nil, err
		}
	}

	advice := HowToApprove(s.Baseline)
	data, found := s.baselines.Copies[s.OwnBaseline()]
	if !found {
		return nil, refusal("The suite has no baseline, and only a person can approve one. %s", advice)
	}

	approved, err := parse(bytes.NewReader(data), s.Baseline, baselineFormat)

	switch {
	case err != nil:
		return nil, s.unusable(err)
	case approved.Errors() > 0:
		return nil, refusal("The baseline holds errors, which nothing can be compared with. %s", advice)
	default:
		return approved, nil
	}
}

func (s *Suite) unusable(err error) error {
	return refusal("The baseline cannot be used. %s\n%v", HowToApprove(s.Baseline), err)
}

func (s *Suite) checkCanaries(approvedCases map[string]bool) error {
	for _, id := range s.Canaries {
		if !approvedCases[id] {
			return refusal("The canary %q is not a case of the baseline, so it would watch nothing. "+
				"Give a case id as %s has it.", id, s.Baseline)
		}
	}

	return nil
}

func refusal(format string, args ...any) error {
	return cycle.NewCause(cycle.CauseBaseline, format, args...)
}

// HowToApprove tells a person how to make a baseline.
func HowToApprove(baseline string) string {
	return fmt.Sprintf("Run operator measure several times, "+
		"save the most typical result (never the first green one) as %s, and commit it.", baseline)
}

// baselineKey digests what a baseline says, whatever the order and spacing of its lines.
func baselineKey(approved *Results) (string, error) {
	digest := sha256.New()
	if err := approved.Write(digest); err != nil {
		return "", err
	}

	return fmt.Sprintf("%.8x", digest.Sum(nil)), nil
}

func checksOf(observations []cycle.Observation) iter.Seq[cycle.Check] {
	return func(yield func(cycle.Check) bool) {
		for _, observation := range observations {
			if !yield(observation.Check) {
				return
			}
		}
	}
}
