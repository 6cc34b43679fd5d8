package hub

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// record plans the writes that store a placement, or the failure to find one.
func (t *placementTask) record(placement schedule.Placement, out *plan.Plan) error {
	old := t.binding
	b := *old
	b.ObjectMeta = *old.ObjectMeta.DeepCopy()
	b.Spec.Clusters = t.clustersAfter(placement)
	moved := !equality.Semantic.DeepEqual(old.Spec.Clusters, b.Spec.Clusters)
	if moved && !old.legacy() {
		var err error
		if b.Spec.GracefulEvictionTasks, err = t.tasksAfter(b.Spec.Clusters); err != nil {
			return err
		}
	}

	condition := metav1.Condition{Type: bindingapi.BindingScheduled, Status: metav1.ConditionTrue, Reason: string(ReasonSuccess), Message: "the clusters satisfy the placement"}
	if failure := placement.Failure; failure != nil {
		condition.Status, condition.Reason, condition.Message = metav1.ConditionFalse, string(failure.Reason), failure.Message
		out.Wait(b.ref, failure.Reason, "%s", failure.Message)
	} else if !t.isPinned() {
		metav1.SetMetaDataAnnotation(&b.ObjectMeta, policyapi.AppliedPlacementAnnotation, jsonOf(b.Spec.Placement))
	}
	if t.workload.Rebalance && placement.Failure == nil {
		delete(b.Annotations, unhealthyAnnotation)
	}
	if shortfall := placement.Shortfall; shortfall != nil {
		out.Wait(b.ref, shortfall.Reason, "%s", shortfall.Message)
	}
	out.WakeBy(placement.WakeAt)
	step := b.write().Because(plan.ReasonStatusChanged, "record the placement")
	if moved {
		step = step.Because(ReasonPlaced, "place on %s", describeClusters(b.Spec.Clusters))
	}
	if plannerstatus.AddIfFits(out, step) {
		out.Add(old.writeStatus(t.statusAfter(placement, condition, moved)))
	}
	return nil
}

func (t *placementTask) statusAfter(placement schedule.Placement, condition metav1.Condition, moved bool) bindingapi.ResourceBindingStatus {
	old := t.binding
	// The write of the clusters has preconditions, so the generation after it is known.
	condition.ObservedGeneration = old.Generation
	if moved {
		condition.ObservedGeneration++
	}
	status := old.Status
	if placement.Failure == nil {
		status.SchedulerObservedGeneration, status.SchedulerObservedAffinityName = condition.ObservedGeneration, placement.Affinity
		if moved || t.workload.Rebalance || status.LastScheduledTime == nil {
			status.LastScheduledTime = t.scheduledTime()
		}
	}
	status.Conditions = plannerstatus.WithCondition(status.Conditions, condition, t.workload.Now)
	return status
}

func (t *placementTask) clustersAfter(placement schedule.Placement) []bindingapi.TargetCluster {
	// What runs stays where it is until there is somewhere better, so a typo removes nothing.
	if placement.Failure != nil {
		return slices.DeleteFunc(slices.Clone(t.binding.Spec.Clusters), func(c bindingapi.TargetCluster) bool { return !t.clusters.has(c.Name) })
	}
	var clusters []bindingapi.TargetCluster
	for _, share := range placement.Shares {
		if t.binding.legacy() {
			share.Replicas = 0
		}
		clusters = append(clusters, bindingapi.TargetCluster{Name: share.Name, Replicas: share.Replicas})
	}
	return clusters
}

// scheduledTime is never before a request to reschedule, or one from a clock that
// runs ahead would be served again and again.
func (t *placementTask) scheduledTime() *metav1.Time {
	now := metav1.NewTime(t.workload.Now.Truncate(time.Second))
	if asked := t.binding.Spec.RescheduleTriggeredAt; now.Before(asked) {
		return asked
	}
	return &now
}

func describeClusters(clusters []bindingapi.TargetCluster) string {
	names := clusterNames(clusters)
	for i, cluster := range clusters {
		if cluster.Replicas > 0 {
			names[i] = fmt.Sprintf("%s (%d)", cluster.Name, cluster.Replicas)
		}
	}
	return cmp.Or(brief.List(names), "no cluster")
}

// tasksAfter returns the binding's eviction tasks once it has these clusters.
func (t *placementTask) tasksAfter(clusters []bindingapi.TargetCluster) ([]bindingapi.GracefulEvictionTask, error) {
	b, staying := t.binding, sets.New(clusterNames(clusters)...)
	tasks := slices.DeleteFunc(slices.Clone(b.Spec.GracefulEvictionTasks), func(task bindingapi.GracefulEvictionTask) bool {
		return staying.Has(task.FromCluster)
	})
	tainted, _, err := t.taintedOut()
	for _, cluster := range b.Spec.Clusters {
		var reason string
		switch name := cluster.Name; {
		case staying.Has(name), !t.clusters.has(name), taskFor(tasks, name) != nil:
			continue
		case slices.Contains(tainted, name):
			reason = bindingapi.EvictionReasonTaintUntolerated
		case slices.Contains(t.failed, name):
			reason = bindingapi.EvictionReasonApplicationFailure
		case isScaleDown(b, clusters):
			continue
		case t.workload.Rebalance:
			reason = bindingapi.EvictionReasonRebalanced
		default:
			reason = bindingapi.EvictionReasonPlacementChanged
		}
		tasks = append(tasks, newTask(b, cluster, reason, t.workload.Now))
	}
	return tasks, err
}

// taintedOut lists the binding's clusters that have a NoExecute taint which it does not
// tolerate, and says when a toleration next lapses.
func (t *placementTask) taintedOut() (tainted []string, wakeAt time.Time, err error) {
	held := clusterNames(t.binding.Spec.Clusters)
	in := schedule.PlaceInput{Workload: schedule.Workload{Tolerations: t.workload.Tolerations, Current: t.workload.Current, Now: t.workload.Now}}
	for _, target := range t.clusters.targets {
		if slices.Contains(held, target.Name) {
			in.Targets, tainted = append(in.Targets, schedule.Target{Name: target.Name, Taints: target.Taints}), append(tainted, target.Name)
		}
	}
	placement, err := schedule.Place(in)
	return without(tainted, shareNames(placement.Shares)), placement.WakeAt, err
}

func shareNames(shares []schedule.Share) []string {
	names := make([]string, len(shares))
	for i, share := range shares {
		names[i] = share.Name
	}
	return names
}

// isScaleDown reports whether a divided workload only loses replicas that it no longer wants.
func isScaleDown(b *binding, after []bindingapi.TargetCluster) bool {
	before := map[string]int32{}
	var lost int64
	for _, cluster := range b.Spec.Clusters {
		before[cluster.Name], lost = cluster.Replicas, lost+int64(cluster.Replicas)
	}
	for _, cluster := range after {
		if had, held := before[cluster.Name]; !held || cluster.Replicas > had {
			return false
		}
		lost -= int64(cluster.Replicas)
	}
	return lost > 0 && placementStands(b) && modeOf(b.Spec.Placement.ReplicaScheduling) != schedule.Duplicated
}
