package issues

import (
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/jsonio"
)

const (
	markerStart = "<!-- operator "
	markerEnd   = " -->"
)

// marker is the hidden first line of our issues and comments. For example:
//
//	<!-- operator {"watch":"support","kind":"regression","key":"k1"} -->
//
// A comment is recognised by the very bytes of its marker, so they must not change between releases.
type marker struct {
	Watch string             `json:"watch"`
	Kind  cycle.IncidentKind `json:"kind"`
	// Key and At give the cycle that the issue shows.
	Key string    `json:"key,omitempty"`
	At  time.Time `json:"at,omitzero"`
	// Digest identifies the causes that people have been told of.
	Digest string `json:"digest,omitempty"`
	// Previous is the number of the issue of the last incident of this kind.
	Previous int `json:"previous,omitzero"`
}

// marker returns the marker of the issue that shows a message.
func (s *Issues) marker(m alert.Message, previous int) marker {
	return marker{
		Watch:    s.Watch,
		Kind:     m.Kind,
		Key:      m.Entry.Key,
		At:       m.Entry.At,
		Digest:   m.Digest,
		Previous: previous,
	}
}

func (m marker) line() string {
	// With ">" escaped, no name can end the HTML comment. Fields as plain as these always encode.
	data, _ := json.Marshal(m, jsonio.Stable, jsontext.EscapeForHTML(true))

	return markerStart + string(data) + markerEnd + "\n"
}

// readMarker returns the marker that a body starts with, and reports whether there is one.
func readMarker(body string) (marker, bool) {
	line, _, _ := strings.Cut(body, markerEnd)
	data, marked := strings.CutPrefix(line, markerStart)
	if !marked {
		return marker{}, false
	}

	var m marker
	err := jsonio.Unmarshal([]byte(data), &m)

	return m, err == nil
}
