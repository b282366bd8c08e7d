package cli

import (
	"context"
	"errors"
)

// The exit codes other than 0.
const (
	exitFinding = 1
	exitRefused = 2
	exitFailed  = 3
)

// exitError is an error that names its exit code. Any other is a refusal.
type exitError struct {
	code int
	error
}

func (e exitError) Unwrap() error { return e.error }

// finding marks an error as something found that the user asked to fail on.
func finding(err error) error { return exitError{exitFinding, err} }

// failed marks an error, which may be nil, as a failure to record or deliver.
func failed(err error) error {
	if err == nil {
		return nil
	}

	return exitError{exitFailed, err}
}

func exitCode(ctx context.Context, err error) int {
	if err == nil {
		return 0
	}

	if exit, ok := errors.AsType[exitError](err); ok {
		return exit.code
	}
	if ctx.Err() != nil {
		return exitFailed
	}

	return exitRefused
}
