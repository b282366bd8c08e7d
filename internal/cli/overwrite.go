package cli

import (
	"fmt"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/watch"
)

// checkOutput refuses an option that would have a command write over a journal,
// the watch's config or baseline, or one of the command's own inputs.
func (a *App) checkOutput(option, typed string, w *watch.Watch, inputs ...string) error {
	if typed == "" {
		return nil
	}

	if what := a.irreplaceable(a.path(typed), w, inputs); what != "" {
		return fmt.Errorf("%s %s is %s, which would be lost; name another file", option, typed, what)
	}

	return nil
}

// irreplaceable says what the file at path is if it must not be written over, and is otherwise "".
func (a *App) irreplaceable(path string, w *watch.Watch, inputs []string) string {
	if artifact.IsJournal(path) || disk.Same(path, w.Journal("").Path) {
		return "a journal"
	}

	for _, input := range inputs {
		if input != "" && disk.Same(path, a.path(input)) {
			return "an input of this command"
		}
	}

	return w.ApprovedAs(path)
}

// checkJournal refuses a --journal that would have records appended to the config or a baseline.
func (a *App) checkJournal(typed string, w *watch.Watch) error {
	if typed == "" {
		return nil
	}

	if what := w.ApprovedAs(a.path(typed)); what != "" {
		return fmt.Errorf("--journal %s is %s, which would be changed; name another file", typed, what)
	}

	return nil
}
