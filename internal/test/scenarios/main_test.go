package scenarios_test

import (
	"net/http"
	"os"
	"runtime/debug"
	"syscall"
	"testing"

	. "github.com/operator/operator/internal/test/testbed"
)

func TestMain(m *testing.M) {
	http.DefaultTransport = impatient{http.DefaultTransport}
	debug.SetGCPercent(400) // little outlives a cycle, so the default collects all the time

	m.Run()
}

// ramDisk is Linux's file system in memory.
const ramDisk = "/dev/shm"

// tempDir is like t.TempDir, but in memory if there is room. The scenarios play some
// two thousand cycles that each sync several files, and on a disk that is most of their time.
func tempDir(t *testing.T) string {
	if freeBytes(ramDisk) < 1<<30 {
		return t.TempDir()
	}

	dir, err := os.MkdirTemp(ramDisk, "operator-scenario-")
	Must(t, err)
	t.Cleanup(func() { Must(t, os.RemoveAll(dir)) })

	return dir
}

// freeBytes returns the room in a folder's file system, or 0 if there is no such folder.
func freeBytes(dir string) uint64 {
	var stat syscall.Statfs_t
	if err := syscall.Statfs(dir, &stat); err != nil {
		return 0
	}

	return stat.Bavail * uint64(stat.Bsize)
}
