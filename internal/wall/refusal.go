package wall

import (
	"context"
	"os"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/display"
)

// AdmitConfig refuses a config whose bytes appeared during a cycle, unless they have been committed.
func (a *Approved) AdmitConfig(ctx context.Context) error {
	return a.admit(ctx, cycle.CauseConfig, versionOf(a.Config, a.ConfigText))
}

// AdmitBaseline does the same for the watch's own baseline, if it has one, and for its calibration.
func (a *Approved) AdmitBaseline(ctx context.Context) error {
	if baseline := a.copyOf(a.baseline); baseline.hasBytes() {
		if err := a.admit(ctx, cycle.CauseBaseline, baseline); err != nil {
			return err
		}
	}
	if a.Baselines.Calibration == "" {
		return nil
	}

	// A cycle can run without a calibration, so its removal needs a person's word too.
	return a.admit(ctx, cycle.CauseBaseline, a.copyOf(a.Baselines.Calibration))
}

// copyOf returns the cycle's copy of a baseline or a calibration.
func (a *Approved) copyOf(path string) version {
	data, found := a.Baselines.Copies[path]
	if !found {
		return version{path: path, digest: absent}
	}

	return versionOf(path, data)
}

func (a *Approved) admit(ctx context.Context, code cycle.CauseCode, copied version) error {
	for _, p := range a.pledges {
		during := p.appeared[p.name(copied.path)]
		if during == 0 {
			continue
		}

		if a.git.holds(ctx, copied) || a.git.lacks(ctx, copied) {
			_ = os.Remove(p.markPath(copied.path)) // if it stays, git is asked again
			continue
		}

		return cycle.NewCause(code, "The file %s changed while a cycle ran, "+
			"so the suite may have written it and not a person. %s",
			disk.Shown(a.Repository, copied.path), a.remedy(ctx, p, copied, during))
	}

	return nil
}

// remedy says how a person ends a refusal.
func (a *Approved) remedy(ctx context.Context, p *pledge, refused version, during origin) string {
	switch {
	case a.git.canHold(ctx, refused.path):
		return "Review the change, and then commit it or restore the file."
	case during == runningCycle:
		return "That cycle is still running. When it has ended, operator check says how to vouch for the change."
	default:
		return "Review the change, and then restore the file or vouch for it with:\n" +
			display.Quote("rm", p.markPath(refused.path))
	}
}
