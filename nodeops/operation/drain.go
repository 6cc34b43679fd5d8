package operation

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/internal/dependents"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// drain plans the drains of all Draining operations together, oldest first, as they share budgets.
func (ps *pass) drain(ctx context.Context, draining []*operation) error {
	in := nodeops.DrainInput{Options: ps.Drain, Now: ps.now}
	var ready []*operation
	nodes := sets.New[string]()
	for _, op := range draining {
		node, err := ps.nodeOf(ctx, op)
		switch {
		case err != nil:
			return err
		case node == nil, !ps.valid(op):
		case !isTainted(node):
			ps.out.Wait(op.ref(), nodeops.ReasonDraining, "no pod is touched until node %s shows the taint", node.Name)
		case nodes.Has(node.Name):
			ps.out.Wait(op.ref(), nodeops.ReasonNodeBusy, "an older operation drains node %s first", node.Name)
		default:
			target, err := ps.targetOf(ctx, op)
			if err != nil {
				return err
			}
			in.Targets, ready, nodes = append(in.Targets, target), append(ready, op), nodes.Insert(node.Name)
		}
	}
	if len(ready) == 0 {
		return nil
	}
	in.Handover = ps.handovers(ps.recordRefusals(ready))
	drain, err := ps.decide(ctx, in, sets.List(nodes))
	if err != nil {
		return err
	}
	ps.out.WakeBy(drain.WakeAt)
	surges := surges{reader: ps.reader, now: ps.now, enabled: ps.Surge, out: &ps.out, begun: sets.New[types.UID]()}
	for i, op := range ready {
		if !in.Targets[i].Direct {
			acts, err := surges.amend(ctx, drain.Nodes[i].Pods)
			if err != nil {
				return err
			}
			op.acts = op.acts || acts
		}
		if err := ps.drainNode(ctx, op, in.Targets[i], drain.Nodes[i]); err != nil {
			return err
		}
	}
	return nil
}

// decide plans from the cache, and again past it before a handover begins or ends.
// No server counts the handovers begun, and an eviction has no precondition that
// would catch a pod which is back in service.
func (ps *pass) decide(ctx context.Context, in nodeops.DrainInput, nodes []string) (drain nodeops.Drain, err error) {
	for _, fresh := range []bool{false, true} {
		in.Snapshot, err = ps.snapshot(ctx, nodes, reading{fresh: fresh})
		if err != nil {
			return drain, err
		}
		drain, err = nodeops.PlanDrain(in)
		if err != nil || !slices.ContainsFunc(drain.Nodes, func(node nodeops.NodeDrain) bool { return slices.ContainsFunc(node.Pods, ps.changesHandover) }) {
			break
		}
	}
	return drain, err
}

func (ps *pass) targetOf(ctx context.Context, op *operation) (nodeops.Target, error) {
	target := nodeops.Target{Node: op.Spec.NodeName, Strategy: op.Spec.EvictionStrategy, Since: op.phaseTime(), IgnoreWaves: op.Spec.SkipWaitingForEviction}
	target.Direct = op.Spec.SkipWaitingForEviction
	owned, err := dependents.CachedJobs(ctx, ps.reader, op.NodeOperation)
	for _, job := range owned {
		target.OwnJobs = append(target.OwnJobs, job.UID)
	}
	return target, err
}

func (ps *pass) drainNode(ctx context.Context, op *operation, target nodeops.Target, drain nodeops.NodeDrain) error {
	var left []string
	for _, decision := range drain.Pods {
		ps.carryOut(op, decision)
		if decision.Action != nodeops.Skip {
			left = append(left, decision.Pod.Namespace+"/"+decision.Pod.Name)
		}
	}
	drained := api.NodeOperationStatus{Phase: api.NodeOperationPhaseDrained}
	switch {
	case op.Spec.SkipWaitingForEviction:
		drained.Reason = textSkipped
		ps.enter(op, drained, ReasonDrained, "it does not wait for pods to leave node "+target.Node)
	case len(left) > 0:
		ps.out.Wait(op.ref(), nodeops.ReasonDraining, "these pods have yet to leave node %s: %s", target.Node, brief.List(left))
	default:
		if empty, err := ps.confirmEmpty(ctx, target); err != nil || !empty {
			ps.out.Wait(op.ref(), nodeops.ReasonDraining, "node %s has changes that the cache does not show yet", target.Node)
			return err
		}
		ps.enter(op, drained, ReasonDrained, "node "+target.Node+" is drained")
	}
	return nil
}

// carryOut is the one place where a decision on a pod becomes a step, a wait or a warning.
func (ps *pass) carryOut(op *operation, decision nodeops.Decision) {
	ref := kube.PodKind.RefOf(decision.Pod)
	step, removes := decision.Step()
	asks := decision.Action == nodeops.HandOver || decision.Action == nodeops.Replace
	request, err := ps.request(decision)
	if err != nil {
		ps.out.Wait(ref, ReasonHandover, "%v", err)
		return
	}
	if request.After != request.Before {
		op.acts = true
		ps.out.Add(request)
	}
	switch {
	case decision.Action == nodeops.HandOver:
		ps.out.Wait(ref, ReasonHandover, "%s", decision.Message)
	case decision.Action == nodeops.Replace:
		ps.out.Wait(ref, ReasonReplacing, "%s", decision.Message)
	case removes:
		op.acts = true
		ps.out.Add(step)
		if decision.On != (plan.Ref{}) {
			ps.out.WaitOn(ref, decision.On, decision.Reason, "%s", decision.Message)
		}
	case decision.Action == nodeops.Wait && op.Spec.SkipWaitingForEviction:
		ps.out.Warn(ref, decision.Reason, "the Job runs with this pod still on the node: %s", decision.Message)
	case decision.Action == nodeops.Wait:
		ps.out.WaitOn(ref, decision.On, decision.Reason, "%s", decision.Message)
	case decision.Class == nodeops.ClassReturned, decision.Class == nodeops.ClassTerminating:
		ps.out.Warn(ref, decision.Reason, "%s", decision.Message)
	}
	for _, finding := range decision.Findings {
		switch {
		case finding.Reason == decision.Reason:
		case finding.Permanent:
			ps.out.Warn(ref, finding.Reason, "%s", finding)
		case removes, asks:
			ps.out.Warn(ref, finding.Reason, "%s", finding.Message)
		}
	}
}

// confirmEmpty looks past the cache, which may lack a pod bound just before the taint.
func (ps *pass) confirmEmpty(ctx context.Context, target nodeops.Target) (bool, error) {
	// The cache may show an earlier operation's taint, and pods can come until this one's is there.
	if tainted, err := ps.hasTaintNow(ctx, target.Node); err != nil || !tainted {
		return false, err
	}
	s := nodeops.Snapshot{Nodes: []*corev1.Node{ps.byName[target.Node]}}
	var err error
	s.Pods, err = kube.PodKind.List(ctx, ps.reader, plan.Query{Node: target.Node, Fresh: true})
	if err != nil {
		return false, err
	}
	s.Owners, err = eviction.ReadOwners(ctx, ps.reader, s.Pods, readableOwner)
	if err != nil {
		return false, err
	}
	s.Namespaces, err = kube.NamespaceKind.List(ctx, ps.reader, plan.Query{})
	if err != nil {
		return false, err
	}
	drain, err := nodeops.PlanDrain(nodeops.DrainInput{Snapshot: s, Targets: []nodeops.Target{target}, Options: ps.Drain, Now: ps.now})
	return err == nil && drain.Nodes[0].Done(), err
}
