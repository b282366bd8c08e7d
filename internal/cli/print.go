package cli

import (
	"io"
	"os"
	"path/filepath"

	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/jsonio"
)

// print writes text to stdout, made safe for a terminal and a CI log.
func (a *App) print(text string) error {
	_, err := io.WriteString(a.Stdout, display.Log(text))

	return failed(err)
}

// printJSON writes a value's machine form to stdout.
func (a *App) printJSON(value any) error {
	data, err := jsonio.Document(value)
	if err == nil {
		_, err = io.WriteString(a.Stdout, display.LogJSON(data))
	}

	return failed(err)
}

// printReport writes a result as JSON if that was asked for, or else as render words it.
func printReport[T any](a *App, asJSON bool, result T, render func(T) string) error {
	if asJSON {
		return a.printJSON(result)
	}

	return a.print(render(result))
}

// writeFile writes a file that the user named, and its folder if need be.
func (a *App) writeFile(typed string, data []byte) error {
	path := a.path(typed)
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return failed(err)
	}

	// In place, since the path may be /dev/stdout or a runner's own file.
	return failed(os.WriteFile(path, data, 0o666))
}
