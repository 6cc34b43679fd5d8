package hub

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// PlacementPlanner chooses each binding's clusters with [schedule.Fleet.Place], and
// keeps its Scheduled condition. It leaves alone a binding that has no placement or
// that names another scheduler.
type PlacementPlanner struct {
	Interpreters Interpreters
	// Customize, if set, may change a binding's workload before it is placed, for
	// example to add filters or a ranking. It must be pure, and may append to the
	// workload's slices but not change what they hold.
	Customize func(Binding, *schedule.Workload)
}

// Binding is what [PlacementPlanner.Customize] is told of a binding. Its maps are shared.
type Binding struct {
	Ref, Template       plan.Ref
	Labels, Annotations map[string]string
}

// Info implements [plan.Planner].
func (PlacementPlanner) Info() plan.Info {
	return plan.Info{
		Name:   "placement",
		For:    append(bindingKinds(), clusterapi.ClusterKind.KindInfo),
		Reads:  append(clusterKinds(), legacyapi.PropagationPolicyKind.KindInfo),
		Writes: allowOnBindings(plan.Patch, plan.Status),
		// A v0.2.0 binding does not hold its template's replicas and request.
		AnyKind: true,
	}
}

// placementTask is a binding that is ours to place, with all that this takes.
type placementTask struct {
	binding  *binding
	clusters *fleet
	workload schedule.Workload
}

// Plan implements [plan.Planner].
func (p PlacementPlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	if req.Ref.GVK == clusterapi.ClusterKind.GVK {
		return reportOnCluster(ctx, r, req.Ref)
	}
	out, unfit, err := p.planBinding(ctx, r, req, nil)
	if len(unfit) > 0 && len(out.Steps) > 0 {
		// Leaving a cluster deletes the workload there, which an old view must not cause.
		out, _, err = p.planBinding(ctx, freshByName{r}, req, unfit)
	}
	return out, err
}

// planBinding reads the given clusters past every cache. It also returns those of
// the binding's clusters that the placement lacks.
func (p PlacementPlanner) planBinding(ctx context.Context, r plan.Reader, req plan.Request, recheck []string) (out plan.Plan, unfit []string, err error) {
	task, err := p.prepare(ctx, r, req, &out)
	if task == nil {
		return out, nil, err
	}
	if err := task.clusters.refresh(ctx, r, recheck); err != nil {
		return plan.Plan{}, nil, err
	}
	placement, problem := schedule.Place(schedule.PlaceInput{Targets: task.clusters.targets, Workload: task.workload})
	if problem != nil {
		out.Wait(req.Ref, plan.ReasonInvalid, "%v", problem)
	} else {
		task.record(placement, &out)
		unfit = task.unfit(placement)
	}
	return out, unfit, nil
}

// Explain says what the planner makes of each cluster for a binding of any of the
// three kinds. It reports false if the binding is missing or is not being scheduled
// by this planner.
func (p PlacementPlanner) Explain(ctx context.Context, r plan.Reader, binding plan.Ref, now time.Time) (schedule.Explanation, bool, error) {
	task, err := p.prepare(ctx, r, plan.Request{Ref: binding, Now: now}, &plan.Plan{})
	if task == nil {
		return schedule.Explanation{}, false, err
	}
	prepared, err := schedule.NewFleet(task.clusters.targets)
	if err != nil {
		return schedule.Explanation{}, false, fmt.Errorf("explain %s: %w", binding, err)
	}
	explanation, err := prepared.Explain(task.workload)
	if err != nil {
		return schedule.Explanation{}, false, fmt.Errorf("explain %s: %w", binding, err)
	}
	return explanation, true, nil
}

// prepare returns nil if there is nothing to place.
func (p PlacementPlanner) prepare(ctx context.Context, r plan.Reader, req plan.Request, out *plan.Plan) (*placementTask, error) {
	b, err := readBinding(ctx, r, req.Ref)
	if b == nil || b.deleting() {
		return nil, err
	}
	if _, found := b.blocked(); found {
		return nil, nil
	}
	if complete, err := b.readLegacyPolicy(ctx, r); !complete || !schedulable(b, out) {
		return nil, err
	}
	kind := b.template().GVK
	workload := workloadOf(b, req.Now)
	if !p.Interpreters.hasReplicas(kind.GroupKind()) {
		workload.NoReplicas, workload.Replicas = true, 0
	}
	if b.legacy() && !workload.NoReplicas {
		template, err := readTemplate(ctx, r, b.template())
		if template == nil {
			return nil, err
		}
		demand, problem := p.Interpreters.demand(kind.GroupKind(), template)
		if problem != nil {
			out.Wait(b.template(), plan.ReasonInvalid, "%v", problem)
			return nil, nil
		}
		workload.Replicas, workload.Request = demand.Replicas, demand.Request
	}

	clusters, err := readFleet(ctx, r, "")
	if err != nil {
		return nil, err
	}
	workload.Filters = []schedule.Filter{clusters.serving(kind)}
	if p.Customize != nil {
		workload.Tolerations = slices.Clip(workload.Tolerations)
		p.Customize(Binding{Ref: b.ref, Template: b.template(), Labels: b.Labels, Annotations: b.Annotations}, &workload)
	}
	return &placementTask{binding: b, clusters: clusters, workload: workload}, nil
}

// schedulable reports whether the binding is to be scheduled here and now.
func schedulable(b *binding, out *plan.Plan) bool {
	spec := &b.Spec
	if !b.claimed() {
		// Otherwise these came from the policy, where they are reported.
		reportIgnored(out, b.ref, "spec.failover", spec.Failover != nil)
		reportIgnored(out, b.ref, "spec.schedulePriority", spec.SchedulePriority != nil)
		reportIgnored(out, b.ref, "spec.workloadAffinityGroups", spec.WorkloadAffinityGroups != nil)
	}
	switch {
	case spec.Placement == nil:
		if len(spec.Clusters)+len(spec.RequiredBy) == 0 {
			out.Wait(b.ref, ReasonOtherScheduler, "has no placement, so it waits for someone to fill in spec.clusters")
		}
	case !slices.Contains([]string{"", "default", policyapi.DefaultSchedulerName}, spec.SchedulerName):
		if len(spec.Clusters) == 0 {
			out.Wait(b.ref, ReasonOtherScheduler, "waits for the scheduler %q to fill in spec.clusters", spec.SchedulerName)
		}
	case spec.Suspension != nil && ptr.Deref(spec.Suspension.Scheduling, false):
		out.Wait(b.ref, ReasonSuspended, "is not scheduled while spec.suspension.scheduling is true")
	default:
		unsupported := unsupportedInPlacement(spec.Placement)
		for _, path := range unsupported {
			out.Wait(b.ref, plan.ReasonUnsupported, "%s is not supported; the binding is not scheduled until it is removed", path)
		}
		return len(unsupported) == 0
	}
	return false
}

// unfit lists the binding's clusters that have no share in the placement.
func (t *placementTask) unfit(placement schedule.Placement) []string {
	placed := sets.New[string]()
	for _, share := range placement.Shares {
		placed.Insert(share.Name)
	}
	return slices.DeleteFunc(clusterNames(t.binding.Spec.Clusters), placed.Has)
}

// record plans the writes that store a placement, or the failure to find one.
func (t *placementTask) record(placement schedule.Placement, out *plan.Plan) {
	old := t.binding
	b := *old
	b.ObjectMeta = *old.ObjectMeta.DeepCopy()
	b.Spec.Clusters = t.clustersAfter(placement)
	moved := !equality.Semantic.DeepEqual(old.Spec.Clusters, b.Spec.Clusters)

	condition := metav1.Condition{Type: bindingapi.BindingScheduled, Status: metav1.ConditionTrue, Reason: string(ReasonSuccess), Message: "the clusters satisfy the placement"}
	if failure := placement.Failure; failure != nil {
		condition.Status, condition.Reason, condition.Message = metav1.ConditionFalse, string(failure.Reason), failure.Message
		out.Wait(b.ref, failure.Reason, "%s", failure.Message)
	} else {
		metav1.SetMetaDataAnnotation(&b.ObjectMeta, policyapi.AppliedPlacementAnnotation, jsonOf(b.Spec.Placement))
	}
	if shortfall := placement.Shortfall; shortfall != nil {
		out.Wait(b.ref, shortfall.Reason, "%s", shortfall.Message)
	}
	out.WakeBy(placement.WakeAt)
	step := b.write().Because(plan.ReasonStatusChanged, "record the placement")
	if moved {
		step = step.Because(ReasonPlaced, "place on %s", describeClusters(b.Spec.Clusters))
	}
	if !plannerstatus.AddIfFits(out, step) {
		return
	}

	out.Add(old.writeStatus(t.statusAfter(placement, condition, moved)))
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
