package loop

import (
	"fmt"
	"strings"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/display"
)

func (o *Operator) outFolder(journal string) artifact.Folder {
	return artifact.Folder{Dir: o.Output.Dir, Journal: journal, ApprovedAs: o.Watch.ApprovedAs}
}

// withSafeOutFolder returns o if its files would replace only the operator's own. Otherwise it
// returns a refusal, and an operator that writes the refusal's files in the usual folder.
func (o *Operator) withSafeOutFolder() (*Operator, *cycle.Cause) {
	folder := o.outFolder(o.Watch.Journal("").Path)
	clashes := folder.Clashes()
	if len(clashes) == 0 {
		return o, nil
	}

	// The last cycle's files must not be read as this one's. The refusal tells of the clashes.
	_ = folder.Write(nil)

	diverted := *o
	diverted.Output.Dir = o.Watch.StepFolder()

	return &diverted, new(o.clashRefusal(clashes))
}

func (o *Operator) clashRefusal(clashes []artifact.Clash) cycle.Cause {
	var lines []string
	for _, clash := range clashes {
		lines = append(lines, fmt.Sprintf("%s is %s.", clash.Name, clash.What))
	}

	return cycle.NewCause(cycle.CauseOutFolder,
		"The cycle's files would replace what is not theirs to replace. "+
			"Give --out a folder of its own, or move these out of %s:\n%s",
		display.Quote(o.Watch.Shown(o.Output.Dir)), strings.Join(lines, "\n"))
}
