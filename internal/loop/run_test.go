package loop_test

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/operator/operator/internal/artifact"
	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/test/testbed"
)

func TestOnlyTheSuspectsAreRunAgain(t *testing.T) {
	t.Parallel()

	r := newRig(t, usualConfig, "a b", "a")
	outcome, err := r.Run(t.Context())
	testbed.Must(t, err)

	testbed.Same(t, "the cases asked for", r.suite.asked, [][]string{nil, {"a", "b"}, {"a"}})
	testbed.Equal(t, "the verdict", outcome.Entry.Verdict, cycle.Drift)
	testbed.Same(t, "the facts", outcome.Entry.Facts, []cycle.Pair{{"a", "rubric"}})
	testbed.Equal(t, "the calls", outcome.Entry.Cost.Calls, 7)
}

func TestTheOrderOfWrites(t *testing.T) {
	t.Parallel()

	r := newRig(t, usualConfig, "a")
	r.suite.during = func() {
		testbed.Contains(t, testbed.Read(t, r.Output.Dir, artifact.CycleFile), "The cycle did not finish.")
	}
	_, err := r.Run(t.Context())
	testbed.Must(t, err)

	testbed.Same(t, "what reached the outside", r.events, []string{"webhook", "upload", "heartbeat"})
	testbed.Contains(t, string(r.uploaded[artifact.JournalFile]), `"kind":"decision"`, `"kind":"receipt"`)
}

func TestARefusalSpendsNothingAndIsDelivered(t *testing.T) {
	t.Parallel()

	for _, tt := range []struct {
		cause    cycle.CauseCode
		from, to string
	}{
		{cause: cycle.CauseConfig, from: "max_reruns", to: "max_rerun"},
		{cause: cycle.CauseBudget, from: "= 8", to: "= 7"},
	} {
		t.Run(string(tt.cause), func(t *testing.T) {
			t.Parallel()

			r := newRig(t, strings.Replace(usualConfig, tt.from, tt.to, 1), "")
			outcome, err := r.Run(t.Context())
			testbed.Must(t, err)

			testbed.Equal(t, "the verdict", outcome.Entry.Verdict, cycle.Refused)
			testbed.Equal(t, "the cause", outcome.Entry.Causes[0].Code, tt.cause)
			testbed.Equal(t, "runs", len(r.suite.asked), 0)
			testbed.Same(t, "what reached the outside", r.events, []string{"webhook", "upload"})
		})
	}
}

func TestARunThatCostsMoreThanItsPlanStopsTheReruns(t *testing.T) {
	t.Parallel()

	r := newRig(t, usualConfig, "a")
	r.suite.callsPerCase = 2
	outcome, err := r.Run(t.Context())
	testbed.Must(t, err)

	testbed.Equal(t, "runs", len(r.suite.asked), 1)
	testbed.Equal(t, "the verdict", outcome.Entry.Verdict, cycle.SystemError)
	testbed.Equal(t, "the cause", outcome.Entry.Causes[0].Code, cycle.CauseBudget)
}

func TestAnInterruptedCycleIsRecordedAndDelivered(t *testing.T) {
	t.Parallel()

	ctx, interrupt := context.WithCancel(t.Context())
	r := newRig(t, usualConfig, "a")
	r.suite.during = interrupt
	outcome, err := r.Run(ctx)

	testbed.Contains(t, fmt.Sprint(err), "interrupted")
	testbed.Equal(t, "the cause", outcome.Entry.Causes[0].Code, cycle.CauseInterrupted)
	testbed.Same(t, "what reached the outside", r.events, []string{"webhook", "upload"})
}

func TestAnUploadThatFailsIsAnnouncedAndSendsNoHeartbeat(t *testing.T) {
	t.Parallel()

	r := newRig(t, usualConfig, "")
	r.uploadErr = errors.New("the quota is full")
	_, err := r.Run(t.Context())

	testbed.Equal(t, "the error is the upload's", errors.Is(err, r.uploadErr), true)
	testbed.Same(t, "what reached the outside", r.events, []string{"upload", "webhook"})
}

func TestAJournalThatFailsIsAnnouncedAndNotUploaded(t *testing.T) {
	t.Parallel()

	r := newRig(t, usualConfig, "")
	testbed.Write(t, filepath.Join(r.Watch.Dir, ".operator"), "a file where the folder should be")
	_, err := r.Run(t.Context())

	testbed.Contains(t, fmt.Sprint(err), "recording the decision")
	testbed.Same(t, "what reached the outside", r.events, []string{"webhook"})
	testbed.Contains(t, testbed.Read(t, r.Output.Dir, artifact.AlertFile), "Clean")
}

func TestAnAnswerIsUploadedEvenWhenItIsRefused(t *testing.T) {
	t.Parallel()

	r := newRig(t, usualConfig, "a")
	outcome, err := r.Run(t.Context())
	testbed.Must(t, err)

	refused, err := r.Answer(t.Context(), outcome.Entry.Key+" perhaps", "maintainer")
	testbed.Must(t, err)
	testbed.Contains(t, fmt.Sprint(refused.Refusal), "make it yes, no or unsure")
	testbed.Equal(t, "the refusal's artifact", refused.ArtifactID, "1")

	taken, err := r.Answer(t.Context(), outcome.Entry.Key+" no", "maintainer")
	testbed.Must(t, errors.Join(err, taken.Refusal))
	testbed.Contains(t, string(r.uploaded[artifact.JournalFile]), `"wanted":"no"`)
}
