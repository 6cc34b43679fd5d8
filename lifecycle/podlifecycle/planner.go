// Package podlifecycle runs the operations lifecycle for every controlled pod.
//
// Its [Planner] calls [lifecycle.Advance] with the verdicts that PodTransitionRules
// have stored. Where that CRD is not installed, every pod passes its checks.
package podlifecycle

import (
	"context"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Planner keeps the lifecycle labels and the readiness gate of pods, and deletes those
// that are marked for deletion once they are drained. The zero value works.
type Planner struct {
	_ base.Room
	// IgnoreServices reads no Services. A pod then keeps waiting for the finalizer of
	// one that is gone.
	IgnoreServices bool
}

// Info implements [plan.Planner].
func (p Planner) Info() plan.Info {
	info := plan.Info{
		Name:   "lifecycle",
		For:    []plan.KindInfo{kube.PodKind.KindInfo},
		Reads:  []plan.KindInfo{v1alpha1.PodTransitionRuleKind.KindInfo},
		Writes: []plan.Access{kube.PodKind.Allow(plan.Patch, plan.Status, plan.Delete)},
	}
	if !p.IgnoreServices {
		info.Reads = append(info.Reads, kube.ServiceKind.KindInfo)
	}
	return info
}

// Plan implements [plan.Planner].
func (p Planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	pod, found, err := kube.PodKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || !lifecycle.Controlled(pod) || pod.DeletionTimestamp != nil {
		return plan.Plan{}, err
	}
	in := lifecycle.AdvanceInput{Pod: pod, Now: req.Now, Verdict: lifecycle.Held}
	in.Services, err = p.awaitedServices(ctx, r, pod, req.Now)
	if err != nil {
		return plan.Plan{}, err
	}
	// Assume the worst first: a pod that reaches no checkpoint even so need not read
	// the rules, and is then not woken by each change of their status.
	progress, err := lifecycle.Advance(in)
	if err != nil {
		return plan.Plan{}, err
	}
	var rules verdicts
	if _, waiting := lifecycle.WaitingAt(progress.Pod); waiting {
		rules, err = readVerdicts(ctx, r, pod)
		if err != nil {
			return plan.Plan{}, err
		}
		in.Verdict = rules.verdict
		if in.Verdict != lifecycle.Held {
			progress, err = lifecycle.Advance(in)
		}
	}
	if err != nil {
		return plan.Plan{}, err
	}
	if until := postponeUntil(pod, progress, req.Now); !until.IsZero() {
		return plan.Plan{WakeAt: until}, nil
	}
	if _, waiting := lifecycle.WaitingAt(progress.Pod); !waiting && progress.Pod != pod {
		rules.resetNotes(progress.Pod)
	}
	return planOf(pod, progress, rules), nil
}

// awaitedServices reads the Services that the pod waits for. It reads past the cache
// if one would be given up, since that cannot be taken back.
func (p Planner) awaitedServices(ctx context.Context, r plan.Reader, pod *corev1.Pod, now time.Time) ([]*corev1.Service, error) {
	names := lifecycle.AwaitedServices(pod)
	if p.IgnoreServices || len(names) == 0 {
		return nil, nil
	}
	read := func(fresh bool) ([]*corev1.Service, error) {
		services := []*corev1.Service{}
		for _, name := range names {
			found, err := kube.ServiceKind.List(ctx, r, plan.Query{Namespace: name.Namespace, Name: name.Name, Fresh: fresh})
			if err != nil {
				return nil, err
			}
			services = append(services, found...)
		}
		return services, nil
	}
	services, err := read(false)
	if err != nil {
		return nil, err
	}
	trial, err := lifecycle.Advance(lifecycle.AdvanceInput{Pod: pod, Now: now, Services: services})
	if err != nil || len(trial.Dropped) == 0 {
		return services, err
	}
	return read(true)
}
