package display_test

import (
	"testing"

	"github.com/operator/operator/internal/display"
	"github.com/operator/operator/internal/test/testbed"
)

func TestQuoteSurvivesAShell(t *testing.T) {
	t.Parallel()

	const word = `it's $(rm x); "a" *`
	printed := testbed.Output(t, t.TempDir(), "sh", "-c", display.Quote("printf", "%s", word))

	testbed.Equal(t, "the word", printed, word)
}
