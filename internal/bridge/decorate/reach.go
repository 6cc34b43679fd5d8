package decorate

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// setsInReach returns, by name, the CollaSets of which the decoration may select an instance.
func (v *View) setsInReach(d *Decoration) []*kusion.CollaSet {
	q := plan.Query{Fresh: v.options.Fresh}
	if d.partition == nil && d.canary == nil {
		// What such a decoration gives one set depends on no other, so an undecodable one holds up none.
		q.Where = func(set plan.Object) bool {
			_, err := kusion.CollaSetKind.From(set)
			return err == nil
		}
	}
	return slices.DeleteFunc(list(v, kusion.CollaSetKind, q), func(set *kusion.CollaSet) bool { return !v.mayReach(d, set) })
}

// mayReach asks only for pods that could make the answer true, so that the others of a
// set out of reach wake no request.
//
// A selector sees a label either as the template has it or as the live pod does. So a
// requirement that every template fails can be met only by a pod's own labels.
func (v *View) mayReach(d *Decoration, set *kusion.CollaSet) bool {
	requirements, selectsAny := d.selector.Requirements()
	if !selectsAny {
		return false
	}
	unmet := slices.DeleteFunc(slices.Clone(requirements), func(r labels.Requirement) bool { return r.Key() == kusion.PodInstanceIDLabelKey })
	known := sets.New[string]()
	learn := func(revision string) {
		if len(unmet) > 0 && !known.Has(revision) {
			known.Insert(revision)
			template := v.labelsOf(&Instance{Set: set}, revision)
			unmet = slices.DeleteFunc(unmet, func(r labels.Requirement) bool { return r.Matches(template) })
		}
	}
	// The empty name stands for the template in the spec.
	for _, revision := range []string{"", set.Status.UpdatedRevision, set.Status.CurrentRevision} {
		learn(revision)
	}
	if len(unmet) == 0 {
		return true
	}
	for _, entry := range v.entriesOf(set) {
		if entry.Data[KeyOwner] == set.Name {
			learn(entry.Data[KeyRevision])
		}
	}
	byHand := labels.NewSelector().Add(unmet...)
	return len(unmet) == 0 || len(list(v, kube.PodKind, plan.Query{Owner: set.UID, Fresh: v.options.FreshPods, Where: func(pod plan.Object) bool {
		return !known.Has(pod.GetLabels()[appsv1.ControllerRevisionHashLabelKey]) || byHand.Matches(labels.Set(pod.GetLabels()))
	}})) > 0
}
