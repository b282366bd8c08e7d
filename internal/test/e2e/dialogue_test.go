package e2e_test

import (
	"io"
	"testing"

	"github.com/creack/pty"

	. "github.com/operator/operator/internal/test/testbed"
)

func TestTheAnswerDialogue(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	p.configure(instrument("scores", `["python3", "scores.py"]`), threeOfThree+"[[policy.hold]]\nname = \"known\"\nbecause = \"it wavers\"\ncase = \"case-0\"", 12)
	p.write("scores.py", Read(t, "testdata", "scores.py"))
	p.sh("operator measure > baseline.jsonl; for runs in R G GR RR GGR; do RUNS=$runs operator run; done")
	Contains(t, p.exits(2, "operator", "answer"), "operator answer KEY yes|no|unsure", "terminal")

	cmd := p.command("operator", "answer")
	terminal, err := pty.Start(cmd)
	Must(t, err)
	defer terminal.Close()
	_, err = io.WriteString(terminal, "what\nskip\nunsure\nNo\ny\n")
	Must(t, err)
	screen, _ := io.ReadAll(terminal) // Linux ends a terminal with an error
	Must(t, cmd.Wait())
	Contains(t, string(screen), "[1 of 4]", "on case-2", "[4 of 4]", `Clause "known" holds`, "No more open decisions")
	Contains(t, p.exits(0, "operator", "history", "--json"), `"false_wakes": 1`, `"missed_wakes": 1`, `"unsure": 1`, `"unanswered": 1`)
}
