package cycle

// Yardstick is what a check was held to when it fell, beside its baseline's score.
type Yardstick struct {
	Tolerance float64 `json:"tolerance,omitzero"`
	// LowerIsBetter says that the tolerance is for a rise.
	LowerIsBetter bool `json:"lower_is_better,omitzero"`
	// Threshold is nil unless the tool has one for the check.
	Threshold *float64 `json:"threshold,omitempty"`
	// FailedInBaseline says that only a fall of its score could make it red.
	FailedInBaseline bool `json:"failed_in_baseline,omitzero"`
}

// YardstickChange names the part of a yardstick that is no longer the same.
type YardstickChange string

// The changes to a yardstick.
const (
	BaselineChanged  YardstickChange = "baseline"
	ToleranceChanged YardstickChange = "tolerance"
	ThresholdChanged YardstickChange = "threshold"
	// CheckRemoved means that the baseline no longer has the check.
	CheckRemoved YardstickChange = "removed"
)

// Reassessment is a check that fell in an earlier cycle and is not red in this
// one, when that may be due to a change in what it is held to.
type Reassessment struct {
	Check
	Changes []YardstickChange `json:"changed"`
	// Recovered says that it would be green by the yardstick under which it fell, too.
	Recovered bool `json:"recovered,omitzero"`
	// Unapproved says that it is green only by terms that no baseline has approved.
	Unapproved bool `json:"unapproved,omitzero"`
}
