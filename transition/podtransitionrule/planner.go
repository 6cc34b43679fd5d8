// Package podtransitionrule implements PodTransitionRule.
//
// Its [Planner] judges the pods that wait at a checkpoint of the lifecycle, and stores
// the verdicts in each object's status, where package podlifecycle reads them. Webhook
// rules become call steps, so they need a [plan.Caller].
package podtransitionrule

import (
	"context"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Planner plans all PodTransitionRules of a namespace together, since a pod takes a
// slot in all of its budgets or in none. The zero value works. Its functions must be
// pure, and must not change what they are given.
type Planner struct {
	// Stages adds places at which pods wait. A pod that is at neither checkpoint of
	// the lifecycle waits at the first of them that says so.
	Stages []Stage
	// Conditions adds names for a rule's conditions, beside the operation types.
	Conditions map[string]func(*corev1.Pod) bool
	// ExtraRules adds rules to an object that its schema cannot express: windows,
	// budgets per label, checks of your own. They are stored and skipped by name like
	// its own. The planner sets their Selector, and a budget's Missing. Approval rules
	// are not allowed, since nobody would be asked.
	ExtraRules func(*v1alpha1.PodTransitionRule) []transition.Rule
}

// Stage is a checkpoint of your own. Read its verdicts with
// [v1alpha1.PodTransitionRule.VerdictOn].
type Stage struct {
	Name string
	// Waiting reports whether the pod waits there, and since when.
	Waiting func(*corev1.Pod) (since time.Time, waiting bool)
}

// Info implements [plan.Planner].
func (Planner) Info() plan.Info {
	return plan.Info{
		Name:   "transition",
		For:    []plan.KindInfo{v1alpha1.PodTransitionRuleKind.KindInfo},
		Scope:  plan.PerNamespace,
		Reads:  []plan.KindInfo{kube.PodKind.KindInfo, v1alpha1.CollaSetKind.KindInfo},
		Writes: []plan.Access{v1alpha1.PodTransitionRuleKind.Allow(plan.Patch, plan.Status), kube.PodKind.Allow(plan.Patch)},
	}
}

// Validate implements [plan.Validator].
func (p Planner) Validate(obj, _ plan.Object) field.ErrorList {
	object, err := v1alpha1.PodTransitionRuleKind.From(obj)
	if err != nil {
		return field.ErrorList{field.InternalError(field.NewPath("spec"), err)}
	}
	_, errs := p.check(object)
	return errs
}

// Plan implements [plan.Planner].
func (p Planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	objects, err := v1alpha1.PodTransitionRuleKind.List(ctx, r, plan.Query{Namespace: req.Ref.Namespace})
	if err != nil || len(objects) == 0 {
		return plan.Plan{}, err
	}
	v := &view{reader: r, namespace: req.Ref.Namespace, confirmed: sets.New[string]()}
	// A finalizer goes only when no annotation is left, and a cache may lack the latest.
	if slices.ContainsFunc(objects, func(o *v1alpha1.PodTransitionRule) bool { return o.DeletionTimestamp != nil && protected(o) }) {
		err = v.confirm(ctx, labels.Everything())
	} else {
		err = v.read(ctx, objects)
	}
	if err != nil {
		return plan.Plan{}, err
	}
	s, err := p.judgeSafely(ctx, v, objects, req)
	if err != nil {
		return plan.Plan{}, err
	}
	return s.write(objects)
}

// judgeSafely judges the pods in view, and again each time that some had to be confirmed.
func (p Planner) judgeSafely(ctx context.Context, v *view, objects []*v1alpha1.PodTransitionRule, req plan.Request) (*snapshot, error) {
	for {
		s, err := p.readSnapshot(ctx, v, objects, req.Now)
		if err != nil {
			return nil, err
		}
		if err := s.judge(req.Previous); err != nil {
			return nil, fmt.Errorf("namespace %s: %w", v.namespace, err)
		}
		unconfirmed, err := s.unconfirmed(ctx, v)
		switch {
		case err != nil:
			return nil, err
		case len(unconfirmed) > 0:
			err = v.confirm(ctx, coverOf(unconfirmed))
		case s.mixesViewsOfASet(v):
			err = v.confirm(ctx, labels.Everything())
		default:
			return s, nil
		}
		if err != nil {
			return nil, err
		}
	}
}
