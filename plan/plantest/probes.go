package plantest

import (
	"context"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

func (c *Cluster) outside() pass.Outside {
	return pass.Outside{Probes: c.options.Probes, Actions: c.options.Actions, Caller: c.options.Caller}
}

// Ask implements [plan.Asker] with [Options.Probes], for one object after another.
func (c *Cluster) Ask(ctx context.Context, probe plan.ProbeInfo, refs []plan.Ref) []plan.Reading[any] {
	readings := make([]plan.Reading[any], len(refs))
	for i, ref := range refs {
		readings[i] = c.outside().Ask(ctx, probe, ref)
	}
	return readings
}

func (a requestAccess) Ask(ctx context.Context, probe plan.ProbeInfo, refs []plan.Ref) []plan.Reading[any] {
	return a.run.Ask(ctx, probe, refs)
}
