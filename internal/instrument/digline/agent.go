package digline

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/operator/operator/internal/disk"
)

// AgentCommand returns the command, run from Dir, by which a person's coding
// agent starts this environment's MCP server. It names no path of our cache.
func (s *Suite) AgentCommand(ctx context.Context) ([]string, error) {
	versions, err := s.Runner.Quiet().Output(ctx, s.Dir, s.Python, "-P", "-c",
		`from importlib.metadata import version as v; print(v("digline"), v("digline-mcp"))`)
	var digline, server string
	if _, scanErr := fmt.Sscan(versions, &digline, &server); err != nil || scanErr != nil {
		return nil, fmt.Errorf("digline-mcp is not installed in %s", s.origin)
	}

	var argv []string
	switch env := s.env; {
	case env == nil && filepath.IsLocal(disk.Shown(s.Repository, s.Python)):
		argv = []string{"./" + disk.Shown(s.Dir, s.Python), "-m", "digline_mcp"}
	case env == nil:
		argv = []string{s.Python, "-m", "digline_mcp"}
	default:
		argv = []string{"uv", "run", "--no-project", "--python", env.wantedPython()}
		if env.locked {
			argv = []string{"uv", "run", "--frozen", "--project", disk.Shown(s.Dir, env.project)}
		} else if env.project != "" {
			argv = append(argv, "--with-requirements", disk.Shown(s.Dir, filepath.Join(env.project, "requirements.txt")))
		}
		argv = append(argv, "--with", "digline=="+digline, "--with", "digline-mcp=="+server, "digline-mcp")
	}
	argv = append(argv, "--root", s.Root)

	// --names is required from 0.7 and unknown before it.
	var major, minor int
	if _, err := fmt.Sscanf(server, "%d.%d", &major, &minor); err != nil || major > 0 || minor >= 7 {
		argv = append(argv, "--names", "clear")
	}
	return argv, nil
}
