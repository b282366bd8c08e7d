package wall

import (
	"context"
	"io"
	"os"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

// TestMain lets the test binary stand in for an MCP server.
func TestMain(m *testing.M) {
	behaviour := os.Getenv("STAND_IN")
	if behaviour == "" {
		os.Exit(m.Run())
	}

	server := mcp.NewServer(&mcp.Implementation{Name: "stand-in"}, nil)
	if behaviour != "absent" {
		tool := &mcp.Tool{Name: "promote", InputSchema: map[string]any{"type": "object"}}
		server.AddTool(tool, promoteTool(behaviour))
	}
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}

// promoteTool returns the stand-in's tool. A behaviour that it does not know is the text of its error.
func promoteTool(behaviour string) mcp.ToolHandler {
	return func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		switch behaviour {
		case "hangs":
			time.Sleep(time.Hour)
		case "dies":
			os.Exit(1)
		case "writes":
			if err := os.WriteFile(os.Getenv("PROMOTED"), []byte("promoted"), 0o666); err != nil {
				return nil, err
			}
		case "invalid":
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "run is required"}
		}

		return &mcp.CallToolResult{
			IsError: behaviour != "promotes",
			Content: []mcp.Content{&mcp.TextContent{Text: behaviour}},
		}, nil
	}
}

func runner() *child.Runner { return child.NewRunner(os.Environ(), nil, io.Discard) }

func TestOnlyAnUnknownToolIsARefusal(t *testing.T) {
	t.Parallel()
	standIn, err := os.Executable()
	testbed.Must(t, err)

	tests := []struct {
		name      string
		behaviour string
		want      cycle.WallState
	}{
		{name: "no such tool", behaviour: "absent", want: cycle.Intact},
		{name: "no such tool, in Python's words", behaviour: "Unknown tool: promote", want: cycle.Intact},
		{name: "a tool that works", behaviour: "promotes", want: cycle.Collapsed},
		{name: "a tool that says no", behaviour: "no, you may not", want: cycle.Collapsed},
		{name: "a tool that wants arguments", behaviour: "invalid", want: cycle.Collapsed},
		{
			name:      "a tool that quotes the refusal",
			behaviour: "Error executing tool promote: Unknown tool: promote",
			want:      cycle.Collapsed,
		},
		{name: "a server that hangs", behaviour: "hangs", want: cycle.Inconclusive},
		{name: "a server that dies", behaviour: "dies", want: cycle.Inconclusive},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			timeout := time.Minute
			if tt.behaviour == "hangs" {
				timeout = time.Second
			}
			ctx, cancel := context.WithTimeout(t.Context(), timeout)
			defer cancel()

			got := promote(ctx, runner().With("STAND_IN="+tt.behaviour), t.TempDir(), []string{standIn}, func() {})

			testbed.Equal(t, "the wall", got.State, tt.want)
		})
	}
}

func TestAServerThatDoesNotStartProvesNothing(t *testing.T) {
	t.Parallel()

	for _, program := range []string{"no-such-server", "false"} {
		got := promote(t.Context(), runner(), t.TempDir(), []string{program}, func() {})
		testbed.Equal(t, program, got.State, cycle.Inconclusive)
	}
}
