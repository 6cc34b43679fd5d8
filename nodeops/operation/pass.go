package operation

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/nodeops/internal/dependents"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// pass is one plan in the making.
type pass struct {
	Planner
	reader plan.Reader
	now    time.Time
	out    plan.Plan
	// previous holds the results of the plan before, if a write of it was not done.
	previous []plan.Result

	nodes  []*corev1.Node
	byName map[string]*corev1.Node
	// open holds the operations that are not final, oldest first.
	open []*operation
	// dependsOnAll is set if the plan relies on there being no active operation beyond those seen.
	dependsOnAll bool
}

// operation is a NodeOperation and what this pass makes of it.
type operation struct {
	*api.NodeOperation
	// wasActive and active say whether it holds its node, before and after this plan.
	wasActive, active bool
	// acts is set if the plan does something for it that cannot be undone.
	acts bool
}

func (op *operation) ref() plan.Ref { return api.NodeOperationKind.RefOf(op.NodeOperation) }

// lane orders an operation's own writes: its Job, its phase, its node's taint.
func (op *operation) lane() string { return "operation " + op.Name }

func (op *operation) phaseTime() time.Time {
	if at, err := time.Parse(time.RFC3339, op.Annotations[phaseTimeAnnotation]); err == nil {
		return at
	}
	return op.CreationTimestamp.Time
}

func (ps *pass) run(ctx context.Context, all []*api.NodeOperation) (err error) {
	ps.nodes, err = kube.NodeKind.List(ctx, ps.reader, plan.Query{})
	if err != nil {
		return err
	}
	ps.byName = make(map[string]*corev1.Node, len(ps.nodes))
	for _, node := range ps.nodes {
		ps.byName[node.Name] = node
	}
	for _, op := range slices.SortedFunc(slices.Values(all), dependents.OldestFirst) {
		if !op.Status.Phase.Final() {
			ps.open = append(ps.open, &operation{NodeOperation: op})
		}
	}
	byPhase := map[api.NodeOperationPhase][]*operation{}
	for _, op := range ps.open {
		phase, err := ps.classify(ctx, op)
		if err != nil {
			return err
		}
		byPhase[phase] = append(byPhase[phase], op)
	}
	// Admission goes first, as its steps on the budgets are barriers.
	if err := ps.admit(ctx, byPhase[api.NodeOperationPhasePending]); err != nil {
		return err
	}
	if err := ps.drain(ctx, byPhase[api.NodeOperationPhaseDraining]); err != nil {
		return err
	}
	for _, op := range slices.Concat(byPhase[api.NodeOperationPhaseDrained], byPhase[api.NodeOperationPhaseJobCreating], byPhase[api.NodeOperationPhaseRunning]) {
		if err := ps.runJob(ctx, op); err != nil {
			return err
		}
	}
	ps.taints()
	if err := ps.releaseJobs(ctx); err != nil {
		return err
	}
	return ps.releasePods(ctx)
}

// classify settles whether the operation is active, and returns the phase in which
// to work on it, or "" if nothing is to be done.
func (ps *pass) classify(ctx context.Context, op *operation) (api.NodeOperationPhase, error) {
	phase := op.Status.Phase
	op.wasActive, op.active = phase.Active(), phase.Active()
	switch {
	case op.DeletionTimestamp != nil && op.active:
		owned, err := dependents.Jobs(ctx, ps.reader, op.NodeOperation)
		op.active = slices.ContainsFunc(owned, workload.JobUnfinished)
		op.wasActive = op.active
		return "", err
	case op.DeletionTimestamp != nil:
		return "", nil
	case phase == "":
		return api.NodeOperationPhasePending, nil
	case phase != api.NodeOperationPhasePending && !op.active:
		ps.out.Wait(op.ref(), plan.ReasonInvalid, "status.phase is %q, which is no phase; remove it to start again", phase)
		return "", nil
	}
	return phase, nil
}

// valid reports whether the operation's spec is, and holds the operation if not.
func (ps *pass) valid(op *operation) bool {
	errs := op.Validate(nil)
	if len(errs) > 0 {
		ps.out.Wait(op.ref(), plan.ReasonInvalid, "%v", errs.ToAggregate())
	}
	return len(errs) == 0
}

// nodeOf returns the node of an operation that has no Job yet. If that is gone, it
// fails the operation and returns nil.
func (ps *pass) nodeOf(ctx context.Context, op *operation) (*corev1.Node, error) {
	if node := ps.byName[op.Spec.NodeName]; node != nil {
		return node, nil
	}
	// If it does exist, its arrival in the cache wakes the planner.
	_, found, err := kube.NodeKind.GetFresh(ctx, ps.reader, "", op.Spec.NodeName)
	if err == nil && !found {
		ps.fail(op, textNodeDeleted, "node "+op.Spec.NodeName+" was deleted before the Job could run")
	}
	return nil, err
}

// enter moves the operation to another phase.
func (ps *pass) enter(op *operation, status api.NodeOperationStatus, reason plan.Reason, message string) {
	before := op.NodeOperation
	if before.Status.Phase == "" {
		// Only a status step spells out the empty fields, which the CRD requires.
		before = ps.stayPending(op, "")
	}
	after := before.DeepCopy()
	after.Status = status
	metav1.SetMetaDataAnnotation(&after.ObjectMeta, phaseTimeAnnotation, ps.now.UTC().Format(time.RFC3339))
	delete(after.Annotations, jobCompletedAnnotation)
	op.active = status.Phase.Active()
	ps.out.Add(api.NodeOperationKind.Patch(before, after).Because(reason, "%s", message).InLane(op.lane()))
}

func (ps *pass) stayPending(op *operation, text string) *api.NodeOperation {
	after := *op.NodeOperation
	after.Status = api.NodeOperationStatus{Phase: api.NodeOperationPhasePending, Reason: text}
	if after.Status != op.Status {
		ps.out.Add(api.NodeOperationKind.Status(op.NodeOperation, &after).Because(plan.ReasonStatusChanged, "it is Pending").InLane(op.lane()))
	}
	return &after
}

func (ps *pass) fail(op *operation, text, message string) {
	ps.enter(op, api.NodeOperationStatus{Phase: api.NodeOperationPhaseFailed, Reason: text, JobReference: op.Status.JobReference}, ReasonFailed, message)
}
