package main

import (
	"context"
	"errors"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/planner/eviction"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// drainAnswer is what the cores of nodeops say about the nodes asked about.
type drainAnswer struct {
	nodeops.FleetPlan
	// rooms has an entry for each wave.
	rooms []nodeops.Room
	audit []nodeops.Finding
}

func answerDrain(ctx context.Context, r plan.Reader, o options, work *progress) (*drainAnswer, error) {
	snapshot, err := readSnapshot(ctx, r)
	if err != nil {
		return nil, err
	}
	nodes, err := o.drain.pick(snapshot.Nodes)
	if err != nil {
		return nil, err
	}
	work.draining.Store(int64(len(nodes)))
	if err := refreshBudgets(&snapshot, len(o.changes) > 1, o.now); err != nil {
		return nil, err
	}
	answer := &drainAnswer{}
	if answer.FleetPlan, err = nodeops.PlanFleet(nodeops.FleetInput{Snapshot: snapshot, Nodes: nodes, Options: o.drain.options}); err != nil {
		return nil, err
	}
	work.waves.Store(int64(len(answer.Waves)))
	room := nodeops.RoomInput{Snapshot: snapshot, Options: o.drain.options}
	for _, wave := range answer.Waves {
		room.Waves = append(room.Waves, wave.Nodes)
	}
	if answer.rooms, err = nodeops.FindRoom(room); err != nil {
		return nil, err
	}
	answer.audit, err = nodeops.AuditBudgets(snapshot)
	return answer, err
}

func readSnapshot(ctx context.Context, r plan.Reader) (s nodeops.Snapshot, err error) {
	var errs [6]error
	s.Nodes, errs[0] = kube.NodeKind.List(ctx, r, plan.Query{})
	s.Pods, errs[1] = kube.PodKind.List(ctx, r, plan.Query{})
	s.PodBudgets, errs[2] = kube.PodDisruptionBudgetKind.List(ctx, r, plan.Query{})
	s.NodeBudgets, errs[3] = api.NodeDisruptionBudgetKind.List(ctx, r, plan.Query{})
	s.Namespaces, errs[4] = kube.NamespaceKind.List(ctx, r, plan.Query{})
	s.Owners, errs[5] = eviction.ReadOwners(ctx, r, s.Pods, func(schema.GroupVersionKind) (plan.Object, bool) { return nil, true })
	for i, pod := range s.Pods {
		// A pod written by hand has no status. On a node, it stands for one that runs.
		if pod.Status.Phase == "" && pod.Spec.NodeName != "" {
			running := *pod
			running.Status.Phase = corev1.PodRunning
			if len(pod.Status.Conditions) == 0 {
				running.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
			}
			s.Pods[i] = &running
		}
	}
	return s, errors.Join(errs[:]...)
}

// refreshBudgets computes each status that is missing or out of date. After edits
// to the snapshot it computes the others too, wherever the pods' controllers are known.
func refreshBudgets(s *nodeops.Snapshot, edited bool, now time.Time) error {
	owners, index := eviction.Owners{}, eviction.Index{}
	for _, owner := range s.Owners {
		if err := owners.Add(owner); err != nil {
			return err
		}
	}
	stale := func(budget *policyv1.PodDisruptionBudget) bool {
		return budget.Status.ObservedGeneration < budget.Generation
	}
	for _, budget := range s.PodBudgets {
		if edited || stale(budget) {
			index.Add(budget)
		}
	}
	covered := map[*policyv1.PodDisruptionBudget][]*corev1.Pod{}
	for _, pod := range s.Pods {
		for _, budget := range index.Covering(pod) {
			covered[budget] = append(covered[budget], pod)
		}
	}
	for i, budget := range s.PodBudgets {
		if edited || stale(budget) {
			refreshed := *budget
			refreshed.Status, _ = eviction.Status(budget, covered[budget], owners, now)
			if stale(budget) || eviction.SyncFailure(&refreshed) == nil {
				s.PodBudgets[i] = &refreshed
			}
		}
	}
	return nil
}
