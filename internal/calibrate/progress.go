package calibrate

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/operator/operator/internal/display"
)

const (
	barWidth = 20
	// eraseLine takes a terminal's cursor to the start of its line, and clears that.
	eraseLine = "\r\x1b[K"
)

// Progress shows how a calibration is going: as a bar in a terminal, and elsewhere as a line for each run.
// The suite's own output is written through it, so that the bar stays below that.
type Progress struct {
	out io.Writer
	// columns is the terminal's width, or 0 where out is none.
	columns int

	mu     sync.Mutex
	stated string
	// bar is what the last line should show, and drawn says that it does.
	bar   string
	drawn bool
	// midLine says that the suite has not ended its last line.
	midLine bool
}

// NewProgress returns the progress for a terminal of so many columns or, with 0, for a log.
func NewProgress(out io.Writer, columns int) *Progress { return &Progress{out: out, columns: columns} }

// Step is a run that is about to be made.
type Step struct {
	// Done of so many runs have been made. AtMost says that fewer may do.
	Done, Of int
	AtMost   bool
	// What names its cases, and Calls is what has been spent before it.
	What  string
	Calls int
	// Aside replaces all that for a run that is not counted.
	Aside string
}

func (s Step) String() string {
	if s.Aside != "" {
		return s.Aside
	}

	of := fmt.Sprint(s.Of)
	if s.AtMost {
		of = "at most " + of
	}

	return fmt.Sprintf("run %d of %s: %s; %s so far", s.Done+1, of, s.What, display.Count(s.Calls, "call"))
}

// Step shows that a run is starting.
func (p *Progress) Step(s Step) {
	if p.columns == 0 {
		p.Say(s.String())
		return
	}

	filled := barWidth * min(s.Done, s.Of) / s.Of
	bar := fmt.Sprintf("[%-*s] %s", barWidth, strings.Repeat("#", filled), s)

	p.mu.Lock()
	defer p.mu.Unlock()

	// A bar that wrapped could not be erased.
	p.bar = bar[:min(len(bar), p.columns-1)]
	p.endLine()
	p.draw()
}

// Say writes a line that stays.
func (p *Progress) Say(text string) {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.endLine()
	fmt.Fprintln(p.out, display.Log("operator: "+text))
	p.draw()
}

// State says what may be spent, unless that is what it said last.
func (p *Progress) State(statement string) {
	if statement != p.stated {
		p.stated = statement
		p.Say(statement)
	}
}

// Write passes on the suite's output.
func (p *Progress) Write(data []byte) (int, error) {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.erase()
	n, err := p.out.Write(data)
	p.midLine = !bytes.HasSuffix(data, []byte("\n"))
	p.draw()

	return n, err
}

// Close takes the bar away.
func (p *Progress) Close() {
	p.mu.Lock()
	defer p.mu.Unlock()

	p.endLine()
	p.bar = ""
}

func (p *Progress) draw() {
	if p.bar != "" && !p.midLine {
		fmt.Fprint(p.out, p.bar)
		p.drawn = true
	}
}

func (p *Progress) erase() {
	if p.drawn {
		fmt.Fprint(p.out, eraseLine)
		p.drawn = false
	}
}

// endLine leaves the cursor at the start of an empty line.
func (p *Progress) endLine() {
	p.erase()

	if p.midLine {
		fmt.Fprintln(p.out)
		p.midLine = false
	}
}
