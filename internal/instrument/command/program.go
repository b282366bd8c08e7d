package command

import (
	"errors"
	"io/fs"
	"os/exec"
	"regexp"

	"github.com/operator/operator/internal/cycle"
)

// programName matches a word such as pytest, python3.12 or ./evals/run.sh. Any
// other may be a secret, or a whole command line that holds one.
var programName = regexp.MustCompile(`^[a-z./_-]{1,32}(\d(\.\d+)?)?$`)

// notInstalled is the refusal of a command whose first word is no program.
func notInstalled(program string) cycle.Cause {
	if !programName.MatchString(program) {
		program = "that command starts with"
	}

	return cycle.NewCause(cycle.CauseEnvironment,
		"The program %s is not installed here, or cannot be run. "+
			"It is started without a shell, from the config's folder, so each argument is an item of the list. "+
			"In the Docker action only git, uv and Python are there; the host action has the job's own tools.",
		program)
}

// withoutProgram returns why a command could not be started, less the word that the error quotes.
func withoutProgram(err error) error {
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		err = lookup.Err
	}
	if start, ok := errors.AsType[*fs.PathError](err); ok {
		err = start.Err
	}

	return err
}
