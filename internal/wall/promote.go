package wall

import (
	"bytes"
	"context"
	"errors"
	"io"
	"regexp"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/cycle"
)

// unknownTool is the whole of the answer from the Python, Go and TypeScript
// SDKs. Anything more could be a real tool's words.
var unknownTool = regexp.MustCompile(`(?i)^\s*(MCP error -32602: )?(unknown tool:? ['"]?promote['"]?|tool ['"]?promote['"]? not found)\.?\s*$`)

// Promote starts the MCP server and calls promote on it. Only the answer that
// there is no such tool is a refusal: a tool that says no is still a tool.
func Promote(ctx context.Context, runner *child.Runner, dir string, server []string) cycle.Wall {
	// The server logs the refusal as a failure, which would only alarm whoever reads an intact cycle's log.
	var said bytes.Buffer
	answer, err := callPromote(ctx, runner.Logging(&said), dir, server)
	if !unknownTool.MatchString(answer) {
		_, _ = said.WriteTo(runner.Log) // a log that fails changes no finding
	}
	switch {
	case err != nil && ctx.Err() != nil:
		return cycle.Wall{Name: cycle.WallPromote, State: cycle.Inconclusive, Detail: "The MCP server did not answer in time."}
	case err != nil:
		return cycle.Wall{Name: cycle.WallPromote, State: cycle.Inconclusive, Detail: "The MCP server did not start, or stopped before it answered. " +
			"Install digline-mcp in the suite's environment, or give its command as mcp under [probe]."}
	case unknownTool.MatchString(answer):
		return cycle.Wall{Name: cycle.WallPromote, State: cycle.Intact}
	}
	return cycle.Wall{Name: cycle.WallPromote, State: cycle.Collapsed, Detail: "The MCP server answered the call to promote with something other than " +
		"an unknown tool, so an agent on it may be able to approve a baseline. Find out which server this is and what changed in it."}
}

// callPromote returns the text of an error that the server answered with,
// which is empty for any other answer. err means that no answer came.
func callPromote(ctx context.Context, runner *child.Runner, dir string, server []string) (answer string, err error) {
	cmd := runner.Command(ctx, dir, server...)
	stdin, err := cmd.StdinPipe()
	if err != nil {
		return "", err
	}
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := cmd.Start(); err != nil {
		return "", err
	}
	// The server holds nothing worth a slow exit, and the SDK's Close would wait on a hung one.
	stop := context.AfterFunc(ctx, func() { child.Kill(cmd) })
	defer func() {
		stop()
		child.Kill(cmd)
		_, _ = child.Wait(cmd) // killed just above
	}()

	heard := &listener{ReadCloser: stdout}
	client := mcp.NewClient(&mcp.Implementation{Name: "operator", Version: "1"}, nil)
	// Every digline-mcp speaks this version, and asking for a newer one costs a round trip.
	session, err := client.Connect(ctx, &mcp.IOTransport{Reader: heard, Writer: stdin}, &mcp.ClientSessionOptions{ProtocolVersion: "2025-06-18"})
	if err != nil {
		return "", err
	}
	defer session.Close()

	heard.spoke.Store(false)
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "promote", Arguments: map[string]any{}})
	// The SDK reports a closed connection with the same type as the server's own errors.
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && heard.spoke.Load() && !errors.Is(err, mcp.ErrConnectionClosed) {
		return refusal.Message, nil
	}
	if err != nil {
		return "", err
	}
	if result.IsError && len(result.Content) == 1 {
		if text, ok := result.Content[0].(*mcp.TextContent); ok {
			return text.Text, nil
		}
	}
	return "", nil
}

// listener notes whether the server has written anything.
type listener struct {
	io.ReadCloser
	spoke atomic.Bool
}

func (l *listener) Read(p []byte) (int, error) {
	n, err := l.ReadCloser.Read(p)
	if n > 0 {
		l.spoke.Store(true)
	}
	return n, err
}
