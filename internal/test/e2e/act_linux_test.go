package e2e_test

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// TestTheHostActionUnderAct runs a real workflow. REST goes to the fake, and the upload to act's own artifact server.
func TestTheHostActionUnderAct(t *testing.T) {
	if !isolated(t) {
		return
	}
	github := githubtest.New(time.Now())
	defer github.Close()
	var run *githubtest.Run
	github.Do(func() { run = github.Start("operator.yml", "main", "schedule") })

	p := example(t, "northwind")
	p.sh(fmt.Sprintf("mkdir action && cd %q && cp -r go.mod go.sum main.go internal host \"$OLDPWD/action\"", Path()))
	p.write(".github/workflows/operator.yml", fmt.Sprintf(`on: {schedule: [{cron: "0 6 * * 1"}]}
jobs:
  cycle:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: operator
        uses: ./action/host
        with: {python: %q, github-token: %s, escalate: "${{ vars.OPERATOR_ESCALATE }}"}
        env: {OPERATOR_SCENARIO: structural}
      - run: echo "gave ${{ steps.operator.outputs.verdict }} ${{ steps.operator.outputs.escalate }} ${{ steps.operator.outputs.wall }}."
`, Peer(t, "digline/bin/python"), githubtest.Token))
	p.write("event.json", `{"schedule": "0 6 * * 1", "repository": {"default_branch": "main", "private": true}}`)
	p.commit()

	stored := t.TempDir()
	argv := []string{
		Peer(t, "bin/act"), "schedule", "-P", "ubuntu-latest=-self-hosted", "--artifact-server-path", stored, "--artifact-server-addr", "127.0.0.1",
		"--no-cache-server", "--action-offline-mode", "--action-cache-path", t.TempDir(), "--container-daemon-socket", "-",
		"-s", "GITHUB_TOKEN=dummy", "-e", "event.json", "--var", "OPERATOR_ESCALATE=true",
	}
	for _, name := range []string{"GITHUB_API_URL", "GITHUB_REPOSITORY", "GITHUB_WORKFLOW_REF", "GITHUB_RUN_ID"} {
		argv = append(argv, "--env", name+"="+github.Env(run)[name])
	}
	Contains(t, p.exits(0, argv...), "gave structural true intact.", "## 1. The fact", "as `.github/workflows/operator.yml` schedules")
	github.Do(func() { Equal(t, "issues", len(github.Issues), 1) })

	zips, err := filepath.Glob(filepath.Join(stored, "*", "*", "*.zip"))
	Must(t, err)
	Contains(t, p.exits(0, append([]string{"operator", "audit"}, zips...)...), "1 of 1 artifact passed")
	Contains(t, p.exits(0, "operator", "history", "--journal", zips[0], "--json"), `"escalated": 1`)
}
