package e2e_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestGettingStarted(t *testing.T) {
	t.Parallel()

	const page = "docs/getting-started.md"
	p := newProject(t).withOnlyUV()
	p.write("suite.py", docBlock(t, page, "python", "Suite"))

	// The key of the run to promote is in the account.
	fill := strings.NewReplacer(
		"operator calibrate\n", "operator calibrate | tee account\n",
		" RUN ", ` "$(sed -n 's/.* --run \([^ ]*\).*/\1/p' account)" `,
	)
	printed := p.sh(fill.Replace(withKey(strings.Join(docBlocks(t, page, "sh"), ""))))

	for _, promised := range []string{
		"Clean",
		"Drift",
		"This would wake somebody",
		"The candidate changes 1 of 2 decisions",
		"Nobody is woken",
		"cycle 2 of at most 3",
		"passed 5 of 5 when approved; 0 of 5 now",
	} {
		Contains(t, Read(t, Path(page)), "`"+promised+"`")
		Contains(t, printed, promised)
	}
	Contains(t, p.read(outDir+"/decision.json"), `"clean"`)
}

func TestThePagesCommandsAfterADrift(t *testing.T) {
	t.Parallel()

	github := githubtest.New(time.Date(2027, time.June, 1, 0, 0, 0, 0, time.UTC))
	defer github.Close()

	webhook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer webhook.Close()

	p := example(t, "northwind").withOnlyUV().with(
		"OPERATOR_SCENARIO=drift",
		"GITHUB_API_URL="+github.URL,
		"GITHUB_TOKEN="+githubtest.UserToken,
		"OPERATOR_WEBHOOK_URL="+webhook.URL,
	)
	baseline := p.cycle().BaselineKey

	// The pages take it that there is a candidate config, and an artifact both here and on GitHub.
	p.sh("cp operator.toml candidate.toml && python3 -m zipfile --create artifact.zip .operator/out/*")
	zip := []byte(p.read("artifact.zip"))
	github.Do(func() {
		github.Plant(github.Start("operator.yml", "main", "schedule"), artifact.Name("operator.toml"), zip)
	})

	p.follow("docs/delivery.md")
	p.follow("docs/records.md")
	p.follow("docs/tuning.md")

	// digline explain exits 1 on the regression that is being approved.
	fill := strings.NewReplacer("BASELINE", baseline, "latest", "latest || test $? = 1")
	promote := fill.Replace(docBlock(t, "docs/baselines.md", "sh", "promote"))
	p.using("digline/bin").sh(withKey(promote))
	p.cycle().is(cycle.Clean, 1)
}

func TestThePagesCommandsForScores(t *testing.T) {
	t.Parallel()

	p := newProject(t)
	p.write("operator.toml", docBlock(t, "docs/scores.md", "toml", "evaluate.py"))
	p.write("results", docBlock(t, "docs/scores.md", "jsonl", "error"))
	p.write("evaluate.py", "import shutil, sys\nshutil.copy('results', sys.argv[1])")
	Contains(t, p.exits(1, "operator", "measure"), `"score":0.91`, "1 result errored")

	p.edit("results", `"error"`, `"pass"`)
	p.sh(docBlock(t, "docs/baselines.md", "sh", "measure") + "cp second.jsonl baseline.jsonl")
	p.cycle().is(cycle.Clean, 1)
}
