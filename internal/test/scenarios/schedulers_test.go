package scenarios_test

import (
	"testing"
	"time"

	"github.com/operator/operator/internal/test/githubtest"
	. "github.com/operator/operator/internal/test/testbed"
)

func TestDeliveryFromAnyScheduler(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	m := r.machine()
	m.env = env{
		"GITHUB_TOKEN":      githubtest.UserToken,
		"GITHUB_REPOSITORY": githubtest.Repository,
		"OPERATOR_ESCALATE": "true",
	}

	for range 3 {
		j := m.cycle("a").exits(0)
		Contains(t, j.log, "Issue: https://github.example/acme/shop/issues/1", "run 3 of at most 3")
	}

	Equal(t, "author", r.only("regression").Author, githubtest.UserLogin)
	Equal(t, "notifications", r.notifications("regression"), 1)
}

func TestACacheThatIsNoLongerSavedEndsAHold(t *testing.T) {
	t.Parallel()
	m := newRepo(t).machine()
	driftAt := func(now time.Time) job {
		return m.cycle("flaky", "--journal", "cached.jsonl", "--now", now.Format(time.RFC3339))
	}

	Contains(t, driftAt(monday).log, "cycle 1 of at most 2")
	cached := m.read("cached.jsonl")

	m.env["CI"] = "true"
	Contains(t, driftAt(monday.Add(day)).log, "cycle 2 of at most 2")

	m.write("cached.jsonl", cached)
	Contains(t, driftAt(monday.Add(2*day)).log, "This would wake somebody", "streak is unknown")
}
