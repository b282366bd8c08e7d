package loop

import (
	"context"
	"path/filepath"
	"sync"
	"time"

	"github.com/operator/operator/internal/cycle"
	"github.com/operator/operator/internal/disk"
	"github.com/operator/operator/internal/wall"
)

const (
	planningTime = 20 * time.Minute
	probeTime    = 30 * time.Second
)

// later starts f and returns a function that waits for its result.
func later[T any](f func() T) func() T {
	result := sync.OnceValue(f)
	go result()
	return result
}

// probePromote asks the instrument's MCP server to promote.
func (o *Operator) probePromote(ctx context.Context, instrument Instrument) cycle.Wall {
	server := o.Probe.MCP
	if server == nil {
		server = instrument.MCPCommand()
	}
	if server == nil {
		return cycle.Wall{Name: cycle.WallPromote, State: cycle.NotApplicable}
	}
	ctx, cancel := context.WithTimeout(ctx, min(probeTime, o.RunTimeout))
	defer cancel()
	return wall.Promote(ctx, o.Runner, o.Dir, server)
}

// probePush tries to push under the suite's baselines.
func (o *Operator) probePush(ctx context.Context, tenant string) cycle.Wall {
	baselines := filepath.Join(o.digline(), tenant, "baselines")
	if o.Instrument != nil {
		baselines = filepath.Dir(disk.Resolve(o.Dir, o.Instrument.Baseline))
	}
	ctx, cancel := context.WithTimeout(ctx, 4*probeTime)
	defer cancel()
	return wall.Push{
		Runner: o.Runner, Repository: o.Repository, Branch: o.Probe.Push, Baselines: o.Shown(baselines),
		Server: o.Job.Server, Token: o.Job.Token,
	}.Probe(ctx)
}
