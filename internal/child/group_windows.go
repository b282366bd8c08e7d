package child

import (
	"os/exec"
	"strconv"
)

// isolate has the child and its descendants killed when the context ends.
func isolate(cmd *exec.Cmd) {
	cmd.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid)).Run()
	}
}

// Kill ends a started child. Windows keeps no group by which to find what it started.
func Kill(cmd *exec.Cmd) {
	_ = cmd.Process.Kill() // fails only when it has ended
}
