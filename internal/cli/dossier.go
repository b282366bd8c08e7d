package cli

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/markdown"
	"github.com/operator/operator/internal/triage"
	"github.com/operator/operator/internal/watch"
)

func (a *App) dossierCommand() *cobra.Command {
	var cycleFile, decisionFile, out string
	cmd := &cobra.Command{
		Use:     "dossier --cycle FILE",
		Short:   "Render the alert of a recorded cycle",
		Example: "  operator dossier --cycle cycle.json --decision decision.json --out alert.md",
		Args:    cobra.NoArgs,
		RunE:    func(*cobra.Command, []string) error { return a.dossier(cycleFile, decisionFile, out) },
	}

	cmd.Flags().StringVar(&cycleFile, "cycle", "", "the cycle `file`")
	cmd.Flags().StringVar(&decisionFile, "decision", "", "its decision `file`")
	cmd.Flags().StringVar(&out, "out", "", "write the alert to this `file`, not to stdout")

	return cmd
}

func (a *App) dossier(cycleFile, decisionFile, out string) error {
	c, err := a.readCycle(cycleFile)
	if err != nil {
		return err
	}

	for _, w := range a.likelyWatches(c) {
		if err := a.checkOutput("--out", out, w, cycleFile, decisionFile); err != nil {
			return err
		}
	}

	class := triage.Classify(c)
	decision, err := a.readDecision(decisionFile, c, class)
	if err != nil {
		return err
	}

	text := alert.New(c, decision, cycle.NewEntry(c, class, decision)).Markdown(markdown.SummaryLimit)
	if out != "" {
		return a.writeFile(out, []byte(text))
	}

	return a.print(text)
}

// likelyWatches returns the watch in the working folder and the one that the cycle names. Neither need be there.
func (a *App) likelyWatches(c *cycle.Cycle) []*watch.Watch {
	named := disk.Resolve(disk.RepositoryRoot(a.Dir), cmp.Or(c.Config, cycle.DefaultConfig))

	return []*watch.Watch{
		watch.Resolve(a.watchRequest(flags{config: cycle.DefaultConfig})),
		watch.Resolve(a.watchRequest(flags{config: named})),
	}
}

// readDecision reads the cycle's decision, or stands in for it if no file was named.
func (a *App) readDecision(typed string, c *cycle.Cycle, class cycle.Classification) (cycle.Decision, error) {
	if typed == "" {
		return alert.Undecided(class), nil
	}

	data, err := disk.ReadText(a.path(typed), artifact.MaxFile)
	if err != nil {
		return cycle.Decision{}, err
	}

	var d cycle.Decision
	if err := jsonio.Unmarshal(data, &d); err != nil {
		return d, fmt.Errorf("%s: not a decision file: %w", typed, err)
	}
	if d.Format != cycle.DecisionFormat {
		return d, fmt.Errorf("%s: decision_format is %d, and this release reads %d",
			typed, d.Format, cycle.DecisionFormat)
	}
	if d.Verdict != class.Verdict || d.Key != "" && d.Key != c.Key {
		return d, fmt.Errorf("%s is not the decision of this cycle, whose verdict is %s; make one with operator decide",
			typed, class.Verdict)
	}

	return d, nil
}
