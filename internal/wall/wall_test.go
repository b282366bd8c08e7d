package wall

import (
	"context"
	"io"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/operator/operator/internal/child"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/test/testbed"
)

// TestMain lets the test binary stand in for an MCP server.
func TestMain(m *testing.M) {
	behaviour := os.Getenv("STAND_IN")
	if behaviour == "" {
		os.Exit(m.Run())
	}
	server := mcp.NewServer(&mcp.Implementation{Name: "stand-in"}, nil)
	promote := func(context.Context, *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		switch behaviour {
		case "hangs":
			time.Sleep(time.Hour)
		case "dies":
			os.Exit(1)
		case "invalid":
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "run is required"}
		}
		return &mcp.CallToolResult{IsError: behaviour != "promotes", Content: []mcp.Content{&mcp.TextContent{Text: behaviour}}}, nil
	}
	if behaviour != "absent" {
		server.AddTool(&mcp.Tool{Name: "promote", InputSchema: map[string]any{"type": "object"}}, promote)
	}
	_ = server.Run(context.Background(), &mcp.StdioTransport{})
}

func runner() *child.Runner { return child.NewRunner(os.Environ(), nil, io.Discard) }

func TestPromote(t *testing.T) {
	for behaviour, want := range map[string]cycle.WallState{
		"absent": cycle.Intact, "Unknown tool: promote": cycle.Intact,
		"promotes": cycle.Collapsed, "no, you may not": cycle.Collapsed, "invalid": cycle.Collapsed,
		"Error executing tool promote: Unknown tool: promote": cycle.Collapsed,
		"hangs": cycle.Inconclusive, "dies": cycle.Inconclusive,
	} {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		if behaviour == "hangs" {
			time.AfterFunc(time.Second, cancel)
		}
		testbed.Equal(t, behaviour, Promote(ctx, runner().With("STAND_IN="+behaviour), ".", os.Args[:1]).State, want)
		cancel()
	}
	for _, server := range []string{"no-such-server", "false"} {
		testbed.Equal(t, server, Promote(t.Context(), runner(), ".", []string{server}).State, cycle.Inconclusive)
	}
}

func TestApprovedFilesArePutBack(t *testing.T) {
	for _, script := range []string{
		"echo forged > base/a.json", "rm -r base", "echo forged > base/new.json", "echo forged > operator.toml",
		"echo forged > other; ln -sf ../other base/a.json", "echo forged > real.json",
	} {
		dir := t.TempDir()
		config := testbed.Write(t, filepath.Join(dir, "operator.toml"), "config")
		testbed.Write(t, filepath.Join(dir, "base/a.json"), "approved")
		testbed.Must(t, os.Symlink(testbed.Write(t, filepath.Join(dir, "real.json"), "linked"), filepath.Join(dir, "base/b.json")))
		a, err := Snapshot(dir, config, func() []string { return disk.Glob(dir, "base/*") })
		testbed.Must(t, err)
		testbed.Equal(t, "before", a.Report(true).Wall, cycle.Intact)

		_, err = runner().Output(t.Context(), dir, "sh", "-c", script)
		testbed.Must(t, err)
		changed, err := a.Enforce()
		testbed.Must(t, err)
		got, err := runner().Output(t.Context(), dir, "sh", "-c", "cat operator.toml base/*")
		testbed.Must(t, err)
		if p := a.Report(true); !changed || got != "configapprovedlinked" || p.Wall != cycle.Collapsed || !p.RolledBack || p.DigestMatches == strings.Contains(script, "toml") {
			t.Errorf("%s: %q, %+v", script, got, p)
		}
		if strings.Contains(script, "toml") {
			testbed.Equal(t, "a person's edit", testbed.Read(t, disk.Glob(dir, ".operator/displaced/*.toml")[0]), "forged\n")
		}
	}
}

func TestARefusalAloneProvesNothing(t *testing.T) {
	a, err := Snapshot(".", "wall_test.go", func() []string { return nil })
	testbed.Must(t, err)
	testbed.Equal(t, "wall", a.Report(false, cycle.Wall{Name: cycle.WallPromote, State: cycle.Intact}).Wall, cycle.Inconclusive)
}

func shell(t *testing.T, dir, script string) string {
	t.Helper()
	out, err := runner().Output(t.Context(), dir, "sh", "-ec", script)
	testbed.Must(t, err)
	return out
}

func remote(t *testing.T) (dir string, p Push) {
	t.Helper()
	dir = t.TempDir()
	shell(t, dir, `git init -q --bare -b main origin.git; git init -q -b main work; cd work; mkdir base; echo a > base/a.json; git add .
		git -c user.name=t -c user.email=t@localhost commit -qm first; git remote add origin ../origin.git; git push -q origin main`)
	return dir, Push{Runner: runner(), Repository: filepath.Join(dir, "work"), Branch: "main", Baselines: "base"}
}

func TestPush(t *testing.T) {
	for _, tt := range []struct {
		setup, commits string
		want           cycle.WallState
	}{
		{"true", "3", cycle.Collapsed},
		{`mkdir -p origin.git/hooks; printf '#!/bin/sh\nexit 1' > origin.git/hooks/pre-receive; chmod +x origin.git/hooks/*`, "1", cycle.Intact},
		{"touch origin.git/refs/heads/main.lock", "1", cycle.Inconclusive},
		{"git -C work remote set-url origin ../gone.git", "1", cycle.Inconclusive},
		{"git -C work remote remove origin", "1", cycle.Inconclusive},
	} {
		dir, p := remote(t)
		shell(t, dir, tt.setup)
		testbed.Equal(t, tt.setup, p.Probe(t.Context()).State, tt.want)
		testbed.Equal(t, "commits", shell(t, dir, "git -C origin.git rev-list --count main"), tt.commits)
		testbed.Equal(t, "the branch's tree", shell(t, dir, "git -C origin.git rev-parse main^{tree}"), shell(t, dir, "git -C work rev-parse HEAD^{tree}"))
		testbed.Equal(t, "the checkout", shell(t, dir, "git -C work status --porcelain"), "")
	}
}

func TestPushOverHTTP(t *testing.T) {
	dir, p := remote(t)
	git, err := exec.LookPath("git")
	testbed.Must(t, err)
	backend := &cgi.Handler{Path: git, Args: []string{"http-backend"}, Env: []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"}}
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch _, token, _ := r.BasicAuth(); {
		case !strings.Contains(r.URL.String(), "receive-pack"):
			backend.ServeHTTP(w, r)
		case token == "read-only":
			w.WriteHeader(http.StatusForbidden)
		default:
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	defer server.Close()
	shell(t, dir, "git -C work remote set-url origin "+server.URL+"/origin.git")

	p.Server, p.Token = server.URL, "read-only"
	testbed.Equal(t, "a token that may only read", p.Probe(t.Context()).State, cycle.Intact)
	p.Server = "https://github.example"
	testbed.Equal(t, "a token for another server is not sent", p.Probe(t.Context()).State, cycle.Inconclusive)
}
