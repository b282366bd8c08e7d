// Package testbed is what the tests of several packages share: the peers that
// `make test` installs, a clean environment, assertions, and seeded property tests.
package testbed

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

// Path returns a path in the project.
func Path(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	root := filepath.Join(filepath.Dir(file), "..", "..", "..")

	return filepath.Join(root, filepath.Join(parts...))
}

// Scrub unsets what would make the operator think that it is in CI, or let it reach anybody.
func Scrub() {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		if steersTheOperator(name) {
			_ = os.Unsetenv(name)
		}
	}
}

var steeringPrefixes = []string{
	"GITHUB_", "GH_", "ACTIONS_", "RUNNER_", "INPUT_", "OPERATOR_", "DIGLINE_", "ANTHROPIC_", "OPENAI_",
}

func steersTheOperator(variable string) bool {
	startsWith := func(prefix string) bool { return strings.HasPrefix(variable, prefix) }

	return variable == "CI" || slices.ContainsFunc(steeringPrefixes, startsWith)
}

// Write writes a file and its folder, and returns its path. The file is executable, so it may be a script.
func Write(t testing.TB, path, text string) string {
	t.Helper()

	Must(t, os.MkdirAll(filepath.Dir(path), 0o777))
	Must(t, os.WriteFile(path, []byte(text), 0o777))

	return path
}

// Read returns a file's text.
func Read(t testing.TB, path ...string) string {
	t.Helper()

	data, err := os.ReadFile(filepath.Join(path...))
	Must(t, err)

	return string(data)
}
