package command

import (
	"context"
	"errors"
	"fmt"
	"io"
)

// maxValue is the size of the largest single value in XML or JSON, such as a
// test's output or an image. A decoder holds a value whole, several times over.
const maxValue = 32 << 20

var errHugeValue = fmt.Errorf("one value is over the limit of %d MiB; keep long output out of the results",
	maxValue>>20)

// valueLimiter fails once a decoder has read more than maxValue bytes of one value.
type valueLimiter struct {
	file io.Reader
	// read counts the bytes that the decoder has been given.
	read int64
	// decoded returns how many of them came before the value that it is in.
	decoded func() int64
}

func (l *valueLimiter) Read(p []byte) (int, error) {
	room := maxValue - (l.read - l.decoded())
	if room <= 0 {
		return 0, errHugeValue
	}

	n, err := l.file.Read(p[:min(int64(len(p)), room)])
	l.read += int64(n)

	return n, err
}

// stoppable is a reader that fails once its context has ended.
type stoppable struct {
	file io.Reader
	// stopped is the context's Err.
	stopped func() error
}

func until(ctx context.Context, file io.Reader) io.Reader {
	return stoppable{file: file, stopped: ctx.Err}
}

func (s stoppable) Read(p []byte) (int, error) {
	if err := s.stopped(); err != nil {
		return 0, err
	}

	return s.file.Read(p)
}

// filling is a reader that fills each buffer. A scanner searches its whole line
// again after every read, so short reads make a long line slow.
type filling struct{ file io.Reader }

func (f filling) Read(p []byte) (int, error) {
	n, err := io.ReadFull(f.file, p)
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return n, io.EOF
	}

	return n, err
}
