package scaffold

import (
	_ "embed"
	"fmt"
	"path"
	"strconv"
	"strings"

	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/report"
)

var (
	//go:embed templates/operator.toml.txt
	configTemplate string
	//go:embed templates/workflow.yml.txt
	workflowTemplate string
	//go:embed templates/operator-prompt.md
	promptTemplate string
)

// fill replaces each «name». text/template would keep every method of every
// dependency in the binary, which is a third larger for it.
func fill(template string, values map[string]string) string {
	var pairs []string
	for name, value := range values {
		pairs = append(pairs, "«"+name+"»", value)
	}
	return strings.NewReplacer(pairs...).Replace(template)
}

// list shows texts as TOML and JSON both write them.
func list(items []string) string {
	quoted := make([]string, len(items))
	for i, item := range items {
		quoted[i] = strconv.Quote(item)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}

func (s *site) config() string {
	suite, instrument := fmt.Sprintf("suite = %q", s.Suite), ""
	if s.Root != "." {
		suite += fmt.Sprintf("\nroot = %q", s.Root)
	}
	if i := s.Instrument; i != nil {
		instrument = fmt.Sprintf("\n[instrument]\nformat = %q\ncommand = %s\nbaseline = %q\n# How far a score may fall and still be green.\ntolerance = 0.0\n",
			i.Format, list(i.Command), i.Baseline)
	}
	return fill(configTemplate, map[string]string{
		"suite": suite, "workflow": s.WorkflowPath, "cron": strconv.Quote(s.Cron), "instrument": instrument,
		"cases": display.Count(s.Size.Cases, "case"), "rule": report.RuleTOML(s.Prediction.Rule), "budget": strconv.Itoa(s.Prediction.WorstCase + (s.Prediction.WorstCase+3)/4),
	})
}

const (
	dockerStep = `      - uses: operator/operator@v1`
	nodeStep   = `      - uses: actions/setup-node@v5
        with:
          node-version: 24
`
	hostSteps = `      - uses: actions/setup-go@v6 # the host action builds the operator
        with:
          go-version: stable
          cache: false
      # Install here whatever else the suite's command needs.
      - uses: operator/operator/host@v1`
)

func (s *site) workflow() string {
	steps := dockerStep
	if s.Instrument != nil {
		if steps = hostSteps; s.Instrument.Format == "promptfoo" {
			steps = nodeStep + steps
		}
	}
	return fill(workflowTemplate, map[string]string{
		"name": strconv.Quote("operator: " + s.ConfigPath), "cron": strconv.Quote(s.Cron), "config": strconv.Quote(s.ConfigPath),
		"group": strconv.Quote("operator-" + s.ConfigPath + "-${{ github.ref }}"), "steps": steps,
	})
}

func (s *site) mcp() string {
	return fmt.Sprintf("{\n  \"mcpServers\": {\n    \"digline\": {\n      \"command\": %q,\n      \"args\": %s\n    }\n  }\n}\n", s.Server[0], list(s.Server[1:]))
}

func (s *site) prompt() string {
	file := path.Base(s.ConfigPath)
	return fill(promptTemplate, map[string]string{"suite": s.Suite, "config": file, "flag": display.ConfigFlag(file)})
}

func (s *site) nextSteps() string {
	var text string
	if s.NoServer != nil {
		text = fmt.Sprintf("no .mcp.json was written: %v, and the promote probe needs it too\n", s.NoServer)
	}
	text += "\nNext, from the repository's root:\n"
	flag := display.ConfigFlag(s.ConfigPath)
	if s.NoBaseline != "" {
		text += "  - " + s.NoBaseline + "\n"
	}
	if s.NoBaseline != "" && s.Instrument != nil {
		text += fmt.Sprintf("      operator measure%s > %s\n    The rule and the budget assume %d cases. With a baseline, operator tune --noise 0.01 fits a rule to yours.\n",
			flag, display.Quote(path.Join(path.Dir(s.ConfigPath), s.Instrument.Baseline)), s.Size.Cases)
	}
	return text + fmt.Sprintf("  - operator check%[1]s spends nothing.\n  - operator run%[1]s runs one cycle, of at most %d calls.\n"+
		"  - Commit these files. When you trust the alerts, set the repository variable OPERATOR_ESCALATE to true.\n", flag, s.Prediction.WorstCase)
}
