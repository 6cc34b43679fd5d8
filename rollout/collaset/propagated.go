package collaset

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// On a Karmada hub, a set that is propagated is a template: it runs in the member clusters.
// One that has not started here never does. One that has is treated as paused, since a
// policy must not cost it its pods.

func propagationKinds() []plan.KindInfo {
	return []plan.KindInfo{
		bindingapi.ResourceBindingKind.KindInfo, legacyapi.PropagationBindingKind.KindInfo,
		policyapi.PropagationPolicyKind.KindInfo, policyapi.ClusterPropagationPolicyKind.KindInfo, legacyapi.PropagationPolicyKind.KindInfo,
	}
}

func hasStarted(set *kusion.CollaSet) bool {
	return slices.Contains(set.Finalizers, kusion.CollaSetFinalizer) || set.Status.ObservedGeneration > 0
}

// planTemplate reports whether a set that has not started is a template, and if so returns its plan.
func planTemplate(ctx context.Context, r plan.Reader, set *kusion.CollaSet) (planned plan.Plan, isTemplate bool, err error) {
	if check.NeverPropagated(set.Namespace) {
		return planned, false, nil
	}
	// Its policy may have been created just before it.
	for _, reader := range []plan.Reader{r, plan.Fresh(r)} {
		if bound, err := hasBinding(ctx, reader, set); bound || err != nil {
			return planned, bound, err
		}
		if selected, err := isSelected(ctx, reader, set); selected || err != nil {
			planned.Wait(kusion.CollaSetKind.RefOf(set), ReasonPropagated, "a propagation policy selects it, so it gets no pod here; it has no binding yet")
			return planned, selected, err
		}
	}
	return planned, false, nil
}

func isSelected(ctx context.Context, r plan.Reader, set *kusion.CollaSet) (bool, error) {
	selectors, takesAll, err := readSelectors(ctx, r, set.Namespace)
	kind := kusion.CollaSetKind.GVK
	return takesAll && check.SelectedByDefault(kind.GroupKind(), set) ||
		slices.ContainsFunc(selectors, func(s policyapi.ResourceSelector) bool { return check.ResourceSelector(s).Selects(kind, set) }), err
}

// hasBinding reads trees, so that another object's undecodable binding holds no set.
func hasBinding(ctx context.Context, r plan.Reader, set *kusion.CollaSet) (bool, error) {
	name, kind := set.Name, kusion.CollaSetKind.GVK
	binds := func(binding *unstructured.Unstructured) bool {
		resource := tree.MapAt(binding.Object, "spec", "resource")
		return resource["name"] == name && resource["kind"] == kind.Kind && resource["apiVersion"] == kind.GroupVersion().String()
	}
	for _, info := range []plan.KindInfo{bindingapi.ResourceBindingKind.KindInfo, legacyapi.PropagationBindingKind.KindInfo} {
		bindings := plan.Unstructured(info.GVK)
		found, err := bindings.List(ctx, r, plan.Query{Namespace: set.Namespace, Where: bindings.Where(binds)})
		if err != nil || len(found) > 0 {
			return len(found) > 0, err
		}
	}
	return false, nil
}

// readSelectors returns those of the policies that reach a namespace, and whether a v0.2.0 policy has none.
func readSelectors(ctx context.Context, r plan.Reader, namespace string) (selectors []policyapi.ResourceSelector, takesAll bool, err error) {
	q := plan.Query{Namespace: namespace}
	namespaced, err := policyapi.PropagationPolicyKind.List(ctx, r, q)
	if err != nil {
		return nil, false, err
	}
	for _, p := range namespaced {
		selectors = append(selectors, p.Spec.ResourceSelectors...)
	}
	clusterWide, err := policyapi.ClusterPropagationPolicyKind.List(ctx, r, q)
	if err != nil {
		return nil, false, err
	}
	for _, p := range clusterWide {
		selectors = append(selectors, p.Spec.ResourceSelectors...)
	}
	legacy, err := legacyapi.PropagationPolicyKind.List(ctx, r, q)
	for _, p := range legacy {
		selectors, takesAll = append(selectors, p.Spec.ResourceSelectors...), takesAll || len(p.Spec.ResourceSelectors) == 0
	}
	return selectors, takesAll, err
}

// explainPropagated rewords the wait of a set that is paused only because it is propagated.
func explainPropagated(s *snapshot, planned *plan.Plan) {
	planned.Waiting = slices.DeleteFunc(planned.Waiting, func(w plan.Wait) bool { return w.Reason == ReasonPaused })
	if len(s.pods) > 0 {
		planned.Wait(s.ref, ReasonPropagated, "it runs in the member clusters, so no pod is created, deleted or updated here; delete the pods that it has here, or its policy and binding")
	}
}
