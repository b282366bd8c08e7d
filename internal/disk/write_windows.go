package disk

import "os"

// Write replaces a file. Windows has no way to do that in one step.
func Write(path string, data []byte) error { return os.WriteFile(path, data, 0o666) }
