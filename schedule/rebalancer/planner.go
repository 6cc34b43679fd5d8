// Package rebalancer plans Karmada's WorkloadRebalancers. A workload that has left a
// cluster does not return by itself; a rebalancer has package hub place it from scratch.
package rebalancer

import (
	"context"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	appsapi "github.com/kubeplan/kubeplan/types/karmada/apps/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// Reasons of steps.
const (
	// ReasonRebalanceAsked sets a binding's rescheduleTriggeredAt.
	ReasonRebalanceAsked plan.Reason = "RebalanceAsked"
	// ReasonExpired deletes a rebalancer whose ttlSecondsAfterFinished has passed.
	ReasonExpired plan.Reason = "Expired"
)

// Reasons of warnings.
const (
	// ReasonReferencedBindingNotFound names a workload that has no binding.
	ReasonReferencedBindingNotFound plan.Reason = "ReferencedBindingNotFound"
)

// Planner plans each WorkloadRebalancer. Its zero value works.
type Planner struct{ _ base.Room }

// Info implements [plan.Planner].
func (Planner) Info() plan.Info {
	return plan.Info{
		Name:  "rebalancer",
		For:   []plan.KindInfo{appsapi.WorkloadRebalancerKind.KindInfo},
		Reads: []plan.KindInfo{bindingapi.ResourceBindingKind.KindInfo, bindingapi.ClusterResourceBindingKind.KindInfo},
		Writes: []plan.Access{
			appsapi.WorkloadRebalancerKind.Allow(plan.Status, plan.Delete),
			bindingapi.ResourceBindingKind.Allow(plan.Patch),
			bindingapi.ClusterResourceBindingKind.Allow(plan.Patch),
		},
	}
}

// Plan implements [plan.Planner].
func (Planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	out, err := planRebalancer(ctx, r, req)
	if len(out.Steps) == 0 {
		return out, err
	}
	// A result is final, and an old view of the status would ask a second time.
	return planRebalancer(ctx, plan.Fresh(r), req)
}

func planRebalancer(ctx context.Context, r plan.Reader, req plan.Request) (out plan.Plan, err error) {
	rebalancer, found, err := appsapi.WorkloadRebalancerKind.Get(ctx, r, "", req.Ref.Name)
	if !found || rebalancer.DeletionTimestamp != nil {
		return out, err
	}
	if errs := rebalancer.Validate(nil); len(errs) > 0 {
		out.Wait(req.Ref, plan.ReasonInvalid, "%s", brief.Message(errs.ToAggregate().Error()))
		return out, nil
	}
	now := metav1.NewTime(req.Now.Truncate(time.Second))
	observed, pending := sortOut(rebalancer)
	bindings, err := readBindings(ctx, r, pending)
	if err != nil {
		return out, err
	}
	for _, w := range pending {
		result := appsapi.ObservedWorkload{Workload: w, Result: appsapi.RebalanceSuccessful}
		if b, found := bindings[keyOf(w)]; found {
			b.ask(&out, req.Ref, now)
		} else {
			result.Result, result.Reason = appsapi.RebalanceFailed, appsapi.RebalanceObjectNotFound
		}
		observed = append(observed, result)
	}
	for _, result := range observed {
		if w := result.Workload; result.Result == appsapi.RebalanceFailed {
			out.Warn(req.Ref, ReasonReferencedBindingNotFound, "%s of %s had no ResourceBinding; correct its entry in spec.workloads", keyOf(w), w.APIVersion)
		}
	}

	after := rebalancer.DeepCopy()
	after.Status.ObservedWorkloads, after.Status.ObservedGeneration = observed, rebalancer.Generation
	if len(pending) > 0 || after.Status.FinishTime == nil {
		after.Status.FinishTime = &now
	}
	if !equality.Semantic.DeepEqual(rebalancer.Status, after.Status) {
		plannerstatus.AddIfFits(&out, appsapi.WorkloadRebalancerKind.Status(rebalancer, after).Because(plan.ReasonStatusChanged, "each workload has its result"))
	} else if ttl := rebalancer.Spec.TTLSecondsAfterFinished; ttl != nil {
		expire(&out, rebalancer, rebalancer.Status.FinishTime.Add(time.Duration(*ttl)*time.Second), req.Now)
	}
	return out, nil
}

// sortOut returns the results that stand, and the workloads that have none yet.
func sortOut(rebalancer *appsapi.WorkloadRebalancer) (observed []appsapi.ObservedWorkload, pending []appsapi.ObjectReference) {
	listed, seen := sets.New(rebalancer.Spec.Workloads...), sets.New[appsapi.ObjectReference]()
	for _, result := range rebalancer.Status.ObservedWorkloads {
		if result.Result == appsapi.RebalanceSuccessful || result.Result == appsapi.RebalanceFailed && listed.Has(result.Workload) {
			observed = append(observed, result)
			seen.Insert(result.Workload)
		}
	}
	for _, w := range rebalancer.Spec.Workloads {
		if !seen.Has(w) {
			pending = append(pending, w)
			seen.Insert(w)
		}
	}
	return observed, pending
}

func expire(out *plan.Plan, rebalancer *appsapi.WorkloadRebalancer, at, now time.Time) {
	if at.After(now) {
		out.WakeBy(at)
	} else {
		out.Add(appsapi.WorkloadRebalancerKind.Delete(rebalancer).Because(ReasonExpired, "its ttlSecondsAfterFinished has passed"))
	}
}
