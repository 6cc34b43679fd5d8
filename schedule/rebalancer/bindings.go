package rebalancer

import (
	"context"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	appsapi "github.com/kubeplan/kubeplan/types/karmada/apps/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// binding is a ResourceBinding or, without a namespace, a ClusterResourceBinding.
type binding struct{ *bindingapi.ResourceBinding }

// keyOf names a template in any of its versions.
func keyOf(w appsapi.ObjectReference) plan.Ref {
	return plan.Ref{GVK: schema.FromAPIVersionAndKind(w.APIVersion, w.Kind).GroupKind().WithVersion(""), Namespace: w.Namespace, Name: w.Name}
}

// readBindings returns the bindings of the workloads' namespaces, by [keyOf] their templates.
func readBindings(ctx context.Context, r plan.Reader, workloads []appsapi.ObjectReference) (map[plan.Ref]binding, error) {
	namespaces, bindings := sets.New[string](), map[plan.Ref]binding{}
	for _, w := range workloads {
		namespaces.Insert(w.Namespace)
	}
	for _, namespace := range sets.List(namespaces) {
		list, err := listBindings(ctx, r, namespace)
		if err != nil {
			return nil, err
		}
		for _, b := range list {
			if template := b.Spec.Resource; b.DeletionTimestamp == nil {
				bindings[keyOf(appsapi.ObjectReference{APIVersion: template.APIVersion, Kind: template.Kind, Namespace: namespace, Name: template.Name})] = binding{b}
			}
		}
	}
	return bindings, nil
}

func listBindings(ctx context.Context, r plan.Reader, namespace string) (list []*bindingapi.ResourceBinding, err error) {
	if namespace != "" {
		return bindingapi.ResourceBindingKind.List(ctx, r, plan.Query{Namespace: namespace})
	}
	scoped, err := bindingapi.ClusterResourceBindingKind.List(ctx, r, plan.Query{})
	for _, b := range scoped {
		list = append(list, (*bindingapi.ResourceBinding)(b))
	}
	return list, err
}

// ask has the binding placed from scratch, unless it waits for that already.
func (b binding) ask(out *plan.Plan, by plan.Ref, now metav1.Time) {
	asked, last := b.Spec.RescheduleTriggeredAt, b.Status.LastScheduledTime
	if asked != nil && (last == nil || last.Before(asked)) {
		return
	}
	// Only a time after the last placement counts, and both are in whole seconds.
	if last != nil && !last.Before(&now) {
		now = metav1.NewTime(last.Add(time.Second))
	}
	after := b.DeepCopy()
	after.Spec.RescheduleTriggeredAt = &now
	step := bindingapi.ResourceBindingKind.Patch(b.ResourceBinding, after)
	if b.Namespace == "" {
		step = bindingapi.ClusterResourceBindingKind.Patch((*bindingapi.ClusterResourceBinding)(b.ResourceBinding), (*bindingapi.ClusterResourceBinding)(after))
	}
	out.Add(step.Because(ReasonRebalanceAsked, "%s has it placed from scratch", by).InLane(step.Ref.String()))
	if b.Spec.Placement == nil {
		out.Warn(by, plan.ReasonNoEffect, "%s has no placement, so its clusters stay as they are", step.Ref)
	}
}
