package hub

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberapi "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// PlacementPlanner chooses each binding's clusters with [schedule.Fleet.Place], and
// keeps its Scheduled condition. Each cluster that a binding leaves gets an entry in its
// gracefulEvictionTasks. The planner leaves alone a binding that has no placement or
// that names another scheduler. It reserves the room that it gives out, until a cluster's
// status shows that, in the ConfigMap kube-system/kubeplan-reservations.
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
		For:    append(bindingKinds(), clusterKinds()...),
		Reads:  append(clusterKinds(), legacyapi.PropagationPolicyKind.KindInfo, kube.ConfigMapKind.KindInfo),
		Writes: append(allowOnBindings(plan.Patch, plan.Status), kube.ConfigMapKind.Allow(plan.Create, plan.Patch)),
		// A v0.2.0 binding does not hold its template's replicas and request.
		AnyKind: true,
		// Placements that reserve room succeed one at a time.
		Workers: 4,
	}
}

// placementTask is a binding that is ours to place, with all that this takes.
type placementTask struct {
	binding  *binding
	clusters *fleet
	workload schedule.Workload
	// template is nil unless the placement depends on more of it than the binding says.
	template *unstructured.Unstructured
	// failed lists, sorted, the clusters in which the workload has been unhealthy for too long.
	failed []string
	// wakeAt is when another joins them.
	wakeAt time.Time
	// indivisible, if set, says why the replicas cannot be divided.
	indivisible *schedule.Wait
}

// Plan implements [plan.Planner].
func (p PlacementPlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	switch req.Ref.GVK {
	case clusterapi.ClusterKind.GVK, memberapi.MemberClusterKind.GVK:
		return planCluster(ctx, r, req.Ref)
	case kube.ConfigMapKind.GVK:
		return planRelease(ctx, r, req)
	}
	out, unfit, err := p.planBinding(ctx, r, req, nil)
	// Leaving a cluster deletes the workload there, which an old view must not cause. The
	// binding too may have been an old one, and the latest leave other clusters.
	for rechecked := []string(nil); len(out.Steps) > 0 && len(without(unfit, rechecked)) > 0; {
		rechecked = append(rechecked, without(unfit, rechecked)...)
		out, unfit, err = p.planBinding(ctx, freshByName{r}, req, rechecked)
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
	placement, decided, err := task.decide(ctx, r)
	if err != nil {
		return plan.Plan{}, nil, err
	}
	out.Append(decided)
	if placement == nil {
		return out, nil, nil
	}
	if problem := task.record(*placement, &out); problem != nil {
		out.Wait(req.Ref, plan.ReasonInvalid, "%v", problem)
		return out, nil, nil
	}
	return out, task.unfit(*placement), nil
}

// place returns nil, with a wait, on invalid input.
func (t *placementTask) place(out *plan.Plan) *schedule.Placement {
	placement, problem := t.choose(out)
	if problem != nil {
		out.Wait(t.binding.ref, plan.ReasonInvalid, "%v", problem)
		return nil
	}
	return &placement
}

func (t *placementTask) choose(out *plan.Plan) (schedule.Placement, error) {
	switch {
	case t.indivisible != nil:
		return schedule.Placement{Failure: t.indivisible}, nil
	case t.isPinned():
		return t.keepRun(out)
	}
	out.WakeBy(t.wakeAt)
	placement, stuck, err := t.placeAroundFailures()
	if len(stuck) > 0 {
		out.Wait(t.binding.ref, ReasonApplicationFailure, "it is unhealthy in %s, and stays there until another cluster can take it", brief.List(stuck))
	}
	return placement, err
}

func (t *placementTask) try(w schedule.Workload) (schedule.Placement, error) {
	return schedule.Place(schedule.PlaceInput{Targets: t.clusters.targets, Workload: w})
}

// Explain says what the planner makes of each cluster for a binding of any of the
// three kinds. It reports false if the binding is missing or is not being scheduled
// by this planner, as a Job is not once it has its clusters.
func (p PlacementPlanner) Explain(ctx context.Context, r plan.Reader, binding plan.Ref, now time.Time) (schedule.Explanation, bool, error) {
	task, err := p.prepare(ctx, r, plan.Request{Ref: binding, Now: now}, &plan.Plan{})
	if task == nil || task.isPinned() || task.indivisible != nil {
		return schedule.Explanation{}, false, err
	}
	rs, err := readReservations(ctx, r)
	if err != nil {
		return schedule.Explanation{}, false, err
	}
	rs.follow(task.clusters, now)
	task.clusters = rs.roomLeft(task.clusters, task.binding).clusters
	prepared, err := schedule.NewFleet(task.clusters.targets)
	if err != nil {
		return schedule.Explanation{}, false, fmt.Errorf("explain %s: %w", binding, err)
	}
	explanation, err := prepared.Explain(task.explained())
	if err != nil {
		return schedule.Explanation{}, false, fmt.Errorf("explain %s: %w", binding, err)
	}
	return explanation, true, nil
}

// explained returns the workload as the placement that stands has it.
func (t *placementTask) explained() schedule.Workload {
	// Explain reports invalid input itself.
	_, stuck, _ := t.placeAroundFailures()
	return t.avoiding(without(t.failed, stuck))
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
	reportOnBinding(out, b)
	if complete, err := b.readLegacyPolicy(ctx, r); !complete || !schedulable(b, out) {
		return nil, err
	}
	t := &placementTask{binding: b, workload: workloadOf(b, req.Now)}
	if known, err := t.readReplicas(ctx, r, p.Interpreters, out); !known {
		return nil, err
	}
	if !t.workload.Rebalance {
		t.failed, t.wakeAt = failedClusters(b, req.Now)
	}
	if p.Customize != nil {
		t.workload.Tolerations = slices.Clip(t.workload.Tolerations)
		p.Customize(Binding{Ref: b.ref, Template: b.template(), Labels: b.Labels, Annotations: b.Annotations}, &t.workload)
	}
	t.clusters, err = readFleet(ctx, r, "", t.interest().matters)
	if err != nil {
		return nil, err
	}
	t.workload.Filters = append([]schedule.Filter{t.clusters.serving(b.template().GVK)}, t.workload.Filters...)
	return t, nil
}

// schedulable reports whether the binding is to be scheduled here and now.
func schedulable(b *binding, out *plan.Plan) bool {
	spec := &b.Spec
	if !b.claimed() {
		// Otherwise these came from the policy, where they are reported.
		reportOnFailover(out, b.ref, spec.Failover)
		reportIgnored(out, b.ref, "spec.schedulePriority", spec.SchedulePriority != nil)
		reportIgnored(out, b.ref, "spec.workloadAffinityGroups", spec.WorkloadAffinityGroups != nil)
	}
	switch {
	case spec.Placement == nil:
		if len(spec.Clusters)+len(spec.RequiredBy) == 0 {
			out.Wait(b.ref, ReasonOtherScheduler, "has no placement, so it waits for someone to fill in spec.clusters")
		}
	case !namesOurScheduler(b):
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

func namesOurScheduler(b *binding) bool {
	return slices.Contains([]string{"", "default", policyapi.DefaultSchedulerName}, b.Spec.SchedulerName)
}

// without returns a new list of the names that are not among the others.
func without(names, others []string) []string {
	return slices.DeleteFunc(slices.Clone(names), sets.New(others...).Has)
}

// unfit lists the binding's clusters that have no share in the placement.
func (t *placementTask) unfit(placement schedule.Placement) []string {
	return without(clusterNames(t.binding.Spec.Clusters), shareNames(placement.Shares))
}
