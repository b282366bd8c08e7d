package issues

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/operator/operator/internal/github"
)

// ErrUnsure marks a write that may or may not have happened. Looking at the issues again tells which.
var ErrUnsure = errors.New("the outcome is not known")

// markUnsure adds [ErrUnsure] to the failure of a write, unless GitHub plainly refused it.
func markUnsure(err error) error {
	status := github.Status(err)
	refused := status >= http.StatusBadRequest && status < http.StatusInternalServerError
	if err == nil || refused {
		return err
	}

	return fmt.Errorf("%w (%w)", err, ErrUnsure)
}

// advise adds the fix to a refusal.
func advise(err error) error {
	switch github.Status(err) {
	case http.StatusUnauthorized:
		return fmt.Errorf("%w; the GitHub token is wrong or has expired", err)
	case http.StatusForbidden, http.StatusNotFound:
		return fmt.Errorf("%w; the token needs the permission issues: write", err)
	case http.StatusGone:
		return fmt.Errorf(`%w; issues are disabled in this repository, so enable them or set destination = "none"`, err)
	default:
		return err
	}
}
