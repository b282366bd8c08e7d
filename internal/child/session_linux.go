package child

import "syscall"

// ownSession also has the kernel kill the child with the operator, which covers
// the moment between the child's start and the reaper's hearing of it.
func ownSession() *syscall.SysProcAttr {
	return &syscall.SysProcAttr{Setsid: true, Pdeathsig: syscall.SIGKILL}
}
