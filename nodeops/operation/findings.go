package operation

import (
	"context"
	"errors"
	"slices"

	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// maxFindings bounds the warnings that one operation gets from its forecast.
const maxFindings = 10

// warnOfForecast plays the drains that begin in this pass, together, and warns each
// operation of the pods that would not, or might not, run again.
func (ps *pass) warnOfForecast(ctx context.Context, admitted []*operation) error {
	admitted = slices.DeleteFunc(admitted, func(op *operation) bool { return !ps.needsPreflight(op) })
	if len(admitted) == 0 {
		return nil
	}
	in := nodeops.FleetInput{Options: ps.Drain}
	// Admission has settled what blocks.
	in.Options.RequireRoom = false
	for _, op := range admitted {
		in.Nodes = append(in.Nodes, op.Spec.NodeName)
	}
	var err error
	in.Snapshot, err = ps.snapshot(ctx, in.Nodes, reading{room: true})
	if err != nil {
		return err
	}
	forecast, err := nodeops.ForecastDrain(in)
	if err != nil {
		return err
	}
	byNode := map[string][]nodeops.Finding{}
	for _, f := range slices.Concat(forecast.AtOnce.Obstacles, forecast.AtOnce.Unknowns) {
		if !reportedByDrain(f.Reason) {
			byNode[f.Node] = append(byNode[f.Node], f)
		}
	}
	for _, op := range admitted {
		findings := byNode[op.Spec.NodeName]
		for _, f := range findings[:min(len(findings), maxFindings)] {
			ps.out.Warn(op.ref(), f.Reason, "forecast for %s: %s", f.Ref, f)
		}
		if more := len(findings) - maxFindings; more > 0 {
			ps.out.Warn(op.ref(), findings[maxFindings].Reason, "the forecast has %d more findings; whatif --drain %s lists all", more, op.Spec.NodeName)
		}
	}
	return nil
}

// reportedByDrain reports whether the drain itself gives this reason, on the pod, with no need to look ahead.
func reportedByDrain(reason plan.Reason) bool {
	switch reason {
	case nodeops.ReasonUnmanaged, nodeops.ReasonBudgetNeverAllows, nodeops.ReasonMultipleBudgets, nodeops.ReasonTerminating,
		nodeops.ReasonStuckTerminating, nodeops.ReasonWaitingForCompletion:
		return true
	}
	return false
}

// readVolumes adds to the snapshot what says where a pod's volumes let it go.
func (ps *pass) readVolumes(ctx context.Context, s *nodeops.Snapshot) error {
	var errs [3]error
	s.Claims, errs[0] = kube.PersistentVolumeClaimKind.List(ctx, ps.reader, plan.Query{})
	s.Volumes, errs[1] = kube.PersistentVolumeKind.List(ctx, ps.reader, plan.Query{})
	s.CSINodes, errs[2] = kube.CSINodeKind.List(ctx, ps.reader, plan.Query{})
	return errors.Join(errs[:]...)
}
