//go:build linux

package main

import (
	"bytes"
	"cmp"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/operator/operator/internal/jsonio"
)

// meterCommand is the first argument of a benchmark process that only meters one command.
const meterCommand = "-meter"

// usage is what one command took.
type usage struct {
	Seconds    float64
	CPUSeconds float64
	PeakMB     float64
	// Output is all that the command printed, and then its exit code.
	Output string
}

func (u usage) String() string { return fmt.Sprintf("%.0f ms, %.0f MB", 1000*u.Seconds, u.PeakMB) }

// within shows the usage against its goals.
func (u usage) within(ms, mb float64) string {
	return atMost(ms, "%.0f ms", 1000*u.Seconds) + ", " + atMost(mb, "%.0f MB", u.PeakMB)
}

// says makes sure that what was timed is what was meant.
func (u usage) says(text string) usage {
	if !strings.Contains(u.Output, text) {
		log.Fatalf("%q is not in:\n%s", text, u.Output)
	}

	return u
}

// meter runs a command and prints its usage. It has a new, small process to
// itself, because Linux counts a parent's peak memory as its child's.
func meter(argv []string) {
	var output bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Stdout = &output
	cmd.Stderr = &output

	start := time.Now()
	err := cmd.Run()
	elapsed := time.Since(start)

	state := cmd.ProcessState
	if state == nil {
		log.Fatal(err)
	}

	peakKiB := state.SysUsage().(*syscall.Rusage).Maxrss
	took := usage{
		Seconds:    elapsed.Seconds(),
		CPUSeconds: (state.UserTime() + state.SystemTime()).Seconds(),
		PeakMB:     float64(peakKiB) * 1024 / 1e6,
		Output:     fmt.Sprintf("%s\nexit %d", &output, state.ExitCode()),
	}
	must(os.Stdout.Write(must(jsonio.Marshal(took))))
}

// medians takes turns between the commands, so that a busy moment falls on all of them.
func medians(rounds int, commands ...func() usage) []usage {
	taken := make([][]usage, len(commands))
	for range rounds {
		for i, command := range commands {
			taken[i] = append(taken[i], command())
		}
	}

	middle := make([]usage, len(commands))
	for i := range taken {
		slices.SortFunc(taken[i], func(a, b usage) int { return cmp.Compare(a.Seconds, b.Seconds) })
		middle[i] = taken[i][rounds/2]
	}

	return middle
}

func median(command func() usage) usage { return medians(5, command)[0] }
