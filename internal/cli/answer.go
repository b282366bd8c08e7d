package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/journal"
	"github.com/operator/operator/internal/loop"
)

func (a *App) answerCommand() *cobra.Command {
	var s source
	cmd := &cobra.Command{
		Use: "answer [KEY yes|no|unsure]", Short: "Record whether you would have wanted to be woken",
		Long: "Record whether you would have wanted to be woken for a cycle. A unique prefix of its key will do.\nWith no key, ask about each open decision in turn.",
		Example: `  operator answer 2027-01-04T06 yes
  operator answer`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 && (len(args) > 0 || !term.IsTerminal(int(a.Stdin.Fd()))) {
				return errors.New("give a key and a word, as in operator answer KEY yes|no|unsure; with neither it asks, which takes a terminal")
			}
			o, j, err := a.open(cmd.Context(), s)
			if err != nil {
				return err
			}
			if len(args) == 2 {
				return a.record(o, j, args[0], args[1])
			}
			return a.dialogue(cmd.Context(), o, j)
		},
	}
	s.flags.bind(cmd, "config", "name", "journal")
	cmd.Flags().Lookup("journal").Usage = "a journal `file`, or a downloaded artifact to take into the suite's own (default: the suite's own)"
	return cmd
}

func (a *App) record(o *loop.Operator, j *cycle.Journal, key, word string) error {
	answer, err := loop.NewAnswer(j, key, word, username(), o.Now())
	if err != nil {
		return err
	}
	file, err := a.writable(o)
	if err == nil {
		err = file.Append(answer)
	}
	if err != nil {
		return failed(err)
	}
	return a.report(false, nil, func() string {
		return fmt.Sprintf("Recorded %s for %s in %s.\n", answer.Wanted, display.Name(answer.Key), file.Path)
	})
}

// writable returns the journal that answers go to. An artifact is evidence and
// is never changed: its records are taken into a journal on this machine.
func (a *App) writable(o *loop.Operator) (*journal.File, error) {
	if !isArtifact(o.Journal) {
		return journal.Open(cmp.Or(o.Journal, o.JournalPath("")))
	}
	stored, err := artifact.Open(o.Journal)
	if err != nil {
		return nil, err
	}
	records, err := stored.Journal()
	if err != nil {
		return nil, err
	}
	o.Journal = o.JournalPath("")
	file, err := journal.Open(o.Journal)
	if err != nil {
		return nil, err
	}
	fmt.Fprintln(a.Stderr, "operator: the artifact is left as it is, and answers given here stay on this machine; to tell a watch on GitHub, comment /wanted or use the answer input")
	return file, file.Merge(bytes.NewReader(records))
}

// dialogue asks about each open decision, the newest first, while it is still remembered.
func (a *App) dialogue(ctx context.Context, o *loop.Operator, j *cycle.Journal) error {
	open := j.Unanswered()
	slices.Reverse(open)
	replies := typed(a.Stdin)
	for i, e := range open {
		fmt.Fprintf(a.Stdout, "\n[%d of %d] %s, %s\n%s\n", i+1, len(open), display.When(e.At), display.Name(e.Key), alert.Summary(e))
		word := a.ask(ctx, replies)
		if word == "quit" {
			return ctx.Err()
		}
		if word != "skip" {
			if err := a.record(o, j, e.Key, word); err != nil {
				return err
			}
		}
	}
	fmt.Fprintln(a.Stdout, "No more open decisions.")
	return nil
}

// ask returns the word that the reply is the start of. The end of input, or a signal, is quit.
func (a *App) ask(ctx context.Context, replies <-chan string) string {
	for {
		fmt.Fprint(a.Stdout, "Would you have wanted to be woken? [yes, no, unsure, skip, quit] ")
		select {
		case <-ctx.Done():
			return "quit"
		case reply, more := <-replies:
			if !more {
				return "quit"
			}
			for _, word := range []string{"skip", "yes", "no", "unsure", "quit"} {
				if strings.HasPrefix(word, strings.ToLower(strings.TrimSpace(reply))) {
					return word
				}
			}
		}
	}
}

// typed sends each line of r, from a goroutine, so that a signal need not wait for one.
func typed(r io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)
		for scanner := bufio.NewScanner(r); scanner.Scan(); {
			lines <- scanner.Text()
		}
	}()
	return lines
}
