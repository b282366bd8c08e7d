package command

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/operator/operator/internal/disk"
)

const (
	// maxBytes is the size of the largest results file or baseline.
	maxBytes   = 512 << 20
	bufferSize = 64 << 10
)

// baselineFormat is the format of every baseline, whatever the command writes.
const baselineFormat = "scores"

// format is one way to write results down.
type format struct {
	// read adds each of a file's results to the collector. Its errors never quote the file.
	read func(io.Reader, *collector) error
	// extension is what the format's tools expect a file's name to end in.
	extension string
}

// formats has each format by its name in the config.
var formats = map[string]format{
	"scores":    {read: readScores, extension: ".jsonl"},
	"promptfoo": {read: readPromptfoo, extension: ".json"},
	"junit":     {read: readJUnit, extension: ".xml"},
}

// lineError is a fault at a known line.
type lineError struct {
	line int
	error
}

// load reads the file at path, and gives up when ctx ends. Its errors call the file name.
func load(ctx context.Context, path, name, format string) (*Results, error) {
	file, err := disk.OpenPlain(path)
	if errors.Is(err, disk.ErrNotPlain) {
		return nil, fmt.Errorf("%s is not a plain file, but a folder, a FIFO, a device or a socket", name)
	}
	if err != nil {
		return nil, err
	}
	defer file.Close()

	if info, err := file.Stat(); err == nil && info.Size() > maxBytes {
		return nil, fmt.Errorf("%s is over the limit of %d MiB", name, maxBytes>>20)
	}

	results, err := parse(until(ctx, file), name, format)
	if err != nil && ctx.Err() != nil {
		return nil, fmt.Errorf("the reading of %s was stopped: %w", name, ctx.Err())
	}

	return results, err
}

// parse reads results in a format. Its errors call the file name.
func parse(file io.Reader, name, format string) (*Results, error) {
	c := newCollector()
	if err := formats[format].read(decoded(file), c); err != nil {
		return nil, inFile(name, err)
	}

	if len(c.outcomes) == 0 {
		return nil, noResults(name)
	}

	return c.results(), nil
}

// decoded reads UTF-8 or, after a byte order mark, UTF-16.
func decoded(file io.Reader) io.Reader {
	return bufio.NewReaderSize(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), bufferSize)
}

// inFile puts the file's name before an error, and its line if it has one.
func inFile(name string, err error) error {
	if at, ok := errors.AsType[lineError](err); ok {
		return fmt.Errorf("%s:%d: %w", name, at.line, at.error)
	}

	return fmt.Errorf("%s: %w", name, err)
}

func noResults(name string) error { return fmt.Errorf("%s has no results, or only skipped ones", name) }
