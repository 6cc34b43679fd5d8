// Package remediation starts a NodeOperation when a node's conditions match a
// NodeRemediation's rule, and keeps one NodeRemediation for each node of a
// NodeRemediationTemplate. Package operation carries the operations out.
package remediation

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/internal/dependents"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// Planner plans one NodeRemediation. It makes one attempt for each time that the
// node turns Bad: only OK arms it again.
type Planner struct {
	_ base.Room
	// MinDuration is how long all of the rule's conditions must have held, by their
	// lastTransitionTime, before a repair starts.
	MinDuration time.Duration
}

// Info implements [plan.Planner].
func (Planner) Info() plan.Info {
	return plan.Info{
		Name:   "noderemediation",
		For:    []plan.KindInfo{api.NodeRemediationKind.KindInfo},
		Reads:  []plan.KindInfo{kube.NodeKind.KindInfo, kube.JobKind.KindInfo, api.NodeOperationKind.KindInfo, api.NodeOperationTemplateKind.KindInfo},
		Writes: []plan.Access{api.NodeRemediationKind.Allow(plan.Status), api.NodeOperationKind.Allow(plan.Create, plan.Delete)},
	}
}

// Plan implements [plan.Planner].
func (p Planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	ps := pass{Planner: p, reader: r, request: req}
	if err := ps.plan(ctx); err != nil || len(ps.out.Steps) == 0 || !ps.decisive {
		return ps.out, err
	}
	ps = pass{Planner: p, reader: r, request: req, fresh: true}
	err := ps.plan(ctx)
	return ps.out, err
}

// pass is one plan in the making.
type pass struct {
	Planner
	reader  plan.Reader
	request plan.Request
	fresh   bool
	out     plan.Plan
	// decisive is set if the plan starts, counts or cancels a repair, arms the next or
	// forgets the last, none of which may rest on an old view.
	decisive bool

	remediation *api.NodeRemediation
	node        *corev1.Node
	operations  []*api.NodeOperation
	status      api.NodeRemediationStatus
}

func (ps *pass) plan(ctx context.Context) error {
	if found, err := ps.read(ctx); err != nil || !found {
		return err
	}
	was := ps.remediation.Status
	ps.status.OperationsCount = was.OperationsCount
	if counted := was.ActiveNodeOperation; counted.Name != "" && counted.UID == "" && !ps.controls(counted.Name) {
		// The repair was counted, and never created.
		ps.status.OperationsCount = 0
	}
	if ps.node != nil {
		ps.status.NodeStatus = ps.remediation.CompareNodeCondition(ps.node.Status.Conditions)
	}
	var open *api.NodeOperation
	if i := slices.IndexFunc(ps.operations, func(op *api.NodeOperation) bool { return !op.Status.Phase.Final() }); i >= 0 {
		open = ps.operations[i]
		ps.status.ActiveNodeOperation = referenceTo(open)
	}
	var (
		repair *api.NodeOperation
		err    error
	)
	switch {
	case ps.status.NodeStatus == api.NodeStatusUnknown:
	case ps.status.NodeStatus == api.NodeStatusOK:
		ps.status.OperationsCount = 0
		err = ps.cancel(ctx, open)
	case open != nil:
		ps.status.OperationsCount = max(was.OperationsCount, 1)
	case ps.status.OperationsCount > 0:
		ps.out.Wait(ps.request.Ref, nodeops.ReasonNotRemediated, "a repair has not cured node %s, and no other starts until it has been OK", ps.node.Name)
	default:
		repair, err = ps.start(ctx)
	}
	ps.decisive = repair != nil || len(ps.out.Steps) > 0 || ps.status.OperationsCount != was.OperationsCount ||
		ps.status.ActiveNodeOperation != was.ActiveNodeOperation
	if err != nil {
		return err
	}
	// A repair is counted first. One that failed before it was counted would be tried again.
	if err := ps.writeStatus(ctx); err != nil || repair == nil {
		return err
	}
	ps.out.Add(api.NodeOperationKind.Create(repair).Because(ReasonNodeBad, "node %s matches the rule of remediation %s", ps.node.Name, ps.remediation.Name))
	return nil
}

func (ps *pass) controls(name string) bool {
	return slices.ContainsFunc(ps.operations, func(op *api.NodeOperation) bool { return op.Name == name })
}

func (ps *pass) writeStatus(ctx context.Context) error {
	after := *ps.remediation
	after.Status = ps.status
	step := api.NodeRemediationKind.Status(ps.remediation, &after)
	if empty := (api.NodeRemediationStatus{}); ps.status == empty && ps.remediation.Status == empty {
		// The Go type cannot tell an empty status from one that was never written.
		trees := plan.Unstructured(api.NodeRemediationKind.GVK)
		stored, found, err := trees.Get(ctx, ps.reader, "", after.Name)
		if !found || stored.Object["status"] != nil {
			return err
		}
		written := stored.DeepCopy()
		written.Object["status"] = map[string]any{"operationsCount": int64(0), "nodeStatus": ""}
		step = trees.Status(stored, written)
	}
	ps.out.Add(step.Because(plan.ReasonStatusChanged, "its node is %s", cmp.Or(ps.status.NodeStatus, "in an unknown state")))
	return nil
}

// read reports whether there is a valid remediation to plan for.
func (ps *pass) read(ctx context.Context) (bool, error) {
	found, err := api.NodeRemediationKind.List(ctx, ps.reader, plan.Query{Name: ps.request.Ref.Name, Fresh: ps.fresh})
	if len(found) != 1 || found[0].DeletionTimestamp != nil {
		return false, err
	}
	ps.remediation = found[0]
	if errs := ps.remediation.Validate(nil); len(errs) > 0 {
		ps.out.Wait(ps.request.Ref, plan.ReasonInvalid, "%v", errs.ToAggregate())
		return false, nil
	}
	nodes, err := kube.NodeKind.List(ctx, ps.reader, plan.Query{Name: ps.remediation.Spec.NodeName, Fresh: ps.fresh})
	if err != nil {
		return false, err
	} else if len(nodes) == 1 {
		ps.node = nodes[0]
	}
	ps.operations, err = dependents.Of(ctx, ps.reader, api.NodeOperationKind, ps.remediation, plan.Query{Fresh: ps.fresh})
	return true, err
}

func referenceTo(op *api.NodeOperation) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: api.GroupVersion.String(), Kind: api.NodeOperationKind.GVK.Kind, Name: op.Name, UID: op.UID}
}

// cancel deletes an open operation, unless it has come as far as its Job.
func (ps *pass) cancel(ctx context.Context, open *api.NodeOperation) error {
	if open == nil || open.DeletionTimestamp != nil || open.Status.Phase == api.NodeOperationPhaseJobCreating || open.Status.Phase == api.NodeOperationPhaseRunning {
		return nil
	}
	if jobs, err := dependents.Jobs(ctx, ps.reader, open); err != nil || len(jobs) > 0 {
		return err
	}
	ps.status.ActiveNodeOperation = corev1.ObjectReference{}
	ps.out.Add(api.NodeOperationKind.Delete(open).Because(ReasonNodeRecovered, "node %s is OK again before the Job has started", ps.node.Name))
	return nil
}

// start returns the operation to create, or holds the remediation and returns nil.
func (ps *pass) start(ctx context.Context) (*api.NodeOperation, error) {
	ref, name := ps.request.Ref, ps.remediation.Spec.NodeOperationTemplateName
	template, found, err := api.NodeOperationTemplateKind.Get(ctx, ps.reader, "", name)
	templateRef := api.NodeOperationTemplateKind.Ref("", name)
	if !found {
		ps.out.WaitOn(ref, templateRef, ReasonTemplateNotFound, "node %s needs repair, but %s does not exist", ps.node.Name, templateRef)
		return nil, err
	}
	if errs := template.Validate(nil); len(errs) > 0 {
		ps.out.WaitOn(ref, templateRef, plan.ReasonInvalid, "%s: %v", templateRef, errs.ToAggregate())
		return nil, nil
	}
	if due := ps.badSince().Add(ps.MinDuration); ps.MinDuration > 0 && ps.request.Now.Before(due) {
		ps.out.Wait(ref, ReasonTooRecent, "the conditions of node %s must last %s before a repair starts", ps.node.Name, ps.MinDuration)
		ps.out.WakeBy(due)
		return nil, nil
	}
	op := ps.newOperation(&template.Spec.Template)
	if _, taken, err := api.NodeOperationKind.Get(ctx, ps.reader, "", op.Name); err != nil || taken || ps.controls(op.Name) {
		other := api.NodeOperationKind.RefOf(op)
		ps.out.WaitOn(ref, other, ReasonNameTaken, "%s exists already; delete it, or remove the name from %s", other, templateRef)
		return nil, err
	}
	ps.status.OperationsCount, ps.status.ActiveNodeOperation = 1, referenceTo(op)
	return op, nil
}

// badSince returns when the last of the rule's conditions came to match.
func (ps *pass) badSince() (since time.Time) {
	for _, condition := range ps.node.Status.Conditions {
		matcher := api.NodeConditionMatcher{Type: condition.Type, Status: condition.Status}
		if slices.Contains(ps.remediation.Spec.Rule.Conditions, matcher) && condition.LastTransitionTime.After(since) {
			since = condition.LastTransitionTime.Time
		}
	}
	return since
}

func (ps *pass) newOperation(template *api.NodeOperationTemplateTemplateSpec) *api.NodeOperation {
	// The earlier operations make the name the same on a retry, and new in a new episode.
	seeds := []string{string(ps.remediation.UID)}
	for _, op := range ps.operations {
		seeds = append(seeds, string(op.UID))
	}
	prefix := cmp.Or(template.Metadata.GenerateName, ps.remediation.Name+"-")
	name := cmp.Or(template.Metadata.Name, dependents.Name(prefix, validation.DNS1123SubdomainMaxLength, seeds...))
	return &api.NodeOperation{
		ObjectMeta: dependents.Metadata(&template.Metadata, name, api.NodeRemediationKind.ControllerRef(ps.remediation)),
		Spec:       api.NodeOperationSpec{NodeName: ps.node.Name, NodeOperationSpecTemplate: *template.Spec.DeepCopy()},
		Status:     api.NodeOperationStatus{Phase: api.NodeOperationPhasePending},
	}
}
