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
	"github.com/kubeplan/kubeplan/nodeops/internal/family"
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
	e := episode{Planner: p, reader: r, request: req}
	if err := e.plan(ctx); err != nil || len(e.out.Steps) == 0 || !e.decisive {
		return e.out, err
	}
	e = episode{Planner: p, reader: r, request: req, fresh: true}
	err := e.plan(ctx)
	return e.out, err
}

// episode is one plan in the making.
type episode struct {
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

func (e *episode) plan(ctx context.Context) error {
	if found, err := e.read(ctx); err != nil || !found {
		return err
	}
	was := e.remediation.Status
	e.status.OperationsCount = was.OperationsCount
	if counted := was.ActiveNodeOperation; counted.Name != "" && counted.UID == "" && !e.controls(counted.Name) {
		// The repair was counted, and never created.
		e.status.OperationsCount = 0
	}
	if e.node != nil {
		e.status.NodeStatus = e.remediation.CompareNodeCondition(e.node.Status.Conditions)
	}
	var open *api.NodeOperation
	if i := slices.IndexFunc(e.operations, func(op *api.NodeOperation) bool { return !op.Status.Phase.Final() }); i >= 0 {
		open = e.operations[i]
		e.status.ActiveNodeOperation = referenceTo(open)
	}
	var (
		repair *api.NodeOperation
		err    error
	)
	switch {
	case e.status.NodeStatus == api.NodeStatusUnknown:
	case e.status.NodeStatus == api.NodeStatusOK:
		e.status.OperationsCount = 0
		err = e.cancel(ctx, open)
	case open != nil:
		e.status.OperationsCount = max(was.OperationsCount, 1)
	case e.status.OperationsCount > 0:
		e.out.Wait(e.request.Ref, nodeops.ReasonNotRemediated, "a repair has not cured node %s, and no other starts until it has been OK", e.node.Name)
	default:
		repair, err = e.start(ctx)
	}
	e.decisive = repair != nil || len(e.out.Steps) > 0 || e.status.OperationsCount != was.OperationsCount ||
		e.status.ActiveNodeOperation != was.ActiveNodeOperation
	if err != nil {
		return err
	}
	// A repair is counted first. One that failed before it was counted would be tried again.
	if err := e.writeStatus(ctx); err != nil || repair == nil {
		return err
	}
	e.out.Add(api.NodeOperationKind.Create(repair).Because(ReasonNodeBad, "node %s matches the rule of remediation %s", e.node.Name, e.remediation.Name))
	return nil
}

func (e *episode) controls(name string) bool {
	return slices.ContainsFunc(e.operations, func(op *api.NodeOperation) bool { return op.Name == name })
}

func (e *episode) writeStatus(ctx context.Context) error {
	after := *e.remediation
	after.Status = e.status
	step := api.NodeRemediationKind.Status(e.remediation, &after)
	if empty := (api.NodeRemediationStatus{}); e.status == empty && e.remediation.Status == empty {
		// The Go type cannot tell an empty status from one that was never written.
		trees := plan.Unstructured(api.NodeRemediationKind.GVK)
		stored, found, err := trees.Get(ctx, e.reader, "", after.Name)
		if !found || stored.Object["status"] != nil {
			return err
		}
		written := stored.DeepCopy()
		written.Object["status"] = map[string]any{"operationsCount": int64(0), "nodeStatus": ""}
		step = trees.Status(stored, written)
	}
	e.out.Add(step.Because(plan.ReasonStatusChanged, "its node is %s", cmp.Or(e.status.NodeStatus, "in an unknown state")))
	return nil
}

// read reports whether there is a valid remediation to plan for.
func (e *episode) read(ctx context.Context) (bool, error) {
	found, err := api.NodeRemediationKind.List(ctx, e.reader, plan.Query{Name: e.request.Ref.Name, Fresh: e.fresh})
	if len(found) != 1 || found[0].DeletionTimestamp != nil {
		return false, err
	}
	e.remediation = found[0]
	if errs := e.remediation.Validate(nil); len(errs) > 0 {
		e.out.Wait(e.request.Ref, plan.ReasonInvalid, "%v", errs.ToAggregate())
		return false, nil
	}
	nodes, err := kube.NodeKind.List(ctx, e.reader, plan.Query{Name: e.remediation.Spec.NodeName, Fresh: e.fresh})
	if err != nil {
		return false, err
	} else if len(nodes) == 1 {
		e.node = nodes[0]
	}
	e.operations, err = family.Children(ctx, e.reader, api.NodeOperationKind, e.remediation, plan.Query{Fresh: e.fresh})
	return true, err
}

func referenceTo(op *api.NodeOperation) corev1.ObjectReference {
	return corev1.ObjectReference{APIVersion: api.GroupVersion.String(), Kind: api.NodeOperationKind.GVK.Kind, Name: op.Name, UID: op.UID}
}

// cancel deletes an open operation, unless it has come as far as its Job.
func (e *episode) cancel(ctx context.Context, open *api.NodeOperation) error {
	if open == nil || open.DeletionTimestamp != nil || open.Status.Phase == api.NodeOperationPhaseJobCreating || open.Status.Phase == api.NodeOperationPhaseRunning {
		return nil
	}
	if jobs, err := family.Jobs(ctx, e.reader, open); err != nil || len(jobs) > 0 {
		return err
	}
	e.status.ActiveNodeOperation = corev1.ObjectReference{}
	e.out.Add(api.NodeOperationKind.Delete(open).Because(ReasonNodeRecovered, "node %s is OK again before the Job has started", e.node.Name))
	return nil
}

// start returns the operation to create, or holds the remediation and returns nil.
func (e *episode) start(ctx context.Context) (*api.NodeOperation, error) {
	ref, name := e.request.Ref, e.remediation.Spec.NodeOperationTemplateName
	template, found, err := api.NodeOperationTemplateKind.Get(ctx, e.reader, "", name)
	templateRef := api.NodeOperationTemplateKind.Ref("", name)
	if !found {
		e.out.WaitOn(ref, templateRef, ReasonTemplateNotFound, "node %s needs repair, but %s does not exist", e.node.Name, templateRef)
		return nil, err
	}
	if errs := template.Validate(nil); len(errs) > 0 {
		e.out.WaitOn(ref, templateRef, plan.ReasonInvalid, "%s: %v", templateRef, errs.ToAggregate())
		return nil, nil
	}
	if due := e.badSince().Add(e.MinDuration); e.MinDuration > 0 && e.request.Now.Before(due) {
		e.out.Wait(ref, ReasonTooRecent, "the conditions of node %s must last %s before a repair starts", e.node.Name, e.MinDuration)
		e.out.WakeBy(due)
		return nil, nil
	}
	op := e.newOperation(&template.Spec.Template)
	if _, taken, err := api.NodeOperationKind.Get(ctx, e.reader, "", op.Name); err != nil || taken || e.controls(op.Name) {
		other := api.NodeOperationKind.RefOf(op)
		e.out.WaitOn(ref, other, ReasonNameTaken, "%s exists already; delete it, or remove the name from %s", other, templateRef)
		return nil, err
	}
	e.status.OperationsCount, e.status.ActiveNodeOperation = 1, referenceTo(op)
	return op, nil
}

// badSince returns when the last of the rule's conditions came to match.
func (e *episode) badSince() (since time.Time) {
	for _, condition := range e.node.Status.Conditions {
		matcher := api.NodeConditionMatcher{Type: condition.Type, Status: condition.Status}
		if slices.Contains(e.remediation.Spec.Rule.Conditions, matcher) && condition.LastTransitionTime.After(since) {
			since = condition.LastTransitionTime.Time
		}
	}
	return since
}

func (e *episode) newOperation(template *api.NodeOperationTemplateTemplateSpec) *api.NodeOperation {
	// The earlier operations make the name the same on a retry, and new in a new episode.
	seeds := []string{string(e.remediation.UID)}
	for _, op := range e.operations {
		seeds = append(seeds, string(op.UID))
	}
	prefix := cmp.Or(template.Metadata.GenerateName, e.remediation.Name+"-")
	name := cmp.Or(template.Metadata.Name, family.Name(prefix, validation.DNS1123SubdomainMaxLength, seeds...))
	return &api.NodeOperation{
		ObjectMeta: family.Metadata(&template.Metadata, name, api.NodeRemediationKind.ControllerRef(e.remediation)),
		Spec:       api.NodeOperationSpec{NodeName: e.node.Name, NodeOperationSpecTemplate: *template.Spec.DeepCopy()},
		Status:     api.NodeOperationStatus{Phase: api.NodeOperationPhasePending},
	}
}
