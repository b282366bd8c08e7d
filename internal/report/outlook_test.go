package report

import (
	"testing"

	"github.com/operator/operator/internal/test/testbed"
	"github.com/operator/operator/internal/tuning"
)

func TestFalseWakesAreARangeThatIsRoundedOutward(t *testing.T) {
	t.Parallel()

	tests := []struct {
		want   string
		played tuning.Prediction
	}{
		{want: "cannot tell", played: tuning.Prediction{High: 24}},
		{want: "under 7", played: tuning.Prediction{High: 6.02}},
		{want: "under 0.08", played: tuning.Prediction{Wakes: 1, Low: 0.002, High: 0.071}},
		{want: "0.2 to 0.7", played: tuning.Prediction{Wakes: 21, Low: 0.27, High: 0.64}},
		{want: "64 to 68", played: tuning.Prediction{Wakes: 3300, Low: 64.7, High: 67.3}},
	}

	for _, tt := range tests {
		testbed.Equal(t, "false wakes", falseWakesIn100(tt.played), tt.want)
	}
}

func TestAWaitHasNoMoreDigitsThanItsTrialsSupport(t *testing.T) {
	t.Parallel()

	tests := []struct {
		want   string
		notice tuning.Notice
	}{
		{want: "1.2", notice: tuning.Notice{Trials: 300, Cycles: 1.234, Doubt: 0.03}},
		{want: "about 3", notice: tuning.Notice{Trials: 8, Cycles: 3.25, Doubt: 0.9}},
		{want: "6 or more", notice: tuning.Notice{Trials: 40, Missed: 3, Cycles: 6.1, Doubt: 0.8}},
		{want: "over 20", notice: tuning.Notice{Trials: 2, Missed: 2, Cycles: 21}},
	}

	for _, tt := range tests {
		testbed.Equal(t, "the wait", wait(tt.notice), tt.want)
	}
}
