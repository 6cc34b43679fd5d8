package hub

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// bindRequest asks for a template's binding to be brought up to date.
type bindRequest struct {
	template plan.Ref
	// preempt asks only whether another policy takes the template from its holder.
	preempt bool
	// dependant names a binding that needs the template and is not on record yet.
	dependant string
}

// templateView is a template and the bindings that have its names.
type templateView struct {
	ref plan.Ref
	// template is nil if the object is missing or being deleted.
	template *unstructured.Unstructured
	// interpreter is set once a policy has won the template.
	interpreter Interpreter
	// bindings are the template's own: two during a handover, today's first.
	bindings []*binding
	// conflicts have one of its names, but are another template's or being deleted.
	conflicts []*binding
	// needsFreshRead is set by a plan that would do harm if it came from an old view.
	needsFreshRead bool
}

func readTemplateView(ctx context.Context, r plan.Reader, ref plan.Ref) (*templateView, error) {
	template, err := readTemplate(ctx, r, ref)
	if err != nil {
		return nil, err
	}
	s := &templateView{ref: ref, template: template}
	for _, legacy := range dialectsIn(ref.Namespace) {
		b, err := readBinding(ctx, r, bindingRef(ref, legacy))
		switch {
		case err != nil:
			return nil, err
		case b == nil:
		case b.deleting() || b.template() != ref:
			s.conflicts = append(s.conflicts, b)
		default:
			s.bindings = append(s.bindings, b)
		}
	}
	return s, nil
}

// dialectsIn lists the values of "legacy" that a binding in the namespace can have.
func dialectsIn(namespace string) []bool {
	if namespace == "" {
		return []bool{false}
	}
	return []bool{false, true}
}

func (p BindingPlanner) bind(ctx context.Context, r plan.Reader, req bindRequest, out *plan.Plan) error {
	if !propagatable(req.template) {
		return nil
	}
	var planned plan.Plan
	// What a cache lacks may still exist, so a plan that could do harm is made again without one.
	for _, reader := range []plan.Reader{r, plan.Fresh(r)} {
		s, err := readTemplateView(ctx, reader, req.template)
		if err != nil {
			return err
		}
		planned = plan.Plan{}
		if err := p.planTemplate(ctx, reader, s, req, &planned); err != nil {
			return err
		}
		if !s.needsFreshRead || len(planned.Steps) == 0 {
			break
		}
	}
	for i := range planned.Steps {
		planned.Steps[i].Lane = req.template.String()
	}
	out.Append(planned)
	return nil
}

func (p BindingPlanner) planTemplate(ctx context.Context, r plan.Reader, s *templateView, req bindRequest, out *plan.Plan) error {
	if s.template == nil {
		for _, b := range s.bindings {
			if b.claimed() || b.Spec.Resource.UID != "" || b.legacy() && len(b.Spec.RequiredBy) > 0 {
				s.remove(b, out, ReasonTemplateDeleted, "its template is deleted")
			}
		}
		return nil
	}
	if slices.ContainsFunc(s.bindings, func(b *binding) bool { _, found := b.blocked(); return found }) {
		return nil
	}
	// A Job or Pod that is made again under its old name is a new run, and takes nothing over.
	if i := slices.IndexFunc(s.bindings, func(b *binding) bool { return isOfEarlierRun(b, s.template) }); i >= 0 {
		s.remove(s.bindings[i], out, ReasonTemplateDeleted, "its template is deleted")
		return nil
	}
	holder, err := s.holder(ctx, r)
	if err != nil {
		return err
	}
	winner := holder
	if holder == nil || len(s.bindings) == 0 || req.preempt {
		winner, err = s.winner(ctx, r, holder)
		if err != nil {
			return err
		}
	}
	if req.preempt && (holder == nil || winner == holder) {
		return nil
	}
	// The policy's own request reports why it is stalled.
	stalled := winner != nil && (len(winner.validate()) > 0 || len(winner.misplacing()) > 0)
	if winner != nil && !stalled {
		if ready, err := s.hasOverrides(ctx, r, winner, out); !ready {
			return err
		}
	}
	dependants, err := p.dependants(ctx, r, s, req.dependant)
	if err != nil {
		return err
	}
	if stalled {
		p.followDependants(s, dependants, out)
		return nil
	}
	current := s.choose(winner, dependants, out)
	if current == nil {
		return nil
	}
	if winner != nil {
		s.interpreter, err = p.Interpreters.forTemplate(ctx, r, s.ref.GVK, s.template)
		if err != nil {
			return err
		}
	}
	p.update(s, current, winner, dependants, out)
	return p.handOver(ctx, r, s, current, winner, out)
}

// followDependants changes only what dependants give to a binding. A policy that
// cannot act must not keep an object from the workloads that need it.
func (p BindingPlanner) followDependants(s *templateView, dependants []*binding, out *plan.Plan) {
	switch old := s.choose(nil, dependants, out); {
	case old == nil:
	case !old.claimed():
		p.update(s, old, nil, dependants, out)
	default:
		b := old.clone()
		b.setDependants(dependants)
		s.needsFreshRead = s.needsFreshRead || b.shrinksFrom(old)
		plannerstatus.AddIfFits(out, b.write().Because(ReasonDependantsChanged, "%s", describeDependants(b)))
	}
}

func (b *binding) shrinksFrom(old *binding) bool {
	return len(b.Spec.RequiredBy) < len(old.Spec.RequiredBy) || !sets.New(b.targets()...).HasAll(old.targets()...)
}

// policyDiffers reports a change that could remove objects from a member, which an
// old view of the policy must not make.
func (b *binding) policyDiffers(old *binding) bool {
	now, was := &b.Spec, &old.Spec
	return !b.legacy() && (now.PropagateDeps != was.PropagateDeps ||
		!equality.Semantic.DeepEqual(now.Suspension, was.Suspension) ||
		!equality.Semantic.DeepEqual(now.Failover, was.Failover) ||
		!equality.Semantic.DeepEqual(now.Placement, was.Placement) ||
		!equality.Semantic.DeepEqual(now.PreserveResourcesOnDeletion, was.PreserveResourcesOnDeletion))
}

func (s *templateView) remove(b *binding, out *plan.Plan, reason plan.Reason, format string, args ...any) {
	s.needsFreshRead = true
	out.Add(b.remove().Because(reason, format, args...))
}

// choose returns the binding to keep, which may be a new one. It returns nil if
// none is called for, or if its name is not free.
func (s *templateView) choose(winner *policy, dependants []*binding, out *plan.Plan) *binding {
	var legacy bool
	switch {
	case winner != nil:
		legacy = winner.legacy()
	case len(s.bindings) > 0:
		return s.bindings[0]
	case len(dependants) > 0:
		legacy = dependants[0].legacy()
	default:
		return nil
	}
	ref := bindingRef(s.ref, legacy)
	isChosen := func(b *binding) bool { return b.ref == ref }
	if i := slices.IndexFunc(s.bindings, isChosen); i >= 0 {
		return s.bindings[i]
	}
	i := slices.IndexFunc(s.conflicts, isChosen)
	if i < 0 {
		// A second binding begins a handover, which ends with the first one's deletion.
		s.needsFreshRead = len(s.bindings) > 0
		return newBinding(ref)
	}
	conflict := s.conflicts[i]
	switch {
	case conflict.deleting():
	case s.displaces(conflict):
		s.needsFreshRead = true
		return conflict
	default:
		out.WaitOn(s.ref, ref, ReasonNameConflict, "%s belongs to %s of %s; rename one of the two objects",
			ref, conflict.template(), conflict.Spec.Resource.APIVersion)
	}
	return nil
}

// displaces reports whether the template gets a binding's name that another has.
func (s *templateView) displaces(conflict *binding) bool {
	other := conflict.template()
	if other.GVK.Kind != s.ref.GVK.Kind || other.Name != s.ref.Name {
		return false // Its Works have other names, and would be left behind.
	}
	// A policy that moves to another version of the same object releases the first.
	return other.GVK.Group == s.ref.GVK.Group && conflict.released() || s.ref.GVK.GroupVersion().String() < conflict.Spec.Resource.APIVersion
}

// update plans the write that the chosen binding needs.
func (p BindingPlanner) update(s *templateView, old *binding, winner *policy, dependants []*binding, out *plan.Plan) {
	if winner == nil && len(dependants) == 0 {
		switch {
		case old.legacy() && old.claimed():
			s.remove(old, out, ReasonReleased, "no policy selects its template any more")
			return
		case len(old.Spec.RequiredBy) > 0 && old.Spec.Placement == nil && len(old.Spec.Clusters) == 0:
			s.remove(old, out, ReasonDependantsChanged, "nothing depends on its template any more")
			return
		case !old.claimed() && len(old.Spec.RequiredBy) == 0:
			return
		}
	}
	b := old.clone()
	b.setClaim(winner)
	if winner != nil {
		if err := s.copyDemand(b); err != nil {
			out.Wait(s.ref, plan.ReasonInvalid, "%v", err)
			return
		}
		b.copyPolicy(winner)
	} else if b.legacy() && old.claimed() {
		b.Spec.Clusters = nil
	}
	b.setDependants(dependants)
	b.setTemplate(s.ref, s.template)

	claimChanged := b.claim() != old.claim()
	templateDiffers := old.Spec.Resource.UID != b.Spec.Resource.UID || !b.legacy() && b.Spec.Replicas < old.Spec.Replicas
	if old.stored != nil && (claimChanged || templateDiffers || b.shrinksFrom(old) || b.policyDiffers(old)) {
		s.needsFreshRead = true
	}
	step := b.write()
	switch {
	case claimChanged && winner != nil:
		step = step.Because(ReasonClaimed, "%s claims %s", winner.ref, s.ref)
	case claimChanged:
		step = step.Because(ReasonReleased, "%s no longer selects its template", old.claim())
	case equality.Semantic.DeepEqual(old.Spec.RequiredBy, b.Spec.RequiredBy):
		step = step.Because(ReasonBindingChanged, "follow an edit of the template or the policy")
	default:
		step = step.Because(ReasonDependantsChanged, "%s", describeDependants(b))
	}
	plannerstatus.AddIfFits(out, step)
}

func (b *binding) setTemplate(ref plan.Ref, template plan.Object) {
	resource := &b.Spec.Resource
	resource.APIVersion, resource.Kind = ref.GVK.ToAPIVersionAndKind()
	resource.Namespace, resource.Name = ref.Namespace, ref.Name
	if b.legacy() {
		b.addTemplateAsOwner(template.GetUID())
	} else {
		resource.UID = template.GetUID()
		b.setController(template, ref.GVK)
	}
	b.addMarks(template.GetUID())
}

// addTemplateAsOwner keeps the garbage collector from deleting a v0.2.0 binding along with its
// policies, before another has taken over. The planner deletes it if none does.
func (b *binding) addTemplateAsOwner(uid types.UID) {
	resource := b.Spec.Resource
	others := slices.DeleteFunc(b.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Kind == resource.Kind && owner.Name == resource.Name
	})
	b.OwnerReferences = append(others, metav1.OwnerReference{APIVersion: resource.APIVersion, Kind: resource.Kind, Name: resource.Name, UID: uid})
}

// copyDemand copies the template's replicas and the request of one of them.
func (s *templateView) copyDemand(b *binding) error {
	demand, err := s.interpreter.demand(s.ref.GVK.GroupKind(), s.template)
	if err != nil {
		return err
	}
	b.Spec.Replicas = demand.Replicas
	if b.Spec.ReplicaRequirements == nil && len(demand.Request) > 0 {
		b.Spec.ReplicaRequirements = &bindingapi.ReplicaRequirements{}
	}
	if b.Spec.ReplicaRequirements != nil {
		b.Spec.ReplicaRequirements.ResourceRequest = demand.Request
	}
	return nil
}
