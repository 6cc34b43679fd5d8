package remediation

import (
	"cmp"
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/nodeops/internal/dependents"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// TemplatePlanner keeps exactly one NodeRemediation for each node that a
// NodeRemediationTemplate selects.
type TemplatePlanner struct{ _ base.Room }

// Info implements [plan.Planner].
func (TemplatePlanner) Info() plan.Info {
	return plan.Info{
		Name:   "noderemediationtemplate",
		For:    []plan.KindInfo{api.NodeRemediationTemplateKind.KindInfo},
		Reads:  []plan.KindInfo{kube.NodeKind.KindInfo, kube.JobKind.KindInfo, api.NodeOperationKind.KindInfo, api.NodeRemediationKind.KindInfo},
		Writes: []plan.Access{api.NodeRemediationKind.Allow(plan.Create, plan.Patch, plan.Delete)},
	}
}

// Plan implements [plan.Planner].
func (TemplatePlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	ps := &templatePass{reader: r, ref: req.Ref}
	if err := ps.plan(ctx); err != nil || !slices.ContainsFunc(ps.out.Steps, func(step plan.Step) bool { return step.Verb != plan.Patch }) {
		return ps.out, err
	}
	// A new remediation may start a repair, and a deleted one takes its operations
	// along, so neither may rest on an old view.
	ps = &templatePass{reader: r, ref: req.Ref, fresh: true}
	err := ps.plan(ctx)
	return ps.out, err
}

// templatePass is one plan in the making.
type templatePass struct {
	reader   plan.Reader
	ref      plan.Ref
	fresh    bool
	template *api.NodeRemediationTemplate
	out      plan.Plan
}

func (ps *templatePass) plan(ctx context.Context) error {
	found, err := api.NodeRemediationTemplateKind.List(ctx, ps.reader, plan.Query{Name: ps.ref.Name, Fresh: ps.fresh})
	if len(found) != 1 || found[0].DeletionTimestamp != nil {
		return err
	}
	ps.template = found[0]
	if errs := ps.template.Validate(nil); len(errs) > 0 {
		ps.out.Wait(ps.ref, plan.ReasonInvalid, "%v", errs.ToAggregate())
		return nil
	}
	nodes, err := kube.NodeKind.List(ctx, ps.reader, plan.Query{Labels: labels.SelectorFromValidatedSet(ps.template.Spec.NodeSelector), Fresh: ps.fresh})
	if err != nil {
		return err
	}
	children, err := dependents.Of(ctx, ps.reader, api.NodeRemediationKind, ps.template, plan.Query{Fresh: ps.fresh})
	if err != nil {
		return err
	}
	selected, served := sets.New[string](), sets.New[string]()
	for _, node := range nodes {
		selected.Insert(node.Name)
	}
	var unwanted []*api.NodeRemediation
	for _, child := range children {
		switch node := child.Spec.NodeName; {
		case child.DeletionTimestamp != nil:
		case selected.Has(node) && !served.Has(node):
			served.Insert(node)
			ps.update(child)
		default:
			unwanted = append(unwanted, child)
		}
	}
	for i, node := range nodes {
		if !served.Has(node.Name) {
			if err := ps.create(ctx, node.Name, ps.nameFor(node.Name, i == 0, children)); err != nil {
				return err
			}
		}
	}
	return ps.prune(ctx, unwanted, selected)
}

func (ps *templatePass) add(step plan.Step) { ps.out.Add(step.InLane(step.Ref.Name)) }

func (ps *templatePass) update(child *api.NodeRemediation) {
	template := &ps.template.Spec.Template
	after := child.DeepCopy()
	after.Spec.NodeRemediationSpecTemplate = *template.Spec.DeepCopy()
	after.Labels, after.Annotations = labels.Merge(child.Labels, template.Metadata.Labels), labels.Merge(child.Annotations, template.Metadata.Annotations)
	ps.add(api.NodeRemediationKind.Patch(child, after).Because(ReasonTemplateChanged, "it follows template %s", ps.template.Name))
}

// nameFor gives a fixed name to the first node only, and only if no sibling has it.
func (ps *templatePass) nameFor(node string, first bool, siblings []*api.NodeRemediation) string {
	metadata := &ps.template.Spec.Template.Metadata
	if first && metadata.Name != "" && !slices.ContainsFunc(siblings, func(r *api.NodeRemediation) bool { return r.Name == metadata.Name }) {
		return metadata.Name
	}
	return dependents.Name(cmp.Or(metadata.GenerateName, ps.template.Name+"-"+node+"-"), validation.DNS1123SubdomainMaxLength, string(ps.template.UID), node)
}

func (ps *templatePass) create(ctx context.Context, node, name string) error {
	if _, taken, err := api.NodeRemediationKind.Get(ctx, ps.reader, "", name); err != nil || taken {
		other := api.NodeRemediationKind.Ref("", name)
		ps.out.WaitOn(ps.ref, other, ReasonNameTaken, "node %s gets its remediation once %s has gone", node, other)
		return err
	}
	template := &ps.template.Spec.Template
	ps.add(api.NodeRemediationKind.Create(&api.NodeRemediation{
		ObjectMeta: dependents.Metadata(&template.Metadata, name, api.NodeRemediationTemplateKind.ControllerRef(ps.template)),
		Spec:       api.NodeRemediationSpec{NodeName: node, NodeRemediationSpecTemplate: *template.Spec.DeepCopy()},
	}).Because(ReasonNodeSelected, "template %s selects node %s", ps.template.Name, node))
	return nil
}

// prune deletes remediations, but for those whose operation has an unfinished Job.
func (ps *templatePass) prune(ctx context.Context, unwanted []*api.NodeRemediation, selected sets.Set[string]) error {
	if len(unwanted) == 0 {
		return nil
	}
	working, err := ps.working(ctx, unwanted)
	if err != nil {
		return err
	}
	for _, child := range unwanted {
		switch step := api.NodeRemediationKind.Delete(child); {
		case working[child] != nil:
			ps.out.WaitOn(step.Ref, *working[child], ReasonJobRunning, "its template deletes it once %s has ended", working[child])
		case selected.Has(child.Spec.NodeName):
			ps.add(step.Because(ReasonDuplicate, "node %s has an older remediation", child.Spec.NodeName))
		default:
			ps.add(step.Because(ReasonNodeDeselected, "node %s is gone or no longer selected", child.Spec.NodeName))
		}
	}
	return nil
}

// working returns an unfinished Job for each of the remediations that has one.
func (ps *templatePass) working(ctx context.Context, remediations []*api.NodeRemediation) (map[*api.NodeRemediation]*plan.Ref, error) {
	byUID := make(map[types.UID]*api.NodeRemediation, len(remediations))
	for _, r := range remediations {
		byUID[r.UID] = r
	}
	operations, err := api.NodeOperationKind.List(ctx, ps.reader, plan.Query{Fresh: ps.fresh})
	if err != nil {
		return nil, err
	}
	working := map[*api.NodeRemediation]*plan.Ref{}
	for _, op := range operations {
		controller := metav1.GetControllerOfNoCopy(op)
		if controller == nil || byUID[controller.UID] == nil || op.Status.Phase.Final() {
			continue
		}
		owned, err := dependents.Jobs(ctx, ps.reader, op)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(owned, workload.JobUnfinished); i >= 0 {
			working[byUID[controller.UID]] = ptr.To(kube.JobKind.RefOf(owned[i]))
		}
	}
	return working, nil
}
