package e2e_test

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

// building returns the project as it is on a machine with uv and no digline. uv keeps its own cache.
func (p *project) building() *project {
	cache := strings.TrimSpace(p.sh("uv cache dir"))
	return p.using("bin").with("XDG_CACHE_HOME="+p.t.TempDir(), "UV_CACHE_DIR="+cache)
}

func TestTheSuitesOwnEnvironmentIsBuilt(t *testing.T) {
	t.Parallel()
	const imports = "import iniconfig, shop\n"
	for name, prepare := range map[string]func(*project){
		"from the baseline alone": func(*project) {},
		"from requirements.txt": func(p *project) {
			p.write("requirements.txt", "digline==0.34.0\niniconfig\n")
			p.write("shop/__init__.py", "")
			p.write("evals/suite.py", imports+p.read("evals/suite.py"))
		},
		"from uv.lock": func(p *project) {
			p.write("pyproject.toml", `project = { name = "shop", version = "1", requires-python = "==3.12.*", dependencies = ["digline==0.34.0", "iniconfig"] }
				build-system = { requires = ["flit_core"], build-backend = "flit_core.buildapi" }`)
			p.edit("pyproject.toml", `version = "1"`, `version = "1", description = ""`)
			p.write("src/shop/__init__.py", "")
			p.write("evals/suite.py", imports+p.read("evals/suite.py"))
			p.sh("uv lock --quiet")
		},
	} {
		t.Run(name, func(t *testing.T) {
			p := scripted(t, threeOfThree, 12).building()
			p.sh("mkdir evals && mv suite.py operator.toml .digline evals && echo calls.log > .gitignore")
			prepare(p)
			p.commit()
			o := p.cycle("--config", "evals/operator.toml").is(cycle.Clean, 1).says("digline 0.34.0")
			Equal(t, "the wall", o.Probe.Wall, cycle.Intact)
			if name == "from requirements.txt" {
				Contains(t, o.Reproduce, "cd evals\nexport PYTHONPATH=..\n")
			}
			Equal(t, "git status", p.sh("git status --porcelain"), "")
		})
	}
}

func TestTheAgentsServer(t *testing.T) {
	t.Parallel()
	p := example(t, "northwind").building()
	keys := p.with("OPERATOR_SCENARIO=wobble").cycle().is(cycle.Draw, 2).Runs

	session := p.startServer()
	listed, err := session.ListTools(t.Context(), nil)
	Must(t, err)
	var tools []string
	for _, tool := range listed.Tools {
		tools = append(tools, tool.Name)
	}
	Lacks(t, strings.Join(tools, " "), "promote")
	for _, named := range regexp.MustCompile("(?s)server's (`\\w+`(?: and `\\w+`)?)").FindAllStringSubmatch(p.read("operator-prompt.md"), -1) {
		for name := range strings.SplitSeq(strings.ReplaceAll(named[1], "`", ""), " and ") {
			Equal(t, "the prompt's tool "+name+" exists", slices.Contains(tools, name), true)
		}
	}
	call := func(tool string, arguments map[string]any) string {
		result, err := session.CallTool(t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
		Must(t, err)
		text := result.Content[0].(*mcp.TextContent).Text
		Equal(t, tool+" failed: "+text, result.IsError, false)
		return text
	}
	Contains(t, call("get_run", map[string]any{"suite": "suite.py", "run": keys[0].Key}), "is-it-waterproof")
	Contains(t, call("diff", map[string]any{"suite": "suite.py", "run1": keys[0].Key, "run2": keys[1].Key}), "llm_rubric")
}

// startServer starts the MCP server exactly as .mcp.json says.
func (p *project) startServer() *mcp.ClientSession {
	var file struct {
		Servers map[string]struct {
			Command string
			Args    []string
		} `json:"mcpServers"`
	}
	Must(p.t, json.Unmarshal([]byte(p.read(".mcp.json")), &file))
	server := file.Servers["digline"]
	client := mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, nil)
	session, err := client.Connect(p.t.Context(), &mcp.CommandTransport{Command: p.command(append([]string{server.Command}, server.Args...)...)}, nil)
	Must(p.t, err)
	p.t.Cleanup(func() { session.Close() })
	return session
}

func TestInit(t *testing.T) {
	t.Parallel()
	p := scripted(t, threeOfThree, 12, "CASES=60").building()
	p.sh("rm operator.toml && sed 's/\"scripted\"/\"billing\"/' suite.py > billing.py")
	Contains(t, p.exits(0, "operator", "init"), "wrote  operator.toml", "wrote  .github/workflows/operator.yml", "wrote  .mcp.json", "wrote  operator-prompt.md")
	report := p.exits(0, "operator", "check")
	Contains(t, report, "60 cases", "of the suspects", "as .github/workflows/operator.yml schedules")
	Lacks(t, report, "Warning")
	_, err := p.startServer().ListTools(t.Context(), nil)
	Must(t, err)
	Equal(t, "calls", p.calls(), 0)

	p.commit()
	Contains(t, p.exits(2, "operator", "init"), "never overwrites")
	Contains(t, p.exits(0, "operator", "init", "--suite", "billing.py", "--cadence", "5 4 * * *"),
		"wrote  operator-billing.toml", "wrote  .github/workflows/operator-billing.yml", "kept   .mcp.json", "never the first green one")
	Equal(t, "files changed", p.sh("git diff --name-only"), "")
	p.using("digline/bin").approve("billing.py")
	Contains(t, p.exits(0, "operator", "check", "--config", "operator-billing.toml"), "operator-billing.yml schedules")
	p.exits(0, "operator", "init", "--format", "junit", "--", "pytest", "--junitxml", "{results}")
	p.exits(0, "operator", "init", "--config", "operator-b.toml", "--format", "junit", "--", "pytest", "b", "--junitxml", "{results}")
	Contains(t, p.read("operator-b.toml"), `suite = "b"`, `"baseline-b.jsonl"`)
	p.exits(0, "operator", "init", "--suite", Path("examples", "promptfoo", "promptfooconfig.yaml"))
	Equal(t, "workflows", p.sh("actionlint && ls .github/workflows | wc -l | tr -d ' '"), "5\n")
	Equal(t, "baselines made", p.sh("find . -name 'baseline*.jsonl'"), "")
}
