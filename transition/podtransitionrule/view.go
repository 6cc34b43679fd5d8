package podtransitionrule

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// view is the pods that a namespace's objects have to do with, some of them read past the cache.
type view struct {
	reader    plan.Reader
	namespace string
	// pods is sorted by name.
	pods []*corev1.Pod
	// confirmed holds the selectors whose pods were read past the cache, as text.
	confirmed sets.Set[string]
}

// read takes from the cache the pods that an object selects, and those that have a note to take off.
func (v *view) read(ctx context.Context, objects []*v1alpha1.PodTransitionRule) (err error) {
	selectors := make([]labels.Selector, len(objects))
	for i, object := range objects {
		selectors[i] = match.Selector(object.Spec.Selector)
	}
	concerned := func(pod plan.Object) bool {
		if slices.ContainsFunc(selectors, func(s labels.Selector) bool { return s.Matches(labels.Set(pod.GetLabels())) }) {
			return true
		}
		for key := range pod.GetAnnotations() {
			if podrecord.IsVerdictKey(key) {
				return true
			}
		}
		return false
	}
	v.pods, err = kube.PodKind.List(ctx, v.reader, plan.Query{Namespace: v.namespace, Where: concerned})
	return err
}

func (v *view) isConfirmed(selector labels.Selector) bool {
	_, selectsAny := selector.Requirements()
	return !selectsAny || v.confirmed.HasAny(selector.String(), labels.Everything().String())
}

// confirm reads a selector's pods again, past the cache.
func (v *view) confirm(ctx context.Context, selector labels.Selector) error {
	pods, err := kube.PodKind.List(ctx, v.reader, plan.Query{Namespace: v.namespace, Labels: selector, Fresh: true})
	if err != nil {
		return err
	}
	listed := make(sets.Set[string], len(pods))
	for _, pod := range pods {
		listed.Insert(pod.Name)
	}
	for _, pod := range v.pods {
		keep := !listed.Has(pod.Name)
		if keep && selector.Matches(labels.Set(pod.Labels)) {
			// It is gone, or has other labels now, by which it may hold another object's slot.
			pod, keep, err = kube.PodKind.GetFresh(ctx, v.reader, v.namespace, pod.Name)
			if err != nil {
				return err
			}
		}
		if keep {
			pods = append(pods, pod)
		}
	}
	slices.SortFunc(pods, func(a, b *corev1.Pod) int { return strings.Compare(a.Name, b.Name) })
	v.pods = pods
	v.confirmed.Insert(selector.String())
	return nil
}

// owner is a CollaSet, and how many pods it lacks.
type owner struct {
	set     *v1alpha1.CollaSet
	missing int
}

// readOwner returns the CollaSet that a controller reference names, with no pod counted
// yet, or nil.
func (v *view) readOwner(ctx context.Context, ref *metav1.OwnerReference) (*owner, error) {
	if ref.Kind != v1alpha1.CollaSetKind.GVK.Kind {
		return nil, nil
	}
	found, err := v1alpha1.CollaSetKind.List(ctx, v.reader, plan.Query{Namespace: v.namespace, Name: ref.Name, Wakes: plan.SpecChanges})
	if len(found) == 0 || found[0].UID != ref.UID {
		return nil, err
	}
	set := found[0]
	o := &owner{set: set}
	if set.Spec.Replicas != nil && set.DeletionTimestamp == nil {
		o.missing = int(*set.Spec.Replicas)
	}
	return o, nil
}

// countOthers counts the pods of a set that are not in view and need not be. They make
// room in a budget, so a view that is being confirmed does not take the cache's word for them.
//
// A selected pod that is newer than the view is left out, and so stays missing: no
// budget would count it as unavailable.
func (s *snapshot) countOthers(ctx context.Context, v *view, set *v1alpha1.CollaSet) (int, error) {
	q := plan.Query{Namespace: v.namespace, Owner: set.UID, Where: func(pod plan.Object) bool {
		selects := func(o *ruleObject) bool { return o.selector.Matches(labels.Set(pod.GetLabels())) }
		return s.byName[pod.GetName()] == nil && metav1.IsControlledBy(pod, set) && !slices.ContainsFunc(s.objects, selects)
	}}
	others, err := kube.PodKind.List(ctx, v.reader, q)
	if len(others) > 0 && len(v.confirmed) > 0 {
		q.Fresh = true
		others, err = kube.PodKind.List(ctx, v.reader, q)
	}
	return len(others), err
}
