package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/actions-go/toolkit/core"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/deliver"
	"github.com/operator/operator/internal/github"
	"github.com/operator/operator/internal/loop"
)

// env returns a variable less the space around it, which pasted secrets often have.
func env(name string) string { return strings.TrimSpace(os.Getenv(name)) }

func inActions() bool { return env("GITHUB_ACTIONS") == "true" }

// access is the switch and the secrets, from the environment or the action's inputs.
type access struct {
	escalate, token                         string
	webhookURL, webhookSecret, heartbeatURL string
}

func accessFromEnv() access {
	return access{
		escalate: env("OPERATOR_ESCALATE"), token: cmp.Or(env("GITHUB_TOKEN"), env("GH_TOKEN")),
		webhookURL: env("OPERATOR_WEBHOOK_URL"), webhookSecret: env("OPERATOR_WEBHOOK_SECRET"), heartbeatURL: env("OPERATOR_HEARTBEAT_URL"),
	}
}

func (s access) secrets() []string {
	return []string{s.token, s.webhookURL, s.webhookSecret, s.heartbeatURL, env("ACTIONS_RUNTIME_TOKEN")}
}

func (a *App) github(repository, token string) (*github.Client, error) {
	return github.New(cmp.Or(env("GITHUB_API_URL"), "https://api.github.com"), repository, token, a.Retry)
}

// local returns an operator that reaches nothing outside this machine.
func (a *App) local(f flags, s access, log io.Writer) (*loop.Operator, error) {
	now, err := a.clock(f.now)
	ci := strings.ToLower(env("CI"))
	o := &loop.Operator{
		Watch: loop.Load(f.config, f.name), Journal: f.journal, Workflow: f.workflow, Python: f.python, Out: f.out, StreakUnknown: f.streakUnknown,
		Runner: child.NewRunner(os.Environ(), s.secrets(), log), Log: log, Now: now,
		Job: loop.Job{CI: ci != "" && ci != "false" && ci != "0"},
	}
	return o, err
}

// wire returns an operator with all that its surroundings offer.
func (a *App) wire(ctx context.Context, f flags, s access, log io.Writer) (*loop.Operator, event, error) {
	o, err := a.local(f, s, log)
	if err != nil {
		return nil, event{}, err
	}
	o.Job.Server, o.Job.Token = cmp.Or(env("GITHUB_SERVER_URL"), "https://github.com"), s.token
	o.Delivery = deliver.Settings{
		Watch: o.ID, Switch: s.escalate, Retry: a.Retry,
		WebhookURL: s.webhookURL, WebhookSecret: s.webhookSecret, HeartbeatURL: s.heartbeatURL,
	}
	if repository := env("GITHUB_REPOSITORY"); repository != "" && s.token != "" {
		if o.Delivery.GitHub, err = a.github(repository, s.token); err != nil {
			return nil, event{}, err
		}
	}
	if !inActions() {
		return o, event{}, nil
	}
	ev, err := wireActions(ctx, o)
	return o, ev, err
}

// event is the part of a workflow's event that the operator reads.
type event struct {
	Schedule   string            `json:"schedule"`
	Repository github.Repository `json:"repository"`
}

// wireActions adds what holds in any job on GitHub Actions, in the action or in a run: step.
func wireActions(ctx context.Context, o *loop.Operator) (ev event, err error) {
	if env("GITHUB_EVENT_NAME") == "pull_request_target" {
		return ev, errors.New("pull_request_target is refused: a suite is code, and that event would run it with this repository's secrets; use pull_request")
	}
	if payload, err := os.ReadFile(env("GITHUB_EVENT_PATH")); err == nil {
		_ = json.Unmarshal(payload, &ev) // what it lacks is asked for below
	}
	client := o.Delivery.GitHub
	if ev.Repository.DefaultBranch == "" && client != nil {
		// Not knowing errs toward delivering, and toward a log that is public.
		ev.Repository, _ = client.Repository(ctx)
	}
	ref := env("GITHUB_REF")
	onDefault := ref == "refs/heads/"+ev.Repository.DefaultBranch || ev.Repository.DefaultBranch == "" && strings.HasPrefix(ref, "refs/heads/")
	o.Delivery.OffBranch = !onDefault && env("GITHUB_EVENT_NAME") != "schedule"
	if !ev.Repository.Private && env("RUNNER_DEBUG") != "1" {
		o.Runner = o.Runner.Quiet()
		fmt.Fprintln(o.Log, "operator: the suite's own output is left out of this log, which may be public; re-run with debug logging to see it")
	}

	o.Job.Fired = ev.Schedule
	o.Job.URL = fmt.Sprintf("%s/%s/actions/runs/%s", o.Job.Server, env("GITHUB_REPOSITORY"), env("GITHUB_RUN_ID"))
	if _, file, found := strings.Cut(env("GITHUB_WORKFLOW_REF"), "/.github/workflows/"); found {
		file, _, _ = strings.Cut(file, "@")
		o.Job.Workflow = ".github/workflows/" + file
	}
	if client != nil {
		o.Job.Fetch = func(ctx context.Context, path string) ([]byte, error) {
			return client.File(ctx, path, cmp.Or(env("GITHUB_WORKFLOW_SHA"), env("GITHUB_SHA")))
		}
	}
	return ev, nil
}

// fence keeps a runner from obeying anything written to w until the returned function is called.
func fence(w io.Writer) (lift func()) {
	if !inActions() {
		return func() {}
	}
	token := rand.Text()
	core.SetStdout(w)
	core.StopCommands(token)
	return func() {
		fmt.Fprintln(w) // a child may have left its last line open
		core.StartCommands(token)
	}
}

// withOperator runs a command that may start the suite's code. Its config must exist, though it may have faults.
func (a *App) withOperator(ctx context.Context, f flags, do func(*loop.Operator) error) error {
	defer fence(a.Stderr)()
	o, _, err := a.wire(ctx, f, accessFromEnv(), a.Stderr)
	if err != nil {
		return err
	}
	if errors.Is(o.Fault, fs.ErrNotExist) {
		return o.Fault
	}
	return do(o)
}
