package command

import (
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/operator/operator/internal/test/testbed"
)

func TestOneHugeValueIsRefusedByItsLimit(t *testing.T) {
	t.Parallel()

	const limit = "one value is over the limit of 32 MiB"
	huge := strings.Repeat("x", maxValue+1<<20)

	for _, tt := range []struct{ name, format, start, says string }{
		{name: "XML text", format: "junit", start: "<testsuite><system-out>", says: limit},
		{name: "an XML attribute", format: "junit", start: `<testsuite name="`, says: limit},
		{name: "an answer", format: "promptfoo", start: `{"results":{"results":[{"response":{"output":"`, says: limit},
		{name: "promptfoo's config", format: "promptfoo", start: `{"config":{"a":"`, says: limit},
		{name: "a line of scores", format: "scores", start: `{"output":"`, says: "a line may be up to 16 MiB"},
	} {
		t.Run(tt.name, func(t *testing.T) {
			t.Parallel()

			testbed.Contains(t, asScores(tt.format, tt.start+huge), tt.says)
		})
	}
}

func TestTheLimitIsOnEachValueAndNotOnTheirSum(t *testing.T) {
	t.Parallel()

	large := strings.Repeat("x", maxValue*2/3)
	output := "<system-out>" + large + "</system-out>"

	junit := `<testsuite><testcase name="a">` + output + output + "</testcase></testsuite>"
	testbed.Equal(t, "JUnit's results", len(observe(t, "junit", junit)), 1)

	withConfig := `{"config":{"tests":["` + large + `","` + large + `"]},` + examples["promptfoo"][1:]
	testbed.Equal(t, "promptfoo's results", len(observe(t, "promptfoo", withConfig)), 1)
}

func TestReadingStopsWithItsContext(t *testing.T) {
	t.Parallel()

	ctx, cancel := context.WithCancel(t.Context())
	cancel()

	for format, text := range examples {
		path := testbed.Write(t, filepath.Join(t.TempDir(), "f"), text)

		if _, err := load(ctx, path, "f", format); !errors.Is(err, context.Canceled) {
			t.Errorf("reading %s gave %v, want it stopped", format, err)
		}
	}
}
