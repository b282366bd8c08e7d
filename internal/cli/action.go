package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"github.com/sethvargo/go-githubactions"
	"github.com/spf13/cobra"

	"github.com/operator/operator/internal/archive"
	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/github"
	"github.com/operator/operator/internal/history"
	"github.com/operator/operator/internal/loop"
	"github.com/operator/operator/internal/markdown"
	"github.com/operator/operator/internal/report"
)

func (a *App) actionCommand() *cobra.Command {
	return &cobra.Command{
		Use: "action", Short: "Run as a GitHub Action step, reading its inputs", Args: cobra.NoArgs,
		Example: "  - uses: operator/operator@v1   # the action runs this command",
		RunE: func(cmd *cobra.Command, _ []string) error {
			s := &step{App: a, runner: githubactions.New(githubactions.WithWriter(a.Stdout))}
			s.readAccess()
			lift := fence(a.Stdout)
			err := s.perform(cmd.Context())
			lift()
			if unpublished := errors.Join(s.publish(err), handBack()); unpublished != nil {
				return failed(errors.Join(err, unpublished))
			}
			return err
		},
	}
}

// step is one use of the action. What it has to say is kept until the log's fence is lifted.
type step struct {
	*App
	runner *githubactions.Action
	access access

	summary string
	outputs map[string]string
	entry   *cycle.Entry
}

func (s *step) readAccess() {
	in, fallback := s.runner.GetInput, accessFromEnv()
	s.access = access{
		escalate: cmp.Or(in("escalate"), fallback.escalate), token: cmp.Or(in("github-token"), fallback.token),
		webhookURL: cmp.Or(in("webhook-url"), fallback.webhookURL), webhookSecret: cmp.Or(in("webhook-secret"), fallback.webhookSecret),
		heartbeatURL: cmp.Or(in("heartbeat-url"), fallback.heartbeatURL),
	}
}

func (s *step) perform(ctx context.Context) error {
	in := s.runner.GetInput
	f := flags{config: cmp.Or(in("config"), cycle.DefaultConfig), name: in("name"), workflow: in("workflow"), python: in("python")}
	o, ev, err := s.wire(ctx, f, s.access, s.Stdout)
	if err != nil {
		return err
	}
	switch command := strings.ToLower(cmp.Or(in("command"), "run")); command {
	case "run":
		return s.run(ctx, o)
	case "check":
		checkup, err := o.Check(ctx)
		if err != nil {
			return err
		}
		s.summary = report.Verbatim("Check", checkup.String())
		return s.report(false, nil, checkup.String)
	case "backtest":
		return s.backtest(ctx, o, ev)
	default:
		return fmt.Errorf("the command input is %q; make it run, check or backtest", command)
	}
}

func (s *step) run(ctx context.Context, o *loop.Operator) error {
	failOnWake, err := parseFailOn(s.runner.GetInput("fail-on"))
	o.Fault = errors.Join(o.Fault, err) // a refusal like any other: recorded and delivered
	if err := s.attachArchive(o); err != nil {
		return err
	}
	s.outputs = map[string]string{"out": disk.Shown(cmp.Or(env("GITHUB_WORKSPACE"), o.Repository), o.Out)}
	if text := s.runner.GetInput("answer"); text != "" {
		id, refused, err := o.Answer(ctx, text, username())
		if s.outputs["artifact-id"] = id; refused == nil && err == nil {
			s.summary = report.Verbatim("Answer recorded", text)
		}
		return cmp.Or(failed(err), refused)
	}

	outcome, err := o.Run(ctx)
	e := outcome.Entry
	s.entry, s.summary = e, outcome.Alert.Markdown(markdown.SummaryLimit)
	for name, value := range map[string]string{
		"verdict": string(e.Verdict), "escalate": strconv.FormatBool(e.Wakes()), "clause": string(e.Clause), "floor": string(e.Floor),
		"wall": string(e.Wall), "issue-url": outcome.IssueURL, "artifact-id": outcome.ArtifactID,
	} {
		s.outputs[name] = value
	}
	return conclude(outcome, failOnWake, errors.Join(err, s.report(false, nil, func() string { return brief(outcome, s.outputs["out"]) })))
}

// attachArchive gives the operator this workflow's artifacts as its memory.
func (s *step) attachArchive(o *loop.Operator) error {
	if o.Delivery.GitHub == nil {
		return errors.New("the action needs GITHUB_REPOSITORY and the github-token input, to restore the journal")
	}
	days, err := retentionDays(s.runner.GetInput("retention-days"))
	o.Fault = errors.Join(o.Fault, err)
	id, _ := strconv.ParseInt(env("GITHUB_RUN_ID"), 10, 64) // a runner always sets these
	job := cycle.Job{ID: id, Number: number("GITHUB_RUN_NUMBER"), Attempt: max(number("GITHUB_RUN_ATTEMPT"), 1)}
	branch := cmp.Or(env("GITHUB_HEAD_REF"), env("GITHUB_REF_NAME"), strings.TrimPrefix(env("GITHUB_REF"), "refs/heads/"))
	const day = 24 * time.Hour
	o.Archive = &archive.Archive{
		GitHub: o.Delivery.GitHub, Watch: o.ID, Branch: branch, Workflow: o.Job.Workflow, Job: job,
		PullRequest: strings.HasPrefix(env("GITHUB_EVENT_NAME"), "pull_request"), Retention: time.Duration(days) * day,
		Uploader: github.Uploader{ResultsURL: env("ACTIONS_RESULTS_URL"), Token: env("ACTIONS_RUNTIME_TOKEN"), Retry: s.Retry},
	}
	o.Job.Manifest = artifact.Manifest{Workflow: o.Job.Workflow, Branch: branch, Job: job}
	o.Job.Retention = time.Duration(cmp.Or(days, number("GITHUB_RETENTION_DAYS"))) * day
	// The runner mounts the workspace there in a container action.
	o.Job.Container = env("OPERATOR_CONTAINER") != "" || env("GITHUB_WORKSPACE") == "/github/workspace"
	// The steps of one job share a disk.
	if o.Out = filepath.Join(o.Dir, disk.Home, "out"); o.Apart || filepath.Base(o.ID) != cycle.DefaultConfig {
		o.Out, o.Apart = filepath.Join(o.Dir, disk.Home, archive.Name(o.ID)), true
	}
	o.Apart = o.Apart || o.Root != "."
	return nil
}

// number returns a variable as a number, or 0.
func number(name string) int {
	n, _ := strconv.Atoi(env(name))
	return n
}

// retentionDays reads the input, capped at the repository's limit. 0 means the repository's setting.
func retentionDays(input string) (int, error) {
	const longest = 400
	days, err := strconv.Atoi(cmp.Or(input, "0"))
	if err != nil || days < 0 {
		return 0, fmt.Errorf("the retention-days input is %q; make it a number of days", input)
	}
	return min(days, cmp.Or(number("GITHUB_RETENTION_DAYS"), longest)), nil
}

// backtest replays the default branch's journal under the config that is checked out.
func (s *step) backtest(ctx context.Context, o *loop.Operator, ev event) error {
	if o.Fault != nil {
		return o.Fault
	}
	if o.Delivery.GitHub == nil {
		return errors.New("a backtest needs GITHUB_REPOSITORY and the github-token input, to read the journal")
	}
	j, err := latestJournal(ctx, &archive.Archive{GitHub: o.Delivery.GitHub, Watch: o.ID, Branch: ev.Repository.DefaultBranch, Workflow: o.Workflow})
	if err != nil {
		return err
	}
	backtest := history.Replay(j, o.Policy, o.Rule)
	s.summary = report.BacktestSummary(backtest)
	return s.report(false, nil, func() string { return report.Backtest(backtest) })
}
