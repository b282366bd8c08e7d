package digline

import (
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"io"
	"os/exec"
	"time"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/cycle"
)

//go:embed session.py
var sessionScript string

//go:embed surface.py
var surfaceScript string

const (
	// maxOutput bounds all that digline says of one run.
	maxOutput = 512 << 20
	// lingering is how long a session may take to exit, for the suite's own exit handlers.
	lingering = 2 * time.Second
)

// session is one Python process, good for one run. session.py is its other half.
type session struct {
	cmd      *exec.Cmd
	stop     context.CancelFunc
	requests io.WriteCloser
	replies  *json.Decoder
	hello    hello
}

type hello struct {
	Version       string `json:"version"`
	OutputVersion int    `json:"output_version"`
}

type request struct {
	Do      string   `json:"do"`
	Argv    []string `json:"argv,omitempty"`
	Cases   []string `json:"cases,omitempty"`
	Scratch string   `json:"scratch,omitempty"`
}

// reply holds the answer to any request.
type reply struct {
	// Error is the type of an exception. Its message goes only to the log.
	Error  string `json:"error"`
	Exit   int    `json:"exit"`
	Stdout string `json:"stdout"`

	Tenant     string        `json:"tenant"`
	Cases      int           `json:"cases"`
	Samples    int           `json:"samples"`
	Canaries   int           `json:"canaries"`
	CaseIDs    []string      `json:"case_ids"`
	Assertions []cycle.Check `json:"assertions"`
	Aggregates []cycle.Check `json:"aggregates"`
	Baseline   struct {
		Key     string `json:"key"`
		Error   string `json:"error"`
		Dropped int    `json:"dropped"`
	} `json:"baseline"`
}

var errEnded = errors.New("the process ended, or was not understood")

// start starts a session, which outlives ctx until it is closed.
func start(ctx context.Context, runner *child.Runner, dir string, argv []string) (*session, error) {
	life, stop := context.WithCancel(context.WithoutCancel(ctx))
	s := &session{cmd: runner.Command(life, dir, argv...), stop: stop}
	stdout, outErr := s.cmd.StdoutPipe()
	stdin, inErr := s.cmd.StdinPipe()
	if err := errors.Join(outErr, inErr, s.cmd.Start()); err != nil {
		stop()
		return nil, err
	}
	s.requests, s.replies = stdin, json.NewDecoder(io.LimitReader(stdout, maxOutput))
	if err := s.receive(ctx, &s.hello); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) ask(ctx context.Context, req request) (reply, error) {
	if json.NewEncoder(s.requests).Encode(req) != nil {
		return reply{}, errEnded
	}
	var r reply
	if err := s.receive(ctx, &r); err != nil {
		return reply{}, err
	}
	return r, nil
}

// receive reads one reply. When ctx ends first it stops the process, and v must not be read.
func (s *session) receive(ctx context.Context, v any) error {
	done := make(chan error, 1)
	go func() { done <- s.replies.Decode(v) }()
	select {
	case <-ctx.Done():
		s.stop()
		return ctx.Err()
	case err := <-done:
		if err != nil {
			return errEnded
		}
		return nil
	}
}

// close ends the session and returns its exit code, if it had one.
func (s *session) close() *int {
	s.requests.Close()
	defer time.AfterFunc(lingering, s.stop).Stop()
	defer s.stop()
	code, err := child.Wait(s.cmd)
	if err != nil {
		return nil
	}
	return &code
}
