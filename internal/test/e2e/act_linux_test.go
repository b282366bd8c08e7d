package e2e_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// hostWorkflow takes the path of Python and a token.
const hostWorkflow = `on: {schedule: [{cron: "0 6 * * 1"}]}
jobs:
  cycle:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: operator
        uses: ./action/host
        with: {python: %q, github-token: %s, escalate: "${{ vars.OPERATOR_ESCALATE }}"}
        env: {OPERATOR_SCENARIO: structural}
      - run: >-
          echo "gave ${{ steps.operator.outputs.verdict }}
          ${{ steps.operator.outputs.escalate }}
          ${{ steps.operator.outputs.wall }}."
`

// TestTheHostActionUnderAct runs a real workflow. REST goes to the fake, and the upload to act's own artifact server.
func TestTheHostActionUnderAct(t *testing.T) {
	t.Parallel()

	if !isolated(t) {
		return
	}

	github := githubtest.New(time.Now())
	defer github.Close()

	var run *githubtest.Run
	github.Do(func() { run = github.Start("operator.yml", "main", "schedule") })

	p := example(t, "northwind")
	workflow := fmt.Sprintf(hostWorkflow, Peer(t, "digline/bin/python"), githubtest.Token)
	p.copySource("action", "host")
	p.write(".github/workflows/operator.yml", workflow)
	p.write("event.json", `{"schedule": "0 6 * * 1", "repository": {"default_branch": "main", "private": true}}`)
	p.commit()

	artifacts := t.TempDir()
	log := p.act(github.Env(run), artifacts)
	Contains(t, log, "gave structural true intact.", "## 1. The fact", "as `.github/workflows/operator.yml` schedules")
	github.Do(func() { Equal(t, "issues", len(github.Issues), 1) })

	zips, err := filepath.Glob(filepath.Join(artifacts, "*", "*", "*.zip"))
	Must(t, err)
	Contains(t, p.operator(append([]string{"audit"}, zips...)...), "1 of 1 artifact passed")
	Contains(t, p.operator("history", "--journal", zips[0], "--json"), `"escalated": 1`)
}

// act runs the scheduled workflow on this machine as the given job, and keeps its uploads in a folder.
func (p *project) act(job map[string]string, artifacts string) string {
	p.t.Helper()

	argv := []string{
		Peer(p.t, "bin/act"), "schedule",
		"-P", "ubuntu-latest=-self-hosted",
		"--artifact-server-path", artifacts,
		"--artifact-server-addr", "127.0.0.1",
		"--no-cache-server",
		"--action-offline-mode",
		"--action-cache-path", p.t.TempDir(),
		"--container-daemon-socket", "-",
		"-s", "GITHUB_TOKEN=dummy",
		"-e", "event.json",
		"--var", "OPERATOR_ESCALATE=true",
	}
	for _, name := range []string{"GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_WORKFLOW_REF", "GITHUB_RUN_ID"} {
		argv = append(argv, "--env", name+"="+job[name])
	}

	return p.exits(0, argv...)
}
