package operation

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// ForecastSurge is [nodeops.ForecastDrain] for a [Planner] with Surge. A pod that a surge would move
// needs no budget, but room for its successor. Of any other pod of a Deployment, the obstacle says
// why none is started. The reader must show the cluster of the snapshot, Services and NetworkPolicies included.
func ForecastSurge(ctx context.Context, r plan.Reader, in nodeops.FleetInput) (nodeops.Forecast, error) {
	moved, notes, err := surgeable(ctx, r, in)
	if err != nil {
		return nodeops.Forecast{}, err
	}
	in.Snapshot.Pods = slices.Clone(in.Snapshot.Pods)
	for i, pod := range in.Snapshot.Pods {
		in.Snapshot.Pods[i] = asControlled(pod)
	}
	replaced := in.Options.Replace
	in.Options.Replace = func(pod *corev1.Pod) bool {
		return moved.Has(kube.PodKind.RefOf(pod)) || isDetached(pod) || replaced != nil && replaced(pod)
	}
	forecast, err := nodeops.ForecastDrain(in)
	for _, obstacles := range [][]nodeops.Finding{forecast.InWaves.Obstacles, forecast.AtOnce.Obstacles} {
		for i, obstacle := range obstacles {
			if obstacle.Reason == nodeops.ReasonBudgetNeverAllows {
				obstacles[i].Message += notes[obstacle.Ref]
			}
		}
	}
	return forecast, err
}

// surgeable returns the blocked pods that a surge moves, and for the others the end of a message.
func surgeable(ctx context.Context, r plan.Reader, in nodeops.FleetInput) (moved sets.Set[plan.Ref], notes map[plan.Ref]string, err error) {
	in.Options.RequireRoom = false // The forecast judges that.
	outlooks, err := nodeops.Preflight(nodeops.PreflightInput(in))
	if err != nil {
		return nil, nil, err
	}
	byRef := make(map[plan.Ref]*corev1.Pod, len(in.Snapshot.Pods))
	for _, pod := range in.Snapshot.Pods {
		byRef[kube.PodKind.RefOf(pod)] = pod
	}
	moved, notes, short := sets.New[plan.Ref](), map[plan.Ref]string{}, shortBudgets(in.Snapshot)
	for _, outlook := range outlooks {
		for _, finding := range outlook.Blockers() {
			can, note, err := canSurge(ctx, r, byRef[finding.Ref], finding)
			switch {
			case err != nil:
				return nil, nil, err
			case !can:
				notes[finding.Ref] += note
			case short.Has(finding.On):
				notes[finding.Ref] = " (a successor would not free it, as not all pods of its budget are Ready)"
			default:
				moved.Insert(finding.Ref)
			}
		}
	}
	return moved, notes, nil
}

// shortBudgets returns the budgets over a pod that is not Ready. One more pod does not meet them.
func shortBudgets(s nodeops.Snapshot) sets.Set[plan.Ref] {
	budgets, short := eviction.Index{}, sets.New[plan.Ref]()
	budgets.Add(s.PodBudgets...)
	for _, pod := range s.Pods {
		if pods.Live(pod) && !pods.Ready(pod) {
			for _, budget := range budgets.Covering(pod) {
				short.Insert(kube.PodDisruptionBudgetKind.RefOf(budget))
			}
		}
	}
	return short
}
