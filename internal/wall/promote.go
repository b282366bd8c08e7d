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

// protocolVersion is one that every digline-mcp speaks. Asking for a newer one costs a round trip.
const protocolVersion = "2025-06-18"

// unknownTool is the whole of the answer from the Python, Go and TypeScript
// SDKs. Anything more could be a real tool's words.
//
//	Unknown tool: promote
//	unknown tool "promote"
//	MCP error -32602: Tool promote not found
var unknownTool = regexp.MustCompile(
	`(?i)^\s*(MCP error -32602: )?(unknown tool:? ['"]?promote['"]?|tool ['"]?promote['"]? not found)\.?\s*$`,
)

// What a person is told when the wall is not intact.
const (
	serverTooSlow = "The MCP server did not answer in time."
	serverMissing = "The MCP server did not start, or stopped before it answered. " +
		"Install digline-mcp in the suite's environment, or give its command as mcp under [probe]."
	promoteReached = "The MCP server answered the call to promote with something other than an unknown tool, " +
		"so an agent on it may be able to approve a baseline. Find out which server this is and what changed in it."
)

// promote starts the MCP server and calls promote on it. Only the answer that
// there is no such tool is a refusal: a tool that says no is still a tool.
// calling is told just before the call is made.
func promote(ctx context.Context, runner *child.Runner, dir string, server []string, calling func()) cycle.Wall {
	// The server logs the refusal as a failure, which would only alarm whoever reads an intact cycle's log.
	var serverLog bytes.Buffer
	answer, err := askServer(ctx, runner.Logging(&serverLog).Command(ctx, dir, server...), calling)
	if unknownTool.MatchString(answer) {
		return cycle.Wall{Name: cycle.WallPromote, State: cycle.Intact}
	}

	_, _ = serverLog.WriteTo(runner.Log) // a log that fails changes no finding

	switch {
	case err == nil:
		return cycle.Wall{Name: cycle.WallPromote, State: cycle.Collapsed, Detail: promoteReached}
	case ctx.Err() != nil:
		return cycle.Wall{Name: cycle.WallPromote, State: cycle.Inconclusive, Detail: serverTooSlow}
	default:
		return cycle.Wall{Name: cycle.WallPromote, State: cycle.Inconclusive, Detail: serverMissing}
	}
}

// askServer runs the server for as long as [callPromote] takes.
func askServer(ctx context.Context, server *child.Cmd, calling func()) (answer string, err error) {
	stdin, err := server.StdinPipe()
	if err != nil {
		return "", err
	}
	stdout, err := server.StdoutPipe()
	if err != nil {
		return "", err
	}
	if err := server.Start(); err != nil {
		return "", err
	}

	// The server holds nothing worth a slow exit, and the SDK's Close would wait on a hung one.
	cancelKill := context.AfterFunc(ctx, func() { child.Kill(server) })
	defer func() {
		cancelKill()
		child.Kill(server)
		_, _ = child.Wait(server) // killed just above
	}()

	return callPromote(ctx, stdin, &listener{ReadCloser: stdout}, calling)
}

// callPromote returns the text of an error that the server answered with,
// which is empty for any other answer. An error means that no answer came.
func callPromote(ctx context.Context, stdin io.WriteCloser, stdout *listener, calling func()) (string, error) {
	client := mcp.NewClient(&mcp.Implementation{Name: "operator", Version: "1"}, nil)
	transport := &mcp.IOTransport{Reader: stdout, Writer: stdin}
	session, err := client.Connect(ctx, transport, &mcp.ClientSessionOptions{ProtocolVersion: protocolVersion})
	if err != nil {
		return "", err
	}
	defer session.Close()

	calling()
	stdout.heard.Store(false)
	result, err := session.CallTool(ctx, &mcp.CallToolParams{Name: "promote", Arguments: map[string]any{}})
	if err == nil {
		return toolError(result), nil
	}

	// The SDK reports a closed connection with the same type as the server's own errors.
	fromServer := stdout.heard.Load() && !errors.Is(err, mcp.ErrConnectionClosed)
	if refusal, ok := errors.AsType[*jsonrpc.Error](err); ok && fromServer {
		return refusal.Message, nil
	}

	return "", err
}

// toolError returns the text of a result that is one error message, and "" for any other.
func toolError(result *mcp.CallToolResult) string {
	if !result.IsError || len(result.Content) != 1 {
		return ""
	}
	if content, ok := result.Content[0].(*mcp.TextContent); ok {
		return content.Text
	}

	return ""
}

// listener notes whether the server has written anything.
type listener struct {
	io.ReadCloser
	heard atomic.Bool
}

func (l *listener) Read(p []byte) (int, error) {
	n, err := l.ReadCloser.Read(p)
	if n > 0 {
		l.heard.Store(true)
	}

	return n, err
}
