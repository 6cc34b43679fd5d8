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
	"github.com/kubeplan/kubeplan/nodeops/internal/family"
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
	s := &stamper{reader: r, ref: req.Ref}
	if err := s.plan(ctx); err != nil || !slices.ContainsFunc(s.out.Steps, func(step plan.Step) bool { return step.Verb != plan.Patch }) {
		return s.out, err
	}
	// A new remediation may start a repair, and a deleted one takes its operations
	// along, so neither may rest on an old view.
	s = &stamper{reader: r, ref: req.Ref, fresh: true}
	err := s.plan(ctx)
	return s.out, err
}

// stamper is one plan in the making.
type stamper struct {
	reader   plan.Reader
	ref      plan.Ref
	fresh    bool
	template *api.NodeRemediationTemplate
	out      plan.Plan
}

func (s *stamper) plan(ctx context.Context) error {
	found, err := api.NodeRemediationTemplateKind.List(ctx, s.reader, plan.Query{Name: s.ref.Name, Fresh: s.fresh})
	if len(found) != 1 || found[0].DeletionTimestamp != nil {
		return err
	}
	s.template = found[0]
	if errs := s.template.Validate(nil); len(errs) > 0 {
		s.out.Wait(s.ref, plan.ReasonInvalid, "%v", errs.ToAggregate())
		return nil
	}
	nodes, err := kube.NodeKind.List(ctx, s.reader, plan.Query{Labels: labels.SelectorFromValidatedSet(s.template.Spec.NodeSelector), Fresh: s.fresh})
	if err != nil {
		return err
	}
	children, err := family.Children(ctx, s.reader, api.NodeRemediationKind, s.template, plan.Query{Fresh: s.fresh})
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
			s.update(child)
		default:
			unwanted = append(unwanted, child)
		}
	}
	for i, node := range nodes {
		if !served.Has(node.Name) {
			if err := s.create(ctx, node.Name, s.nameFor(node.Name, i == 0, children)); err != nil {
				return err
			}
		}
	}
	return s.prune(ctx, unwanted, selected)
}

func (s *stamper) add(step plan.Step) { s.out.Add(step.InLane(step.Ref.Name)) }

func (s *stamper) update(child *api.NodeRemediation) {
	template := &s.template.Spec.Template
	after := child.DeepCopy()
	after.Spec.NodeRemediationSpecTemplate = *template.Spec.DeepCopy()
	after.Labels, after.Annotations = labels.Merge(child.Labels, template.Metadata.Labels), labels.Merge(child.Annotations, template.Metadata.Annotations)
	s.add(api.NodeRemediationKind.Patch(child, after).Because(ReasonTemplateChanged, "it follows template %s", s.template.Name))
}

// nameFor gives a fixed name to the first node only, and only if no sibling has it.
func (s *stamper) nameFor(node string, first bool, siblings []*api.NodeRemediation) string {
	metadata := &s.template.Spec.Template.Metadata
	if first && metadata.Name != "" && !slices.ContainsFunc(siblings, func(r *api.NodeRemediation) bool { return r.Name == metadata.Name }) {
		return metadata.Name
	}
	return family.Name(cmp.Or(metadata.GenerateName, s.template.Name+"-"+node+"-"), validation.DNS1123SubdomainMaxLength, string(s.template.UID), node)
}

func (s *stamper) create(ctx context.Context, node, name string) error {
	if _, taken, err := api.NodeRemediationKind.Get(ctx, s.reader, "", name); err != nil || taken {
		other := api.NodeRemediationKind.Ref("", name)
		s.out.WaitOn(s.ref, other, ReasonNameTaken, "node %s gets its remediation once %s has gone", node, other)
		return err
	}
	template := &s.template.Spec.Template
	s.add(api.NodeRemediationKind.Create(&api.NodeRemediation{
		ObjectMeta: family.Metadata(&template.Metadata, name, api.NodeRemediationTemplateKind.ControllerRef(s.template)),
		Spec:       api.NodeRemediationSpec{NodeName: node, NodeRemediationSpecTemplate: *template.Spec.DeepCopy()},
	}).Because(ReasonNodeSelected, "template %s selects node %s", s.template.Name, node))
	return nil
}

// prune deletes remediations, but for those whose operation has an unfinished Job.
func (s *stamper) prune(ctx context.Context, unwanted []*api.NodeRemediation, selected sets.Set[string]) error {
	if len(unwanted) == 0 {
		return nil
	}
	working, err := s.working(ctx, unwanted)
	if err != nil {
		return err
	}
	for _, child := range unwanted {
		switch step := api.NodeRemediationKind.Delete(child); {
		case working[child] != nil:
			s.out.WaitOn(step.Ref, *working[child], ReasonJobRunning, "its template deletes it once %s has ended", working[child])
		case selected.Has(child.Spec.NodeName):
			s.add(step.Because(ReasonDuplicate, "node %s has an older remediation", child.Spec.NodeName))
		default:
			s.add(step.Because(ReasonNodeDeselected, "node %s is gone or no longer selected", child.Spec.NodeName))
		}
	}
	return nil
}

// working returns an unfinished Job for each of the remediations that has one.
func (s *stamper) working(ctx context.Context, remediations []*api.NodeRemediation) (map[*api.NodeRemediation]*plan.Ref, error) {
	byUID := make(map[types.UID]*api.NodeRemediation, len(remediations))
	for _, r := range remediations {
		byUID[r.UID] = r
	}
	operations, err := api.NodeOperationKind.List(ctx, s.reader, plan.Query{Fresh: s.fresh})
	if err != nil {
		return nil, err
	}
	working := map[*api.NodeRemediation]*plan.Ref{}
	for _, op := range operations {
		controller := metav1.GetControllerOfNoCopy(op)
		if controller == nil || byUID[controller.UID] == nil || op.Status.Phase.Final() {
			continue
		}
		owned, err := family.Jobs(ctx, s.reader, op)
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(owned, workload.JobUnfinished); i >= 0 {
			working[byUID[controller.UID]] = ptr.To(kube.JobKind.RefOf(owned[i]))
		}
	}
	return working, nil
}
