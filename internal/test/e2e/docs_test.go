package e2e_test

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/operator/operator/internal/archive"
	"github.com/operator/operator/internal/config"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

var fenced = regexp.MustCompile("(?ms)^```(\\w+)\n(.*?)^```$")

// docBlocks returns a page's code blocks in one language.
func docBlocks(t *testing.T, page, language string) (blocks []string) {
	for _, match := range fenced.FindAllStringSubmatch(Read(t, Path(page)), -1) {
		if match[1] == language {
			blocks = append(blocks, match[2])
		}
	}
	return blocks
}

// docBlock returns the first such block that has the given text.
func docBlock(t *testing.T, page, language, text string) string {
	t.Helper()
	for _, block := range docBlocks(t, page, language) {
		if strings.Contains(block, text) {
			return block
		}
	}
	t.Fatalf("%s has no %s block with %q", page, language, text)
	return ""
}

func pages(t *testing.T) []string {
	names, err := fs.Glob(os.DirFS(Path()), "docs/*.md")
	Must(t, err)
	return append(names, "README.md")
}

// withKey fills in a page's KEY from the last cycle.
var withKey = strings.NewReplacer(" KEY ", ` "$(grep -m1 cycle_key .operator/out/decision.json | cut -d'"' -f4)" `).Replace

func TestGettingStarted(t *testing.T) {
	t.Parallel()
	const page = "docs/getting-started.md"
	p := newProject(t).building()
	p.write("suite.py", docBlock(t, page, "python", "Suite"))
	printed := p.sh(withKey(strings.Join(docBlocks(t, page, "sh"), "")))
	for _, promised := range []string{"Clean", "Drift", "This wakes somebody", "The candidate changes 1 of 2 decisions", "Nobody is woken", "cycle 2 of at most 3"} {
		Contains(t, Read(t, Path(page)), "`"+promised+"`")
		Contains(t, printed, promised)
	}
}

func TestTheOtherPagesCommands(t *testing.T) {
	t.Parallel()
	github := githubtest.New(time.Date(2027, time.June, 1, 0, 0, 0, 0, time.UTC))
	defer github.Close()
	webhook := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	defer webhook.Close()

	p := example(t, "northwind").building().
		with("OPERATOR_SCENARIO=drift", "GITHUB_API_URL="+github.URL, "GITHUB_TOKEN="+githubtest.UserToken, "OPERATOR_WEBHOOK_URL="+webhook.URL)
	baseline := p.cycle().BaselineKey
	p.sh("cp operator.toml candidate.toml && python3 -m zipfile --create artifact.zip .operator/out/*")
	stored := []byte(p.read("artifact.zip"))
	github.Do(func() {
		github.Plant(github.Start("operator.yml", "main", "schedule"), archive.Name("operator.toml"), stored)
	})
	for _, page := range []string{"docs/delivery.md", "docs/records.md", "docs/tuning.md"} {
		p.sh(withKey(strings.Join(docBlocks(t, page, "sh"), "")))
	}

	// explain exits 1 on the regression that is being approved.
	approval := strings.NewReplacer("BASELINE", baseline, "latest", "latest || test $? = 1").Replace(docBlock(t, "docs/baselines.md", "sh", "promote"))
	p.using("digline/bin").sh(withKey(approval))
	p.cycle().is(cycle.Clean, 1)

	p = newProject(t)
	p.write("operator.toml", docBlock(t, "docs/scores.md", "toml", "evaluate.py"))
	p.write("results", docBlock(t, "docs/scores.md", "jsonl", "error"))
	p.write("evaluate.py", "import shutil, sys\nshutil.copy('results', sys.argv[1])")
	Contains(t, p.exits(1, "operator", "measure"), `"score":0.91`, "1 result errored")
	p.edit("results", `"error"`, `"pass"`)
	p.sh(docBlock(t, "docs/baselines.md", "sh", "measure") + "cp second.jsonl baseline.jsonl")
	p.cycle().is(cycle.Clean, 1)
}

func TestThePagesConfigsLoadAndFitTheSchema(t *testing.T) {
	t.Parallel()
	least := docBlock(t, "docs/configuration.md", "toml", "[operator]")
	configs := map[string]bool{}
	for _, name := range []string{"northwind", "plain", "promptfoo"} {
		configs[Read(t, Path("examples", name, "operator.toml"))] = true
	}
	for _, page := range pages(t) {
		for _, block := range docBlocks(t, page, "toml") {
			if !strings.Contains(block, "[operator]") {
				block = least + block
			}
			configs[block] = true
		}
	}
	for _, wrong := range []string{
		"surprise = 1", "[escalation]\ndry_run = \"no\"", "[escalation]\nwebhook_on = [\"drift\"]", "[probe]\nmcp = \"uv run\"", "[instrument]\nformat = \"junit\"",
		"[[policy.hold]]\nname = \"all\"\nbecause = \"why not\"", "[[policy.hold]]\nname = \"a\"\nbecause = \"b\"\ncase = []",
	} {
		configs[least+wrong] = false
	}
	for text, valid := range configs {
		if _, err := config.Parse("operator.toml", []byte(text)); (err == nil) != valid {
			t.Errorf("%v, in:\n%s", err, text)
		}
	}
	Conforms(t, "schema", map[string]any{"schema": json.RawMessage(Read(t, Path("docs", "operator.schema.json"))), "configs": configs})
}

type schema struct {
	Properties map[string]schema
	Items      *schema
}

func TestTheSchemaAndThePageHaveEveryKey(t *testing.T) {
	t.Parallel()
	var root schema
	Must(t, json.Unmarshal([]byte(Read(t, Path("docs", "operator.schema.json"))), &root))
	policy := root.Properties["policy"].Properties
	tables := map[string]schema{"": root, "[policy.quiet_hours]": policy["quiet_hours"], "[[policy.hold]]": *policy["hold"].Items}
	for name, table := range root.Properties {
		tables["["+name+"]"] = table
	}
	page := Read(t, Path("docs", "configuration.md"))
	for header, table := range tables {
		_, err := config.Parse("operator.toml", []byte(header+"\nsurprise = 1"))
		keys := strings.Split(regexp.MustCompile(`the valid keys are (.*)`).FindStringSubmatch(err.Error())[1], ", ")
		slices.Sort(keys)
		Equal(t, "the schema's keys of "+header, fmt.Sprint(slices.Sorted(maps.Keys(table.Properties))), fmt.Sprint(keys))
		for _, key := range keys {
			Equal(t, "the page has "+key, regexp.MustCompile("[`[.]"+key+"[]`]").MatchString(page), true)
		}
	}
}

func TestThePagesWorkflowsAndBothActions(t *testing.T) {
	t.Parallel()
	p := newProject(t)
	for i, workflow := range docBlocks(t, "docs/action.md", "yaml") {
		// As a local action, whose inputs actionlint checks.
		p.write(fmt.Sprintf(".github/workflows/%d.yml", i), strings.ReplaceAll(workflow, "operator/operator@v1", "./"))
	}
	p.write("action.yml", Read(t, Path("action.yml")))
	p.write("Dockerfile", "")
	p.exits(0, "actionlint")

	var docker, host struct{ Inputs, Outputs map[string]any }
	Must(t, yaml.Unmarshal([]byte(p.read("action.yml")), &docker))
	Must(t, yaml.Unmarshal([]byte(Read(t, Path("host", "action.yml"))), &host))
	Equal(t, "the host action's inputs and outputs", fmt.Sprint(host), fmt.Sprint(docker))
	for _, names := range []map[string]any{docker.Inputs, docker.Outputs} {
		for name := range names {
			Contains(t, Read(t, Path("docs", "action.md")), "`"+name+"`")
		}
	}
}

func TestThePagesLinksAndTheReadmesAlert(t *testing.T) {
	t.Parallel()
	anchors := strings.NewReplacer(" ", "-", ",", "", "`", "")
	for _, page := range pages(t) {
		for _, link := range regexp.MustCompile(`\]\(([^:)#]*)(#[^)]*)?\)`).FindAllStringSubmatch(Read(t, Path(page)), -1) {
			target := Path(filepath.Dir(page), cmp.Or(link[1], filepath.Base(page)))
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", page, err)
			} else if link[2] != "" && !strings.Contains(anchors.Replace(strings.ToLower(Read(t, target))), "#-"+link[2][1:]+"\n") {
				t.Errorf("%s: no heading for %s", page, link[0])
			}
		}
	}
	quoted := strings.Join(regexp.MustCompile(`(?m)^>.*\n`).FindAllString(Read(t, Path("README.md")), -1), "")
	Contains(t, Read(t, Path("alerts", "drift.md")), regexp.MustCompile(`(?m)^> ?`).ReplaceAllString(quoted, "")+"\n## 1. The fact")
}
