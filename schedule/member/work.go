package member

import (
	"context"
	"slices"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	strategy "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

// work is a Work, or a PropagationWork in that form. Its methods that return a
// step also move it on, so that a later step starts from the earlier one's result.
type work struct {
	workv1alpha1.Work
	// legacy is set for a PropagationWork.
	legacy bool
}

func listWorks(ctx context.Context, r plan.Reader, kind schema.GroupVersionKind, q plan.Query) (works []*work, err error) {
	if kind != strategy.PropagationWorkKind.GVK {
		list, err := workv1alpha1.WorkKind.List(ctx, r, q)
		for _, w := range list {
			works = append(works, &work{Work: *w})
		}
		return works, err
	}
	list, err := strategy.PropagationWorkKind.List(ctx, r, q)
	for _, old := range list {
		w := &work{legacy: true}
		w.ObjectMeta, w.Spec.Workload, w.Status.Conditions = old.ObjectMeta, old.Spec.Workload, old.Status.Conditions
		for _, status := range old.Status.ManifestStatuses {
			converted := workv1alpha1.ManifestStatus{Identifier: status.Identifier}
			if status.Status.Raw != nil {
				converted.Status = &status.Status
			}
			w.Status.ManifestStatuses = append(w.Status.ManifestStatuses, converted)
		}
		works = append(works, w)
	}
	return works, err
}

// readWork returns nil if there is no such Work.
func readWork(ctx context.Context, r plan.Reader, ref plan.Ref, fresh bool) (*work, error) {
	works, err := listWorks(ctx, r, ref.GVK, plan.Query{Namespace: ref.Namespace, Name: ref.Name, Fresh: fresh})
	if len(works) == 0 {
		return nil, err
	}
	return works[0], nil
}

func (w *work) ref() plan.Ref {
	if w.legacy {
		return strategy.PropagationWorkKind.Ref(w.Namespace, w.Name)
	}
	return workv1alpha1.WorkKind.Ref(w.Namespace, w.Name)
}

// otherKind is the kind of the other API's Works.
func (w *work) otherKind() schema.GroupVersionKind {
	if w.legacy {
		return workv1alpha1.WorkKind.GVK
	}
	return strategy.PropagationWorkKind.GVK
}

// stored returns the Work in its own kind. It shares maps and slices with w.
func (w *work) stored() plan.Object {
	if !w.legacy {
		snapshot := w.Work
		return &snapshot
	}
	old := &strategy.PropagationWork{ObjectMeta: w.ObjectMeta}
	old.SetGroupVersionKind(strategy.PropagationWorkKind.GVK)
	old.Spec.Workload, old.Status.Conditions = w.Spec.Workload, w.Status.Conditions
	for _, status := range w.Status.ManifestStatuses {
		converted := strategy.ManifestStatus{Identifier: status.Identifier}
		if status.Status != nil {
			converted.Status = *status.Status
		}
		old.Status.ManifestStatuses = append(old.Status.ManifestStatuses, converted)
	}
	return old
}

// write returns the step that makes a change, which must replace what it changes.
func (w *work) write(verb plan.Verb, change func()) plan.Step {
	before := w.stored()
	change()
	return plan.Step{Verb: verb, Ref: w.ref(), Before: before, After: w.stored()}
}

func (w *work) suspended() bool { return ptr.Deref(w.Spec.SuspendDispatching, false) }

// reportsHealthy reports whether the status already says so of the object, for the present spec.
func (w *work) reportsHealthy(o *object) bool {
	degraded := meta.FindStatusCondition(w.Status.Conditions, workv1alpha1.WorkDegraded)
	if degraded == nil || degraded.ObservedGeneration != w.Generation {
		return false
	}
	// A PropagationWork has only the condition.
	entries := w.Status.ManifestStatuses
	return degraded.Status == metav1.ConditionFalse || o.ordinal < len(entries) && entries[o.ordinal].Health == workv1alpha1.ResourceHealthy
}

func (w *work) hasFinalizer() bool {
	return slices.Contains(w.Finalizers, workv1alpha1.ExecutionFinalizer)
}

// kind writes the Work in its own API.
func (w *work) kind() plan.Kind[plan.Object] {
	return plan.Kind[plan.Object]{KindInfo: plan.KindInfo{GVK: w.ref().GVK}}
}

func (w *work) addFinalizer(p *plan.Plan) {
	if step, needed := w.kind().AddFinalizer(w.stored(), workv1alpha1.ExecutionFinalizer); needed {
		w.Finalizers = step.After.GetFinalizers()
		p.Add(step.Because(step.Reason, "so that its objects leave the member with it"))
	}
}

func (w *work) removeFinalizer(p *plan.Plan, why string) {
	if step, needed := w.kind().RemoveFinalizer(w.stored(), workv1alpha1.ExecutionFinalizer); needed {
		p.Add(step.Because(step.Reason, "%s", why))
	}
}

func (w *work) setStatus(status workv1alpha1.WorkStatus) plan.Step {
	return w.write(plan.Status, func() { w.Status = status })
}
