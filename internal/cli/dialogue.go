package cli

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/display"
)

// The replies that are no answer.
const (
	replySkip = "skip"
	replyQuit = "quit"
)

// replies are the words that a person may type, or start to. Skip comes first, so that Enter alone means it.
var replies = []string{replySkip, "yes", "no", "unsure", replyQuit}

// dialogue asks about each open decision, the newest first, while it is still remembered.
func (a *App) dialogue(ctx context.Context, book *answerBook) error {
	open := book.from.journal.Unanswered()
	slices.Reverse(open)
	typed := typedLines(a.Stdin)

	for i, e := range open {
		fmt.Fprintf(a.Stdout, "\n[%d of %d] %s, %s\n%s\n",
			i+1, len(open), display.When(e.At), display.Name(e.Key), alert.Summary(e))

		reply := a.ask(ctx, typed)
		if reply == replyQuit {
			return ctx.Err()
		}
		if reply == replySkip {
			continue
		}

		if err := book.record(ctx, e.Key, reply); err != nil {
			return err
		}
	}

	fmt.Fprintln(a.Stdout, "No more open decisions.")

	return nil
}

// ask asks until it gets one of the replies. The end of input, or a signal, is quit.
func (a *App) ask(ctx context.Context, typed <-chan string) string {
	for {
		fmt.Fprint(a.Stdout, "Would you have wanted to be woken? [yes, no, unsure, skip, quit] ")

		select {
		case <-ctx.Done():
			return replyQuit
		case line, more := <-typed:
			if !more {
				return replyQuit
			}
			if reply, understood := completeReply(line); understood {
				return reply
			}
		}
	}
}

func completeReply(line string) (string, bool) {
	start := strings.ToLower(strings.TrimSpace(line))
	for _, reply := range replies {
		if strings.HasPrefix(reply, start) {
			return reply, true
		}
	}

	return "", false
}

// typedLines sends each line of r, from a goroutine, so that a signal need not wait for one.
func typedLines(r io.Reader) <-chan string {
	lines := make(chan string)
	go func() {
		defer close(lines)

		scanner := bufio.NewScanner(r)
		for scanner.Scan() {
			lines <- scanner.Text()
		}
	}()

	return lines
}
