// Package propagated tells whether an object on a Karmada hub is a template. A template
// runs in the member clusters, so a planner on the hub must not run it as well.
//
// It reads policies and bindings as trees. So one that cannot be decoded holds no other
// object, and a planner need not import Karmada's types.
package propagated

import (
	"context"
	"slices"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
)

const (
	policyVersion  = "policy.karmada.io/v1alpha1"
	bindingVersion = "work.karmada.io/v1alpha2"
	legacyVersion  = "propagationstrategy.karmada.io/v1alpha1"
)

// Hold reports whether a planner must leave a namespaced object alone, and if so returns
// the plan that says why. One that has not started here is held once a policy selects it,
// and one that has started once it has a binding. One that is being deleted is never held.
func Hold(ctx context.Context, r plan.Reader, ref plan.Ref, obj metav1.Object, started bool) (p plan.Plan, held bool, err error) {
	if obj.GetDeletionTimestamp() != nil {
		return p, false, nil
	}
	if started {
		if held, err = HasBinding(ctx, r, ref); held {
			p.Warn(ref, plan.ReasonPropagated, "it runs in the member clusters, so anything that it made here is no longer updated; to run it here again, delete its policy and binding")
		}
		return p, held, err
	}
	// Its policy may have been created just before it.
	for _, reader := range []plan.Reader{r, plan.Fresh(r)} {
		if held, err = HasBinding(ctx, reader, ref); held || err != nil {
			return p, held, err
		}
		if selected, err := selectionOf(ctx, reader, ref, obj); selected != unselected || err != nil {
			p.Wait(ref, plan.ReasonPropagated, "a propagation policy selects it, so it does not run here; it has no binding yet")
			return p, err == nil, err
		}
	}
	return p, false, nil
}

// HasBinding reports whether a namespaced object has a binding, in either of Karmada's APIs.
func HasBinding(ctx context.Context, r plan.Reader, ref plan.Ref) (bool, error) {
	if ref.Namespace == "" || check.NeverPropagated(ref.Namespace) {
		return false, nil
	}
	binds := func(binding *unstructured.Unstructured) bool {
		resource := tree.MapAt(binding.Object, "spec", "resource")
		return resource["name"] == ref.Name && resource["kind"] == ref.GVK.Kind && resource["apiVersion"] == ref.GVK.GroupVersion().String()
	}
	today, legacy := schema.FromAPIVersionAndKind(bindingVersion, "ResourceBinding"), schema.FromAPIVersionAndKind(legacyVersion, "PropagationBinding")
	// Most bindings have the usual name, which spares a search of the namespace.
	for _, q := range []plan.Query{
		{GVK: today, Name: strings.ToLower(ref.Name + "-" + ref.GVK.Kind)},
		{GVK: legacy, Name: strings.ToLower(ref.Namespace + "-" + ref.GVK.Kind + "-" + ref.Name)},
		{GVK: today}, {GVK: legacy},
	} {
		kind := plan.Unstructured(q.GVK)
		q.Namespace, q.Where = ref.Namespace, kind.Where(binds)
		if bindings, err := kind.List(ctx, r, q); err != nil || len(bindings) > 0 {
			return len(bindings) > 0, err
		}
	}
	return false, nil
}

// OnlyByDefault reports whether a v0.2.0 policy that has no selector takes an object, and no other policy does.
func OnlyByDefault(ctx context.Context, r plan.Reader, ref plan.Ref, obj metav1.Object) (bool, error) {
	selected, err := selectionOf(ctx, r, ref, obj)
	return selected == byDefault, err
}

// selection is how a policy takes an object. Of several, the greatest counts.
type selection int

const (
	unselected selection = iota
	byDefault
	bySelector
)

func selectionOf(ctx context.Context, r plan.Reader, ref plan.Ref, obj metav1.Object) (selected selection, err error) {
	if check.NeverPropagated(ref.Namespace) {
		return unselected, nil
	}
	for _, q := range []plan.Query{
		{GVK: schema.FromAPIVersionAndKind(policyVersion, "PropagationPolicy"), Namespace: ref.Namespace},
		{GVK: schema.FromAPIVersionAndKind(policyVersion, "ClusterPropagationPolicy")},
		{GVK: schema.FromAPIVersionAndKind(legacyVersion, "PropagationPolicy"), Namespace: ref.Namespace},
	} {
		policies, err := plan.Unstructured(q.GVK).List(ctx, r, q)
		if err != nil {
			return unselected, err
		}
		for _, policy := range policies {
			selected = max(selected, selectionBy(policy, ref.GVK, obj))
		}
	}
	return selected, nil
}

func selectionBy(policy *unstructured.Unstructured, kind schema.GroupVersionKind, obj metav1.Object) selection {
	var spec struct {
		ResourceSelectors []check.ResourceSelector `json:"resourceSelectors"`
	}
	if runtime.DefaultUnstructuredConverter.FromUnstructured(tree.MapAt(policy.Object, "spec"), &spec) != nil {
		return unselected
	}
	switch {
	case slices.ContainsFunc(spec.ResourceSelectors, func(s check.ResourceSelector) bool { return s.Selects(kind, obj) }):
		return bySelector
	case len(spec.ResourceSelectors) == 0 && policy.GetAPIVersion() == legacyVersion && check.SelectedByDefault(kind.GroupKind(), obj):
		return byDefault
	}
	return unselected
}
