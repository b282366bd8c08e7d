package journal

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"runtime"
	"sync"
	"time"

	"github.com/operator/operator/internal/cycle"
)

// MaxLine is the longest line that a journal may have. A record of 100,000 red checks is under half of it.
const MaxLine = 64 << 20

// batchBytes is how much is decoded at once, on all cores.
const batchBytes = 1 << 20

// Read reads a whole journal.
func Read(r io.Reader) (*cycle.Journal, error) {
	var c contents
	if _, err := c.read(r); err != nil {
		return nil, err
	}
	return arrange(c.records), nil
}

// contents is the distinct records that have been read so far.
type contents struct {
	records []record
	ids     map[string]bool
	lines   int
	last    time.Time
}

// read takes in r's lines and returns the length of all but a torn last one.
func (c *contents) read(r io.Reader) (int64, error) {
	var (
		length int64
		batch  [][]byte
		size   int
	)
	for line, err := range lines(r) {
		if err != nil {
			return 0, err
		}
		length += int64(len(line))
		if batch, size = append(batch, bytes.Clone(line)), size+len(line); size >= batchBytes {
			c.take(batch)
			batch, size = batch[:0], 0
		}
	}
	c.take(batch)
	return length, nil
}

func (c *contents) take(batch [][]byte) {
	decoded := make([][]record, len(batch))
	damaged := make([]bool, len(batch))
	var wg sync.WaitGroup
	workers := min(runtime.GOMAXPROCS(0), len(batch))
	for w := range workers {
		wg.Go(func() {
			for i := w; i < len(batch); i += workers {
				if line := bytes.TrimSpace(batch[i]); len(line) > 0 {
					records, err := decode(line)
					decoded[i], damaged[i] = records, err != nil
				}
			}
		})
	}
	wg.Wait()

	if c.ids == nil {
		c.ids = map[string]bool{}
	}
	for i, records := range decoded {
		c.lines++
		if damaged[i] {
			records = []record{damage(c.lines, c.last)}
		}
		for _, r := range records {
			if !c.ids[r.id] {
				r.line = c.lines
				c.records, c.ids[r.id] = append(c.records, r), true
			}
			// Answers are dated when they were given, which can be before the line above.
			if r.at.After(c.last) {
				c.last = r.at
			}
		}
	}
}

// lines yields each line with its ending. A last line that has no ending and
// is not JSON was torn by a crash, and is left out.
func lines(r io.Reader) iter.Seq2[[]byte, error] {
	return func(yield func([]byte, error) bool) {
		scanner := bufio.NewScanner(r)
		scanner.Buffer(make([]byte, 64<<10), MaxLine)
		scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
			if i := bytes.IndexByte(data, '\n'); i >= 0 {
				return i + 1, data[:i+1], nil
			}
			if atEOF && json.Valid(data) {
				return len(data), data, nil
			}
			return 0, nil, nil
		})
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
