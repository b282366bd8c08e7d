//go:build linux

// Bench prints the figures in docs/performance.md. It runs from the project's
// root, after make build. Its arguments name the sections to run.
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
	"strings"

	"github.com/operator/operator/internal/test/testbed"
)

var sections = []struct {
	name string
	run  func()
}{
	{"wait", wait}, {"rules", rules}, {"results", results}, {"commands", commands}, {"journal", longJournal}, {"github", restCalls}, {"build", build},
}

// missed says that some figure is past its goal.
var missed bool

func main() {
	log.SetFlags(0)
	only := os.Args[1:]
	if len(only) > 0 && only[0] == meterCommand {
		meter(only[1:])
		return
	}
	testbed.Scrub()
	scratch := must(os.MkdirTemp("", "operator-bench-"))
	check(os.Setenv("TMPDIR", scratch))
	for _, s := range sections {
		if len(only) == 0 || slices.Contains(only, s.name) {
			fmt.Printf("\n## %s\n", s.name)
			s.run()
		}
	}
	os.RemoveAll(scratch)
	if missed {
		log.Fatal("a goal was missed")
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func header(names ...string) {
	fmt.Printf("\n| %s |\n%s|\n", strings.Join(names, " | "), strings.Repeat("|---", len(names)))
}

func row(cells ...string) { fmt.Printf("| %s |\n", strings.Join(cells, " | ")) }

// atMost shows a figure, and marks it if it is past its goal.
func atMost(goal float64, format string, figure float64) string {
	if figure > goal {
		missed = true
		return fmt.Sprintf(format+" **(over "+format+")**", figure, goal)
	}
	return fmt.Sprintf(format, figure)
}
