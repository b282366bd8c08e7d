// Package released_test holds this version to the files that a released one wrote, which are in testdata/released.
// It knows the operator only as a user does: as a program, with its files and its messages.
package released_test

import (
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	_ "github.com/operator/operator/internal/cli" // so that go test's cache sees a change to the binary
	"github.com/operator/operator/internal/test/testbed"
)

// binary is the operator, built from this checkout.
var binary string

func TestMain(m *testing.M) {
	dir, err := os.MkdirTemp("", "operator-released-")
	if err != nil {
		log.Fatal(err)
	}
	binary = filepath.Join(dir, "operator")

	build := exec.Command("go", "build", "-trimpath", "-o", binary, testbed.Path())
	build.Env = append(os.Environ(), "CGO_ENABLED=0")
	if out, err := build.CombinedOutput(); err != nil {
		log.Fatalf("building the operator: %v\n%s", err, out)
	}

	m.Run()
	os.RemoveAll(dir)
}

// released returns the path of a stored file or folder.
func released(parts ...string) string {
	return testbed.Path("testdata", "released", filepath.Join(parts...))
}
