package cycle

import "time"

// IncidentKind is the kind of trouble that an incident is about. A watch has at
// most one incident of each kind open.
type IncidentKind string

// The kinds of incident.
const (
	IncidentRegression        IncidentKind = "regression"
	IncidentSystemError       IncidentKind = "system-error"
	IncidentWallCollapsed     IncidentKind = "wall-collapsed"
	IncidentProbeInconclusive IncidentKind = "probe-inconclusive"
	IncidentRefusal           IncidentKind = "refusal"
	IncidentNotRecorded       IncidentKind = "not-recorded"
)

// IncidentKinds lists every kind of incident.
var IncidentKinds = []IncidentKind{
	IncidentRegression,
	IncidentSystemError,
	IncidentWallCollapsed,
	IncidentProbeInconclusive,
	IncidentRefusal,
	IncidentNotRecorded,
}

// Step is what a sink does about an incident.
type Step string

// The steps. All but StepQuiet notify people.
const (
	StepOpen  Step = "open"
	StepGrow  Step = "grow"
	StepQuiet Step = "quiet"
	StepClose Step = "close"
)

// Receipt records that a sink was told where an incident stands.
type Receipt struct {
	Head
	At       time.Time    `json:"at"`
	Sink     string       `json:"sink"`
	Incident IncidentKind `json:"incident"`
	Step     Step         `json:"step"`
	// Key is the cycle that the message was about.
	Key string `json:"cycle_key"`
	// Covers lists the other cycles whose escalation it settled.
	Covers []string `json:"covers,omitempty"`
	// Ref is the sink's own name for the incident, such as an issue's number.
	Ref string `json:"ref,omitempty"`
	// Author is who the sink says wrote the message.
	Author string `json:"author,omitempty"`
	// Announced lists the findings that this message told as news.
	Announced []string `json:"announced,omitempty"`

	// After is the number of entries that come before it in the journal.
	After int `json:"-"`
}

// Standing is where one incident stands in one sink, once a cycle has been delivered.
type Standing struct {
	// Sink is the kind of sink, such as "issues".
	Sink     string       `json:"sink"`
	Incident IncidentKind `json:"incident,omitempty"`
	Ref      string       `json:"ref,omitempty"`
	// Step is what this cycle did about it, if anything.
	Step Step `json:"step,omitempty"`
	// Failed says that the sink could not be brought up to date.
	Failed bool `json:"failed,omitzero"`

	// Findings counts those that have not recovered. The furthest from it has had Greens of the Needed cycles.
	Findings int `json:"findings"`
	Greens   int `json:"green_cycles"`
	Needed   int `json:"resolve_after"`
}
