package weigh

import (
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"reflect"

	"github.com/go-json-experiment/json"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/jsonio"
)

// maxUnpacked is the most that either part of some evidence may unzip to. A million checks need less.
const maxUnpacked = 1 << 30

// Evidence is what one cycle hands on to the next. The zero value is that of a suite with no past.
type Evidence struct {
	// records has one for each line. The line of a check that the calibration lacks has no trials.
	lines   []cycle.Line
	records []record
	trends  map[string]trend
	// shifted says that its cycle had a shift.
	shifted bool
}

// state is the stored form of all of the evidence but its lines.
type state struct {
	Records []record         `json:"checks"`
	Trends  map[string]trend `json:"totals"`
	Shifted bool             `json:"shifted,omitzero"`
}

// Pack returns the evidence as it is stored.
func (e Evidence) Pack() *cycle.Evidence {
	lines := encode(e.lines)

	return &cycle.Evidence{
		Lines:  zip(lines),
		Digest: fmt.Sprintf("%.8x", sha256.Sum256(lines)),
		State:  zip(encode(state{Records: e.records, Trends: e.trends, Shifted: e.shifted})),
	}
}

// Unpack reads stored evidence, which may be nil.
func Unpack(stored *cycle.Evidence) (Evidence, error) {
	if stored == nil {
		return Evidence{}, nil
	}

	var lines []cycle.Line
	var s state
	if err := errors.Join(unzip(stored.Lines, &lines), unzip(stored.State, &s)); err != nil {
		return Evidence{}, fmt.Errorf("the evidence cannot be read: %w", err)
	}
	if len(lines) != len(s.Records) {
		return Evidence{}, fmt.Errorf("the evidence has %d checks and %d records", len(lines), len(s.Records))
	}

	return Evidence{lines: lines, records: s.Records, trends: s.Trends, shifted: s.Shifted}, nil
}

// Same reports whether two pieces of stored evidence, either of which may be nil, say the
// same, however they were zipped.
func Same(a, b *cycle.Evidence) bool {
	if a == nil || b == nil {
		return a == b
	}

	var ofA, ofB state
	err := errors.Join(unzip(a.State, &ofA), unzip(b.State, &ofB))

	return err == nil && a.Digest == b.Digest && reflect.DeepEqual(ofA, ofB)
}

// encode writes a value that has only numbers and text. One with a number past
// a float's range comes out cut short, and is then read back as a gap.
func encode(value any) []byte {
	data, _ := json.Marshal(value, jsonio.Stable)

	return data
}

func zip(data []byte) []byte {
	var zipped bytes.Buffer
	w := gzip.NewWriter(&zipped)
	_, _ = w.Write(data) // a buffer takes any write
	_ = w.Close()

	return zipped.Bytes()
}

func unzip(zipped []byte, into any) error {
	r, err := gzip.NewReader(bytes.NewReader(zipped))
	if err != nil {
		return err
	}

	return json.UnmarshalRead(io.LimitReader(r, maxUnpacked), into, jsonio.Lenient)
}
