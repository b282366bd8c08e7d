package records

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"fmt"
	"io"
	"iter"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/operator/operator/internal/jsonio"
)

// MaxLine is the longest line that a journal may have. A record of 100,000 red checks is under half of it.
const MaxLine = 64 << 20

// eachLine yields each line with its ending. The bytes are good until the next line is asked for.
func eachLine(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		scanner := bufio.NewScanner(r)
		scanner.Buffer(make([]byte, 64<<10), MaxLine)
		scanner.Split(splitWholeLines)

		for scanner.Scan() {
			if !yield(scanner.Bytes(), nil) {
				return
			}
		}

		if err := scanner.Err(); err != nil {
			yield(nil, fmt.Errorf("reading the journal, whose lines may be up to %d MiB: %w", MaxLine>>20, err))
		}
	}
}

// splitWholeLines leaves out a last line that has no ending and is not JSON: a crash tore it.
func splitWholeLines(data []byte, atEOF bool) (int, []byte, error) {
	if i := bytes.IndexByte(data, '\n'); i >= 0 {
		return i + 1, data[:i+1], nil
	}

	if atEOF && jsontext.Value(data).IsValid(jsonio.Lenient) {
		return len(data), data, nil
	}

	return 0, nil, nil
}

// Lacks returns the lines of other that are not in journal.
func Lacks(journal, other io.Reader) ([]byte, error) {
	seen := lineSet{}
	for line, err := range eachLine(journal) {
		if err != nil {
			return nil, err
		}
		seen.add(line)
	}

	var lacking []byte
	for line, err := range eachLine(other) {
		if err != nil {
			return nil, err
		}
		if seen.add(line) {
			lacking = append(lacking, withoutEnding(line)...)
			lacking = append(lacking, '\n')
		}
	}

	return lacking, nil
}

// lineSet remembers lines by their digests.
type lineSet map[[sha256.Size]byte]bool

// add reports whether the line is new, and not empty.
func (s lineSet) add(line []byte) bool {
	line = withoutEnding(line)
	sum := sha256.Sum256(line)
	if len(line) == 0 || s[sum] {
		return false
	}

	s[sum] = true

	return true
}

func withoutEnding(line []byte) []byte { return bytes.TrimRight(line, "\r\n") }
