// Package testbed is what the tests of several packages share: the peers that
// `make test` installs, a clean environment, and seeded property tests.
package testbed

import (
	"bytes"
	"encoding/json"
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// Path returns a path in the project.
func Path(parts ...string) string {
	_, file, _, _ := runtime.Caller(0)
	return filepath.Join(append([]string{filepath.Dir(file), "..", "..", ".."}, parts...)...)
}

// Peer returns the path of an installed peer. A missing one fails the test.
func Peer(t testing.TB, path string) string {
	t.Helper()
	path = Path(".tools", path)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; make test installs it", err)
	}
	return path
}

// Scrub unsets what would make the operator think that it is in CI, or let it reach anybody.
func Scrub() {
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		for _, prefix := range []string{"GITHUB_", "GH_", "ACTIONS_", "RUNNER_", "INPUT_", "OPERATOR_", "DIGLINE_", "ANTHROPIC_", "OPENAI_"} {
			if strings.HasPrefix(name, prefix) || name == "CI" {
				_ = os.Unsetenv(name)
			}
		}
	}
}

// Write writes a file and its folder.
func Write(t testing.TB, path, text string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o777); err != nil {
		t.Fatal(err)
	}
	return path
}

// Read returns a file's text.
func Read(t testing.TB, path ...string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

// Output runs a program that must succeed, and returns its stdout.
func Output(t testing.TB, dir string, argv ...string) string {
	t.Helper()
	var stderr bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir, cmd.Stderr = dir, &stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s%s", argv, err, out, &stderr)
	}
	return string(out)
}

// Contains fails the test unless text has each of the parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is not in:\n%.6000s", part, text)
		}
	}
}

// Lacks fails the test if text has any of the parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if at := strings.Index(text, part); at >= 0 {
			t.Errorf("%q is in: …%.600s", part, text[max(at-300, 0):])
		}
	}
}

// Equal fails the test unless got is want.
func Equal[T comparable](t testing.TB, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// Must fails the test at once on an error.
func Must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// Property checks a property on the same inputs every time, unless -rapid.seed asks for others.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if flag.Lookup("rapid.seed").Value.String() == "0" {
		for name, value := range map[string]string{"rapid.seed": "1", "rapid.checks": "500", "rapid.nofailfile": "true"} {
			Must(t, flag.Set(name, value))
		}
	}
	rapid.Check(t, property)
}

// Conforms fails the test unless the document fits the named description in testdata/vendors.py.
func Conforms(t testing.TB, description string, document any) {
	t.Helper()
	data, err := json.Marshal(document)
	Must(t, err)
	cmd := exec.Command(Peer(t, "pypeers/bin/python"), Path("testdata", "vendors.py"), description)
	cmd.Stdin = bytes.NewReader(data)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}
