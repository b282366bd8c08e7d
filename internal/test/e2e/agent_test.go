package e2e_test

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/operator/operator/internal/cycle"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestTheAgentsServer(t *testing.T) {
	t.Parallel()

	p := example(t, "northwind").withOnlyUV()
	runs := p.with("OPERATOR_SCENARIO=wobble").cycle().is(cycle.Draw, 2).Runs
	server := p.startServer()

	tools := server.tools()
	Lacks(t, strings.Join(tools, " "), "promote")
	for _, name := range toolsNamedIn(p.read("operator-prompt.md")) {
		Equal(t, "the prompt's tool "+name+" exists", slices.Contains(tools, name), true)
	}

	run := server.call("get_run", map[string]any{"suite": "suite.py", "run": runs[0].Key})
	Contains(t, run, "is-it-waterproof")

	diff := server.call("diff", map[string]any{"suite": "suite.py", "run1": runs[0].Key, "run2": runs[1].Key})
	Contains(t, diff, "llm_rubric")
}

// toolMention finds "server's `diff`" and "server's `get_run` and `diff`".
var toolMention = regexp.MustCompile("server's (`\\w+`(?: and `\\w+`)?)")

func toolsNamedIn(prompt string) []string {
	var names []string
	for _, mention := range toolMention.FindAllStringSubmatch(prompt, -1) {
		unquoted := strings.ReplaceAll(mention[1], "`", "")
		names = append(names, strings.Split(unquoted, " and ")...)
	}

	return names
}

// mcpServer is digline's MCP server, as an agent sees it.
type mcpServer struct {
	t       *testing.T
	session *mcp.ClientSession
}

// startServer starts the MCP server exactly as .mcp.json says.
func (p *project) startServer() mcpServer {
	p.t.Helper()

	var file struct {
		Servers map[string]struct {
			Command string   `json:"command"`
			Args    []string `json:"args"`
		} `json:"mcpServers"`
	}
	p.readJSON(".mcp.json", &file)

	digline := file.Servers["digline"]
	cmd := p.command(append([]string{digline.Command}, digline.Args...)...)

	client := mcp.NewClient(&mcp.Implementation{Name: "agent", Version: "1"}, nil)
	session, err := client.Connect(p.t.Context(), &mcp.CommandTransport{Command: cmd}, nil)
	Must(p.t, err)
	p.t.Cleanup(func() { session.Close() })

	return mcpServer{t: p.t, session: session}
}

// tools returns the names of the server's tools, which it must be able to list.
func (s mcpServer) tools() []string {
	s.t.Helper()

	listed, err := s.session.ListTools(s.t.Context(), nil)
	Must(s.t, err)

	var names []string
	for _, tool := range listed.Tools {
		names = append(names, tool.Name)
	}

	return names
}

// call returns the answer of a tool that must succeed.
func (s mcpServer) call(tool string, arguments map[string]any) string {
	s.t.Helper()

	result, err := s.session.CallTool(s.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: arguments})
	Must(s.t, err)

	text := result.Content[0].(*mcp.TextContent).Text
	if result.IsError {
		s.t.Errorf("%s failed: %s", tool, text)
	}

	return text
}
