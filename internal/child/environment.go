package child

import (
	"runtime"
	"slices"
	"strings"
)

// Environment is a process's variables, as NAME=value pairs. A later pair replaces an earlier one.
type Environment []string

// Get returns a variable's value, or "" if it is not set.
func (e Environment) Get(name string) string {
	for _, variable := range slices.Backward(e) {
		key, value, _ := strings.Cut(variable, "=")
		if key == name || runtime.GOOS == "windows" && strings.EqualFold(key, name) {
			return value
		}
	}

	return ""
}
