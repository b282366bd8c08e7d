package cycle

import "github.com/go-json-experiment/json"

// Policy is the hold policy as it was declared.
type Policy struct {
	Name       Name        `json:"name"`
	Digest     Name        `json:"digest"`
	QuietHours *QuietHours `json:"quiet_hours"`
	Clauses    []Clause    `json:"hold,omitempty"`
}

// QuietHours is a daily window from From up to but not including To, both as HH:MM.
type QuietHours struct {
	From string `json:"from"`
	To   string `json:"to"`
	Zone string `json:"tz"`
}

// Clause is one reason not to wake anybody. An empty list matches anything.
type Clause struct {
	Name         string   `json:"name"`
	Because      string   `json:"because"`
	Verdicts     []string `json:"verdict,omitempty"`
	Cases        []string `json:"case,omitempty"`
	Assertions   []string `json:"assertion,omitempty"`
	AssertionIDs []string `json:"assertion_id,omitempty"`
	Aggregates   []string `json:"aggregate,omitempty"`
	MaxCycles    int      `json:"max_cycles,omitzero"`
	QuietOnly    bool     `json:"during_quiet_hours,omitzero"`
	// Expires is the last day, in UTC and as YYYY-MM-DD, on which the clause holds.
	Expires string `json:"expires,omitempty"`
}

// Name is the name or digest of a policy or a clause. It is empty where there is none.
type Name string

// MarshalJSON writes no name as null.
func (n Name) MarshalJSON() ([]byte, error) {
	if n == "" {
		return []byte("null"), nil
	}

	return json.Marshal(string(n))
}
