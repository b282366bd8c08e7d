package cli

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/operator/operator/internal/alert"
	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/cyclefile"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/jsonio"
	"github.com/operator/operator/internal/markdown"
	"github.com/operator/operator/internal/triage"
)

func (a *App) decideCommand() *cobra.Command {
	var f flags
	var cycleFile string
	cmd := &cobra.Command{
		Use: "decide --cycle FILE", Short: "Decide a recorded cycle and journal it, once", Args: cobra.NoArgs,
		Example: "  operator decide --cycle cycle.json --out decision.json",
		RunE: func(cmd *cobra.Command, _ []string) error {
			c, err := readCycle(cycleFile)
			if err != nil {
				return err
			}
			o, err := a.local(f, access{}, a.Stderr)
			if err != nil || o.Fault != nil {
				return errors.Join(err, o.Fault)
			}
			decision, unrecorded := o.Decide(cmd.Context(), c, f.now != "")
			if f.out != "" {
				data, err := jsonio.Document(decision)
				unrecorded = errors.Join(unrecorded, err, writeFile(f.out, data))
			}
			return failed(errors.Join(unrecorded, a.report(f.json || f.out == "", decision, func() string {
				return alert.Summary(cycle.NewEntry(c, triage.Classify(c), decision)).String() + "\n"
			})))
		},
	}
	cmd.Flags().StringVar(&cycleFile, "cycle", "", "the cycle `file`")
	cmd.Flags().StringVar(&f.out, "out", "", "write the decision to this `file`, not to stdout")
	return f.bind(cmd, "config", "name", "journal", "now", "streak-unknown", "json")
}

func (a *App) dossierCommand() *cobra.Command {
	var cycleFile, decisionFile, out string
	cmd := &cobra.Command{
		Use: "dossier --cycle FILE", Short: "Render the alert of a recorded cycle", Args: cobra.NoArgs,
		Example: "  operator dossier --cycle cycle.json --decision decision.json --out alert.md",
		RunE: func(*cobra.Command, []string) error {
			c, err := readCycle(cycleFile)
			if err != nil {
				return err
			}
			decision, err := readDecision(decisionFile, c)
			if err != nil {
				return err
			}
			entry := cycle.NewEntry(c, triage.Classify(c), decision)
			text := alert.New(c, decision, entry).Markdown(markdown.SummaryLimit)
			if out != "" {
				return failed(writeFile(out, []byte(text)))
			}
			return a.report(false, nil, func() string { return text })
		},
	}
	cmd.Flags().StringVar(&cycleFile, "cycle", "", "the cycle `file`")
	cmd.Flags().StringVar(&decisionFile, "decision", "", "its decision `file`")
	cmd.Flags().StringVar(&out, "out", "", "write the alert to this `file`, not to stdout")
	return cmd
}

// writeFile writes a file that the user named, and its folder if need be.
func writeFile(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	// In place, since the path may be /dev/stdout or a runner's own file.
	return os.WriteFile(path, data, 0o666)
}

func readCycle(path string) (*cycle.Cycle, error) {
	if path == "" {
		return nil, errors.New("--cycle is needed: the cycle.json that operator run wrote")
	}
	data, err := disk.ReadText(path, artifact.MaxFile)
	if err != nil {
		return nil, err
	}
	c, err := cyclefile.Parse(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

func readDecision(path string, c *cycle.Cycle) (d cycle.Decision, err error) {
	undecided := alert.Undecided(triage.Classify(c))
	if path == "" {
		return undecided, nil
	}
	data, err := disk.ReadText(path, artifact.MaxFile)
	if err != nil {
		return d, err
	}
	switch err := json.Unmarshal(data, &d); {
	case err != nil:
		return d, fmt.Errorf("%s: not a decision file: %w", path, err)
	case d.Format != cycle.DecisionFormat:
		return d, fmt.Errorf("%s: decision_format is %d, and this release reads %d", path, d.Format, cycle.DecisionFormat)
	case d.Verdict != undecided.Verdict || d.Key != "" && d.Key != c.Key:
		return d, fmt.Errorf("%s is not the decision of this cycle, whose verdict is %s; make one with operator decide", path, undecided.Verdict)
	}
	return d, nil
}
