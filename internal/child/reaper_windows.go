package child

import (
	"io"
	"os"

	"golang.org/x/sys/windows"
)

// Windows has no reaper. A job object ends the children, and the next cycle sweeps the folders.
func startReaper()         {}
func removeOnDeath(string) {}

// holdFolder marks a folder as in use, until the result is closed or this process ends.
func holdFolder(folder string) (io.Closer, error) {
	return openFolder(folder, windows.FILE_SHARE_READ|windows.FILE_SHARE_WRITE|windows.FILE_SHARE_DELETE)
}

// isAbandoned reports whether it is certain that no process holds a folder. Only then can it be opened unshared.
func isAbandoned(folder string) bool {
	hold, err := openFolder(folder, 0)

	return err == nil && hold.Close() == nil
}

func openFolder(folder string, share uint32) (io.Closer, error) {
	name, err := windows.UTF16PtrFromString(folder)
	if err != nil {
		return nil, err
	}

	handle, err := windows.CreateFile(name, windows.GENERIC_READ, share, nil,
		windows.OPEN_EXISTING, windows.FILE_FLAG_BACKUP_SEMANTICS, 0)
	if err != nil {
		return nil, err
	}

	return os.NewFile(uintptr(handle), folder), nil
}
