package hub

import (
	"cmp"
	"context"
	"reflect"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// claim names the policy that has claimed the binding. It has no name if none has.
func (b *binding) claim() plan.Ref {
	if !b.legacy() {
		return annotatedClaim(b.ref.Namespace, b.Annotations)
	}
	// The label may be cut short, but the owner's name is whole.
	if owner := metav1.GetControllerOfNoCopy(b); owner != nil && isLegacyPolicy(*owner) {
		return legacyapi.PropagationPolicyKind.Ref(b.Namespace, owner.Name)
	}
	return labelledClaim(b.Namespace, b.Labels[legacyapi.CreatedByLabel])
}

func (b *binding) claimed() bool { return b.claim().Name != "" }

// released reports whether the binding goes on with the placement of a policy that
// it no longer has.
func (b *binding) released() bool { return b.Spec.Placement != nil && !b.claimed() }

func annotatedClaim(namespace string, annotations map[string]string) plan.Ref {
	name := annotations[policyapi.PropagationPolicyNameAnnotation]
	if name != "" && namespace != "" && cmp.Or(annotations[policyapi.PropagationPolicyNamespaceAnnotation], namespace) == namespace {
		return policyapi.PropagationPolicyKind.Ref(namespace, name)
	}
	return policyapi.ClusterPropagationPolicyKind.Ref("", annotations[policyapi.ClusterPropagationPolicyAnnotation])
}

func labelledClaim(namespace, value string) plan.Ref {
	if name, ok := strings.CutPrefix(value, namespace+"."); ok && namespace != "" {
		return legacyapi.PropagationPolicyKind.Ref(namespace, name)
	}
	return plan.Ref{}
}

func isLegacyPolicy(owner metav1.OwnerReference) bool {
	return schema.FromAPIVersionAndKind(owner.APIVersion, owner.Kind) == legacyapi.PropagationPolicyKind.GVK
}

// setClaim marks the binding as the policy's, or as nobody's if that is nil.
func (b *binding) setClaim(p *policy) {
	if b.legacy() {
		delete(b.Labels, legacyapi.CreatedByLabel)
		b.OwnerReferences = slices.DeleteFunc(b.OwnerReferences, isLegacyPolicy)
		if p != nil {
			metav1.SetMetaDataLabel(&b.ObjectMeta, legacyapi.CreatedByLabel, createdBy(p.ref.Namespace, p.ref.Name))
			b.setController(p.stored, p.ref.GVK)
		}
		return
	}
	delete(b.Annotations, policyapi.PropagationPolicyNamespaceAnnotation)
	delete(b.Annotations, policyapi.PropagationPolicyNameAnnotation)
	delete(b.Annotations, policyapi.ClusterPropagationPolicyAnnotation)
	switch {
	case p == nil:
	case p.namespaced():
		metav1.SetMetaDataAnnotation(&b.ObjectMeta, policyapi.PropagationPolicyNamespaceAnnotation, p.ref.Namespace)
		metav1.SetMetaDataAnnotation(&b.ObjectMeta, policyapi.PropagationPolicyNameAnnotation, p.ref.Name)
	default:
		metav1.SetMetaDataAnnotation(&b.ObjectMeta, policyapi.ClusterPropagationPolicyAnnotation, p.ref.Name)
	}
}

func (b *binding) setController(owner plan.Object, kind schema.GroupVersionKind) {
	reference := *metav1.NewControllerRef(owner, kind)
	// Blocking needs rights over the owner's finalizers, and an owner may be of any kind.
	reference.BlockOwnerDeletion = nil
	if old := metav1.GetControllerOfNoCopy(b); old == nil {
		b.OwnerReferences = append(b.OwnerReferences, reference)
	} else if old.UID != reference.UID || old.APIVersion != reference.APIVersion {
		*old = reference
	}
}

// copyPolicy copies what a binding takes from its policy. A v0.2.0 binding has it
// in memory only.
func (b *binding) copyPolicy(p *policy) {
	from, spec := p.spec, &b.Spec
	spec.Placement = &from.Placement
	spec.SchedulerName = from.SchedulerName
	spec.Failover = from.Failover
	spec.PropagateDeps = from.PropagateDeps || from.Association
	spec.ConflictResolution = cmp.Or(from.ConflictResolution, policyapi.ConflictAbort)
	spec.PreserveResourcesOnDeletion = from.PreserveResourcesOnDeletion
	b.copySuspension(p)
}

// copySuspension leaves the binding's own suspension of scheduling alone.
func (b *binding) copySuspension(p *policy) {
	spec := &b.Spec
	suspension := bindingapi.Suspension{Suspension: ptr.Deref(p.spec.Suspension, policyapi.Suspension{})}
	if spec.Suspension != nil {
		suspension.Scheduling = spec.Suspension.Scheduling
	}
	spec.Suspension = nil
	if suspension != (bindingapi.Suspension{}) {
		spec.Suspension = &suspension
	}
}

// readLegacyPolicy completes a v0.2.0 binding from its policy. It reports false if
// the binding is claimed by a policy that is gone or invalid.
func (b *binding) readLegacyPolicy(ctx context.Context, r plan.Reader) (bool, error) {
	if !b.legacy() || !b.claimed() {
		return true, nil
	}
	p, err := readPolicy(ctx, r, b.claim())
	if p == nil || len(p.validate()) > 0 {
		return false, err
	}
	b.copyPolicy(p)
	return true, nil
}

// holder returns the best policy whose claim on the template stands, if any does.
func (s *templateView) holder(ctx context.Context, r plan.Reader) (*policy, error) {
	var claims []plan.Ref
	for _, b := range s.bindings {
		claims = append(claims, b.claim())
	}
	if len(s.bindings) == 0 {
		claims = []plan.Ref{
			annotatedClaim(s.ref.Namespace, s.template.GetAnnotations()),
			labelledClaim(s.ref.Namespace, s.template.GetLabels()[legacyapi.DrivenByLabel]),
		}
	}
	var best *policy
	for _, claim := range claims {
		p, err := readPolicy(ctx, r, claim)
		if err != nil {
			return nil, err
		}
		if p.keeps(s.ref, s.template) && p.outranks(best, s.ref, s.template) {
			best = p
		}
	}
	return best, nil
}

// winner returns the best policy that selects the template and may take it from
// the holder. Failing that it returns the holder, which may be nil.
func (s *templateView) winner(ctx context.Context, r plan.Reader, holder *policy) (*policy, error) {
	var best *policy
	for _, kind := range policyKinds() {
		all := plan.Ref{GVK: kind.GVK}
		if !kind.ClusterScoped {
			all.Namespace = s.ref.Namespace
			if all.Namespace == "" {
				continue
			}
		}
		policies, err := readPolicies(ctx, r, all)
		if err != nil {
			return nil, err
		}
		for i := range policies {
			p := &policies[i]
			if p.precision(s.ref, s.template) != noMatch && (holder == nil || p.preempts(holder)) && p.outranks(best, s.ref, s.template) {
				best = p
			}
		}
	}
	return cmp.Or(best, holder), nil
}

// hasOverrides reports whether the policy's dependentOverrides exist, and waits if not.
func (s *templateView) hasOverrides(ctx context.Context, r plan.Reader, p *policy, out *plan.Plan) (bool, error) {
	kinds := []plan.KindInfo{policyapi.ClusterOverridePolicyKind.KindInfo}
	if p.namespaced() {
		kinds = []plan.KindInfo{policyapi.OverridePolicyKind.KindInfo, legacyapi.OverridePolicyKind.KindInfo}
	}
	var missing []string
	for _, name := range p.spec.DependentOverrides {
		found, err := readOverrides(ctx, r, kinds, plan.Query{Namespace: p.ref.Namespace, Name: name})
		if err != nil {
			return false, err
		}
		if len(found) == 0 {
			missing = append(missing, name)
		}
	}
	if len(missing) > 0 {
		out.WaitOn(s.ref, p.ref, ReasonDependentOverrides, "%s waits until %s %s exists", p.ref, kinds[0].GVK.Kind, brief.List(missing))
	}
	return len(missing) == 0, nil
}

// readOverrides returns the override policies of these kinds that match the query.
func readOverrides(ctx context.Context, r plan.Reader, kinds []plan.KindInfo, q plan.Query) ([]plan.Object, error) {
	var all []plan.Object
	for _, kind := range kinds {
		if !kind.ClusterScoped && q.Namespace == "" {
			continue
		}
		list, err := plan.Kind[plan.Object]{KindInfo: kind}.List(ctx, r, q)
		if err != nil {
			return nil, err
		}
		for _, obj := range list {
			if typed := kind.New(); reflect.TypeOf(obj) != reflect.TypeOf(typed) {
				if err := plan.Convert(obj, typed, kind.GVK); err != nil {
					return nil, err
				}
				obj = typed
			}
			all = append(all, obj)
		}
	}
	return all, nil
}
