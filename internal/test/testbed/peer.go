package testbed

import (
	"bytes"
	"os"
	"os/exec"
	"testing"

	"github.com/operator/operator/internal/jsonio"
)

// Peer returns the path of an installed peer. A missing one fails the test.
func Peer(t testing.TB, path string) string {
	t.Helper()

	path = Path(".tools", path)
	if _, err := os.Stat(path); err != nil {
		t.Fatalf("%v; make test installs it", err)
	}

	return path
}

// Output runs a program that must succeed, and returns its stdout.
func Output(t testing.TB, dir string, argv ...string) string {
	t.Helper()

	var stderr bytes.Buffer
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Dir = dir
	cmd.Stderr = &stderr

	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%q: %v\n%s%s", argv, err, out, &stderr)
	}

	return string(out)
}

// Conforms fails the test unless the document fits the named description in testdata/vendors.py.
func Conforms(t testing.TB, description string, document any) {
	t.Helper()

	data, err := jsonio.Marshal(document)
	Must(t, err)

	cmd := exec.Command(Peer(t, "pypeers/bin/python"), Path("testdata", "vendors.py"), description)
	cmd.Stdin = bytes.NewReader(data)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Errorf("%v: %s", err, out)
	}
}
