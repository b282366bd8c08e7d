//go:build unix

package child

import (
	_ "embed"
	"io"
	"os"
	"os/exec"
	"strings"
	"sync"
	"syscall"
)

//go:embed reaper.sh
var reaperScript string

// reaper returns the pipe to the one shell that outlives this process. The
// kernel closes the pipe however the process ends, kill -9 included, and the
// shell then kills the children and removes the scratch folders.
var reaper = sync.OnceValue(func() io.Writer {
	cmd := exec.Command("/bin/sh", "-c", reaperScript)
	cmd.Dir = "/"
	cmd.Env = []string{}
	// A session of its own keeps it clear of a signal to the operator's whole group.
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}

	pipe, err := cmd.StdinPipe()
	if err != nil || cmd.Start() != nil {
		return io.Discard // an image with no shell is a container, whose processes end with it
	}

	return pipe
})

// startReaper has the reaper ready before there is anything to tell it.
func startReaper() { reaper() }

func tellReaper(line string) {
	// Half of a path with a line break in it would name another folder.
	if !strings.Contains(line, "\n") {
		_, _ = io.WriteString(reaper(), line+"\n")
	}
}

// removeOnDeath has a folder removed if it is still there when this process ends.
func removeOnDeath(folder string) { tellReaper(folder) }

// holdFolder marks a folder as in use, until the result is closed or this process ends.
func holdFolder(folder string) (io.Closer, error) {
	handle, err := os.OpenFile(folder, os.O_RDONLY|syscall.O_DIRECTORY|syscall.O_NOFOLLOW, 0)
	if err != nil {
		return nil, err
	}

	if err := syscall.Flock(int(handle.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		handle.Close()

		return nil, err
	}

	return handle, nil
}

// isAbandoned reports whether it is certain that no process holds a folder.
func isAbandoned(folder string) bool {
	hold, err := holdFolder(folder)

	return err == nil && hold.Close() == nil
}
