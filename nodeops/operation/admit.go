package operation

import (
	"context"
	"fmt"
	"slices"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// admit starts the pending operations that may start, and keeps the budgets' records.
func (ps *pass) admit(ctx context.Context, pending []*operation) error {
	var valid, invalid []*operation
	for _, op := range pending {
		if ps.valid(op) {
			valid = append(valid, op)
		} else {
			invalid = append(invalid, op)
		}
	}
	var (
		records    records
		outlooks   map[string]nodeops.Outlook
		admissions []nodeops.Admission
	)
	// A budget that the cache lacks gets no record to conflict on, so a yes is confirmed past it.
	for _, fresh := range []bool{false, true} {
		budgets, err := api.NodeDisruptionBudgetKind.List(ctx, ps.reader, plan.Query{Fresh: fresh})
		if err != nil {
			return err
		}
		if fresh && slices.EqualFunc(budgets, records.budgets, sameVersion) {
			break
		}
		records, err = ps.readRecords(ctx, budgets)
		if err != nil {
			return err
		}
		outlooks, admissions, err = ps.ask(ctx, valid, budgets, records.reserved)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(admissions, func(a nodeops.Admission) bool { return a.Admitted }) {
			break
		}
	}
	for i, op := range valid {
		if admissions[i].Admitted {
			admissions[i] = records.add(op, admissions[i])
		}
	}
	ps.writeRecords(records)

	for _, op := range invalid {
		ps.stayPending(op, textInvalid)
	}
	var admitted []*operation
	for i, op := range valid {
		if !admissions[i].Admitted {
			ps.refuse(op, admissions[i], outlooks[op.Spec.NodeName])
			continue
		}
		ps.dependsOnAll, admitted = true, append(admitted, op)
		ps.enter(op, api.NodeOperationStatus{Phase: api.NodeOperationPhaseDraining}, ReasonAdmitted, "it starts to drain node "+op.Spec.NodeName)
	}
	return ps.warnOfForecast(ctx, admitted)
}

// ask returns the preflight of each node that needs one, and an answer for each operation.
func (ps *pass) ask(ctx context.Context, pending []*operation, budgets []*api.NodeDisruptionBudget, reserved []string) (map[string]nodeops.Outlook, []nodeops.Admission, error) {
	if len(pending) == 0 {
		return nil, nil, nil
	}
	in := nodeops.AdmitInput{Budgets: budgets, Reserved: reserved}
	for _, op := range ps.open {
		if op.wasActive {
			in.Busy = append(in.Busy, op.Spec.NodeName)
		}
	}
	if err := ps.addUnseenNodes(ctx, slices.Concat(in.Busy, reserved)); err != nil {
		return nil, nil, err
	}
	in.Nodes = ps.nodes
	outlooks, err := ps.preflight(ctx, pending)
	if err != nil {
		return nil, nil, err
	}
	closed := ps.windowClosed()
	blocked := func(op *operation) bool {
		return ps.needsPreflight(op) && len(outlooks[op.Spec.NodeName].Blockers()) > 0
	}
	for _, op := range pending {
		in.Requests = append(in.Requests, nodeops.Request{
			Node: op.Spec.NodeName, BudgetSelector: op.Spec.NodeDisruptionBudgetSelector, Blocked: closed || blocked(op),
		})
	}
	admissions, err := nodeops.Admit(in)
	for i := range admissions {
		if a := &admissions[i]; a.Reason == nodeops.ReasonDrainBlocked && !blocked(pending[i]) {
			a.Reason, a.Message = ReasonOutsideWindow, "it starts when the maintenance window opens"
		}
	}
	return outlooks, admissions, err
}

// addUnseenNodes reads those of the nodes that the cache lacks: no budget would count them.
func (ps *pass) addUnseenNodes(ctx context.Context, names []string) error {
	for _, name := range names {
		if ps.byName[name] != nil {
			continue
		}
		if node, found, err := kube.NodeKind.GetFresh(ctx, ps.reader, "", name); err != nil {
			return err
		} else if found {
			ps.nodes, ps.byName[name] = append(ps.nodes, node), node
		}
	}
	return nil
}

func (ps *pass) windowClosed() bool {
	if len(ps.Windows) == 0 {
		return false
	}
	open, next := ps.Windows.OpenAt(ps.now)
	if !open {
		ps.out.WakeBy(next)
	}
	return !open
}

func (ps *pass) needsPreflight(op *operation) bool {
	strategy := op.Spec.EvictionStrategy
	return !ps.SkipPreflight && !op.Spec.SkipWaitingForEviction && (strategy == "" || strategy == api.NodeOperationEvictionStrategyEvict)
}

func (ps *pass) preflight(ctx context.Context, pending []*operation) (map[string]nodeops.Outlook, error) {
	var nodes []string
	for _, op := range pending {
		if ps.needsPreflight(op) && ps.byName[op.Spec.NodeName] != nil {
			nodes = append(nodes, op.Spec.NodeName)
		}
	}
	if len(nodes) == 0 {
		return nil, nil
	}
	slices.Sort(nodes)
	nodes = slices.Compact(nodes)
	snapshot, err := ps.snapshot(ctx, nodes, reading{room: ps.Drain.RequireRoom})
	if err != nil {
		return nil, err
	}
	outlooks, err := nodeops.Preflight(nodeops.PreflightInput{Snapshot: snapshot, Nodes: nodes, Options: ps.Drain})
	byNode := make(map[string]nodeops.Outlook, len(outlooks))
	for _, outlook := range outlooks {
		if ps.Surge {
			outlook, err = withoutSurgeable(ctx, ps.reader, outlook)
		}
		if err != nil {
			return nil, err
		}
		byNode[outlook.Node] = outlook
	}
	return byNode, err
}

func (ps *pass) refuse(op *operation, refusal nodeops.Admission, outlook nodeops.Outlook) {
	var text string
	switch refusal.Reason {
	case nodeops.ReasonNodeNotFound:
		text = textNodeNotFound
	case nodeops.ReasonNodeBusy:
		text = textNodeBusy
	case ReasonOutsideWindow:
		text = textWindow
	case nodeops.ReasonDrainBlocked:
		var blocking []string
		for _, blocker := range outlook.Blockers() {
			blocking = append(blocking, blocker.Ref.Namespace+"/"+blocker.Ref.Name)
			ps.out.WaitOn(blocker.Ref, blocker.On, blocker.Reason, "%s", blocker)
		}
		text = textDrainBlocked
		refusal.Message = fmt.Sprintf("%s, so it starts only once these pods can leave: %s", refusal.Message, brief.List(blocking))
	default:
		text = textNodeBudget
	}
	ps.out.WaitOn(op.ref(), refusal.On, refusal.Reason, "%s", refusal.Message)
	ps.stayPending(op, text)
}
