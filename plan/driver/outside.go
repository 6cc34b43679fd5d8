package driver

import (
	"context"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

// probesAtOnce bounds the objects that one [plan.Probe.ReadEach] asks about at a time.
const probesAtOnce = 64

func (c *Connection) outside() pass.Outside {
	return pass.Outside{Probes: c.options.Probes, Actions: c.options.Actions, Caller: c.options.Caller, Abandon: true}
}

// Ask implements [plan.Asker] with [Options.Probes]. A Connection has no passes: it asks
// anew each time, and polling is up to its caller.
func (c *Connection) Ask(ctx context.Context, probe plan.ProbeInfo, refs []plan.Ref) []plan.Reading[any] {
	readings := make([]plan.Reading[any], len(refs))
	sideBySide(probesAtOnce, len(refs), func(i int) { readings[i] = c.outside().Ask(ctx, probe, refs[i]) })
	return readings
}
