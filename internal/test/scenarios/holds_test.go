package scenarios_test

import (
	"strings"
	"testing"
	"time"

	. "github.com/operator/operator/internal/test/testbed"
)

func TestAHoldThatRunsOutOnAnAnnouncedCheckNotifiesOnce(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	hook := r.addWebhook()
	r.configure(baseConfig)
	r.cycles("flaky")

	r.configure(baseConfig + holdFlakyFor(3))
	r.cycles("flaky", "flaky").gives("escalate=false")
	r.cycles("flaky", "flaky").gives("escalate=true")

	Contains(t, hook.heard("opened", "grown")[1].Text, "is used up")
	Equal(t, "notifications", r.notifications("regression"), 2)
}

func TestTheEndOfQuietHoursIsNoNewsButAnExpiryIs(t *testing.T) {
	t.Parallel()
	r := newRepo(t)
	m, hook := r.hooked()

	today := r.Clock().UTC().Truncate(day)
	lastDay := today.Add(2 * day).Format(time.DateOnly)
	r.configure(baseConfig + "[policy]\nquiet_hours = { from = '00:00', to = '05:00', tz = 'UTC' }\n" +
		strings.Replace(holdFlaky, "max_cycles = 2", "during = 'quiet_hours'\nexpires = '"+lastDay+"'", 1))
	nightAndNoon := func(days time.Duration) {
		for _, hour := range []time.Duration{time.Hour, 12 * time.Hour} {
			r.skew = today.Add(days*day + hour).Sub(r.Clock())
			m.cycle("flaky").exits(0)
		}
	}

	nightAndNoon(1)
	nightAndNoon(2)
	hook.heard("opened")

	nightAndNoon(3)
	Contains(t, hook.heard("opened", "grown")[1].Text, "expired")
}
