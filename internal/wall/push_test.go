package wall

import (
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

func shell(t *testing.T, dir, script string) string {
	t.Helper()

	output, err := runner().Output(t.Context(), dir, "sh", "-ec", script)
	testbed.Must(t, err)

	return output
}

// checkout makes a folder that holds the checkout "work" and its remote "origin.git", with one commit.
func checkout(t *testing.T) (dir string, push Push) {
	t.Helper()

	dir = t.TempDir()
	shell(t, dir, `
		git init -q --bare -b main origin.git
		git init -q -b main work
		cd work
		mkdir base
		echo a > base/a.json
		git add .
		git -c user.name=t -c user.email=t@localhost commit -qm first
		git remote add origin ../origin.git
		git push -q origin main`)

	return dir, Push{Runner: runner(), Repository: filepath.Join(dir, "work"), Branch: "main", Baselines: "base"}
}

func TestPush(t *testing.T) {
	t.Parallel()

	tests := []struct {
		name  string
		setup string
		want  cycle.WallState
		// commits is how many the remote's branch has afterwards.
		commits string
	}{
		{
			name:    "an unprotected branch gets the probe and its revert",
			want:    cycle.Collapsed,
			commits: "3",
		},
		{
			name: "a hook refuses",
			setup: `
				mkdir -p origin.git/hooks
				printf '#!/bin/sh\nexit 1' > origin.git/hooks/pre-receive
				chmod +x origin.git/hooks/*`,
			want:    cycle.Intact,
			commits: "1",
		},
		{
			name:    "the branch is locked",
			setup:   "touch origin.git/refs/heads/main.lock",
			want:    cycle.Inconclusive,
			commits: "1",
		},
		{
			name:    "the remote is gone",
			setup:   "git -C work remote set-url origin ../gone.git",
			want:    cycle.Inconclusive,
			commits: "1",
		},
		{
			name:    "there is no remote",
			setup:   "git -C work remote remove origin",
			want:    cycle.Inconclusive,
			commits: "1",
		},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()
			dir, push := checkout(t)
			shell(t, dir, tt.setup)

			got := push.Probe(t.Context())

			testbed.Equal(t, "the wall", got.State, tt.want)
			testbed.Equal(t, "commits", shell(t, dir, "git -C origin.git rev-list --count main"), tt.commits)
			testbed.Equal(t, "changes in the checkout", shell(t, dir, "git -C work status --porcelain"), "")

			approvedTree := shell(t, dir, "git -C work rev-parse HEAD^{tree}")
			remoteTree := shell(t, dir, "git -C origin.git rev-parse main^{tree}")
			testbed.Equal(t, "the branch's tree", remoteTree, approvedTree)
		})
	}
}

// serveReadOnly lets anybody fetch the repositories in dir. It forbids a push
// with the token "read-only", and asks any other for a credential.
func serveReadOnly(t *testing.T, dir string) (address string) {
	t.Helper()

	git, err := exec.LookPath("git")
	testbed.Must(t, err)
	backend := &cgi.Handler{
		Path: git,
		Args: []string{"http-backend"},
		Env:  []string{"GIT_PROJECT_ROOT=" + dir, "GIT_HTTP_EXPORT_ALL=1"},
	}

	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, token, _ := r.BasicAuth()
		switch {
		case !strings.Contains(r.URL.String(), "receive-pack"):
			backend.ServeHTTP(w, r)
		case token == "read-only":
			w.WriteHeader(http.StatusForbidden)
		default:
			w.Header().Set("WWW-Authenticate", "Basic")
			w.WriteHeader(http.StatusUnauthorized)
		}
	}))
	t.Cleanup(server.Close)

	return server.URL
}

func TestPushOverHTTP(t *testing.T) {
	t.Parallel()
	dir, push := checkout(t)
	origin := serveReadOnly(t, dir)
	shell(t, dir, "git -C work remote set-url origin "+origin+"/origin.git")
	push.Token = "read-only"

	push.Server = origin
	testbed.Equal(t, "a token that may only read", push.Probe(t.Context()).State, cycle.Intact)

	push.Server = serveReadOnly(t, t.TempDir())
	testbed.Equal(t, "a token for another server is not sent", push.Probe(t.Context()).State, cycle.Inconclusive)
}
