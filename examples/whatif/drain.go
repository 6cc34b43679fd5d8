package main

import (
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
)

// drainAnswer is what the cores of nodeops say about the nodes asked about.
type drainAnswer struct {
	nodeops.Forecast
	audit []nodeops.Finding
}

func answerDrain(ctx context.Context, r plan.Reader, o options, work *progress) (*drainAnswer, error) {
	snapshot, err := nodeops.ReadSnapshot(ctx, r)
	if err != nil {
		return nil, err
	}
	nodes, err := o.drain.pick(snapshot.Nodes)
	if err != nil {
		return nil, err
	}
	work.draining.Store(int64(len(nodes)))
	assumeRunning(snapshot.Pods)
	if edited := len(o.changes) > 1; edited {
		if err := rollOut(snapshot); err != nil {
			return nil, err
		}
		snapshot.Pods = append(snapshot.Pods, scaledUp(snapshot)...)
		snapshot, err = nodeops.RecomputeBudgets(snapshot, o.now)
		if err != nil {
			return nil, err
		}
	}
	answer := &drainAnswer{}
	in := nodeops.FleetInput{Snapshot: snapshot, Nodes: nodes, Options: o.drain.options}
	if o.drain.surge {
		answer.Forecast, err = operation.ForecastSurge(ctx, r, in)
	} else {
		answer.Forecast, err = nodeops.ForecastDrain(in)
	}
	if err != nil {
		return nil, err
	}
	answer.audit, err = nodeops.AuditBudgets(snapshot)
	return answer, err
}

// assumeRunning takes a pod that was written by hand, with a node and no status, for one that runs.
func assumeRunning(pods []*corev1.Pod) {
	for i, pod := range pods {
		if pod.Status.Phase == "" && pod.Spec.NodeName != "" {
			running := *pod
			running.Status.Phase = corev1.PodRunning
			if len(pod.Status.Conditions) == 0 {
				running.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
			}
			pods[i] = &running
		}
	}
}
