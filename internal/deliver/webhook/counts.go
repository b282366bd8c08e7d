package webhook

import (
	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
)

// maxScores is the most of today's scores that a check has.
const maxScores = 16

// Counts is how a check has fared under the calibrated rule. A shift's aggregate has only the Text.
type Counts struct {
	Text   string       `json:"text"`
	Status cycle.Status `json:"status,omitempty"`

	Approved *Runs `json:"approved,omitzero"`
	Since    *Runs `json:"since,omitzero"`
	Today    *Runs `json:"today,omitzero"`

	// Score is set when it was the score that fell. A pass in Since and Today is then a score as usual.
	Score *Scores `json:"score,omitzero"`
}

// Runs counts some runs of a check.
type Runs struct {
	Passes int `json:"passes"`
	Trials int `json:"trials"`
}

// Scores has a check's usual mean and standard deviation, and today's scores.
type Scores struct {
	Mean   float64   `json:"mean"`
	Spread float64   `json:"spread"`
	Today  []float64 `json:"today"`
}

// countsOf returns a red's counts, or nil for one that the fixed rule found.
func countsOf(red cycle.Red, calibrated bool) *Counts {
	w := red.Weight
	if w == nil && calibrated && red.Aggregate() {
		return &Counts{Text: alert.Counts(red)}
	}
	if w == nil {
		return nil
	}

	counts := &Counts{
		Text:     alert.Counts(red),
		Status:   w.Status,
		Approved: runsOf(w.Approved),
		Since:    runsOf(w.Since),
		Today:    runsOf(w.Today),
	}
	if w.OfScore {
		counts.Score = &Scores{Mean: w.Mean, Spread: w.Spread, Today: first(w.Scores, maxScores)}
	}

	return counts
}

func runsOf(t cycle.Tally) *Runs { return &Runs{Passes: t.Passes, Trials: t.Trials} }
