//go:build image

package e2e_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

// TestTheImage is run by .ci/image, whose arguments are the command that enters the container.
func TestTheImage(t *testing.T) {
	enter, container := flag.Args()[:flag.NArg()-1], flag.Arg(flag.NArg()-1)
	github := githubtest.New(time.Now())
	defer github.Close()

	for _, day := range [][2]string{{"wobble", "draw"}, {"drift", "drift"}} {
		p := example(t, "northwind")
		p.write(".github/workflows/operator.yml", `on: {schedule: [{cron: "0 6 * * 1"}]}`)
		p.commit()
		p.sh("mkdir .home && touch .output .summary && chown -R 1001:1001 .")

		run := github.Start("operator.yml", "main", "workflow_dispatch")
		argv := append(slices.Clone(enter), "--volume", p.dir+":/github/workspace", "--volume", p.dir+"/.home:/github/home", "--workingdir", "/github/workspace",
			"--env", "HOME=/github/home", "--env", "GITHUB_WORKSPACE=/github/workspace", "--env", "OPERATOR_SCENARIO="+day[0],
			"--env", "GITHUB_OUTPUT=/github/workspace/.output", "--env", "GITHUB_STEP_SUMMARY=/github/workspace/.summary")
		for name, value := range github.Env(run) {
			argv = append(argv, "--env", name+"="+value)
		}
		t.Log(p.exits(0, append(argv, container, "/usr/local/bin/operator", "action")...))
		run.Conclusion = "success"

		Contains(t, p.read(".output"), "\n"+day[1]+"\n", "\nintact\n")
		Contains(t, p.read(".summary"), "commit `", "digline 0.34.0")
		Equal(t, "root's files", p.sh("find . -user root"), "")
		Equal(t, "environments in the mounts", p.sh("find . -name pyvenv.cfg"), "")
	}
	Contains(t, newProject(t).with("GITHUB_API_URL="+github.URL, "GITHUB_TOKEN="+githubtest.UserToken).
		exits(0, "operator", "history", "--repo", githubtest.Repository, "--json"), `"cycles": 2`, `"held": 1`, `"gaps": 0`)
}
