package batch

import (
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// stepBatch moves the current batch to its next state, and reports whether it could.
func (r *rollout) stepBatch() bool {
	s := r.status
	// The plan may have been edited since the rollout began.
	if !r.verify() || s.BatchRollingState == oam.BatchRolloutFailedState {
		s.BatchRollingState = oam.BatchRolloutFailedState
		return r.enter(oam.RolloutFailingState)
	}
	last := int32(len(r.sums) - 1)
	if s.CurrentBatch < 0 || s.CurrentBatch > last {
		s.CurrentBatch, s.BatchRollingState = min(max(s.CurrentBatch, 0), last), oam.BatchInitializingState
	}
	if r.Target == nil {
		return r.waitFor(r.Rendered, "batch %d waits for %s to be created", s.CurrentBatch, refOf(r.Rendered))
	}
	hooks, phase := r.batch().BatchRolloutWebhooks, string(s.BatchRollingState)
	switch s.BatchRollingState {
	case oam.BatchInRollingState:
		return r.roll() && r.enterBatch(oam.BatchVerifyingState)
	case oam.BatchVerifyingState:
		return r.targetReady() && r.enterBatch(oam.BatchFinalizingState)
	case oam.BatchFinalizingState:
		return r.call(hooks, oam.PostBatchRolloutHook, phase) && r.enterBatch(oam.BatchReadyState)
	case oam.BatchReadyState:
		return r.nextBatch(last)
	default:
		return r.call(hooks, oam.PreBatchRolloutHook, phase) && r.enterBatch(oam.BatchInRollingState)
	}
}

func (r *rollout) enterBatch(state oam.BatchRollingState) bool {
	r.status.BatchRollingState = state
	return true
}

func (r *rollout) nextBatch(last int32) bool {
	s := r.status
	switch {
	case s.CurrentBatch == last && s.UpgradedReplicas != s.RolloutTargetSize:
		// An edit has made this batch the last, so it takes the rest.
		return r.enterBatch(oam.BatchInRollingState)
	case s.CurrentBatch == last:
		return r.enter(oam.FinalisingState)
	case s.CurrentBatch >= ptr.Deref(r.Plan.BatchPartition, last):
		return r.hold(ReasonPartition, "batch %d is ready with %d of %d replicas; batch %d waits for spec.rolloutPlan.batchPartition to be raised or unset",
			s.CurrentBatch, s.UpgradedReplicas, s.RolloutTargetSize, s.CurrentBatch+1)
	}
	s.CurrentBatch++
	return r.enterBatch(oam.BatchInitializingState)
}

func (r *rollout) batch() oam.RolloutBatch {
	if int(r.status.CurrentBatch) < len(r.Plan.RolloutBatches) {
		return r.Plan.RolloutBatches[r.status.CurrentBatch]
	}
	return oam.RolloutBatch{}
}

// goal returns how many replicas the target has after the current batch. It never takes a move back.
func (r *rollout) goal() int32 {
	s := r.status
	sum := r.sums[s.CurrentBatch]
	switch {
	case !r.resizing():
		return min(max(sum, s.UpgradedReplicas), s.RolloutTargetSize)
	case s.RolloutTargetSize < s.RolloutOriginalSize:
		return max(min(s.RolloutOriginalSize-sum, s.UpgradedReplicas), s.RolloutTargetSize)
	default:
		return min(max(s.RolloutOriginalSize+sum, s.UpgradedReplicas), s.RolloutTargetSize)
	}
}

// roll carries out both halves of a batch, and reports whether they are done.
func (r *rollout) roll() bool {
	goal := r.goal()
	left := max(r.status.RolloutTargetSize-goal, 0)
	if r.Plan.RolloutStrategy == oam.DecreaseFirstRolloutStrategyType {
		if !r.shrinkSources(left) || !r.sourcesShrunk() {
			return false
		}
		r.status.UpgradedReplicas = goal
		return true
	}
	r.status.UpgradedReplicas = goal
	return r.targetReady() && r.shrinkSources(left)
}

func (r *rollout) targetReady() bool {
	s, wanted := r.status, r.manifest()
	if wanted == nil || !reflects(r.Target, wanted) {
		return r.waitFor(r.Target, "batch %d waits for %s to take up %d replicas", s.CurrentBatch, refOf(r.Target), s.UpgradedReplicas)
	}
	needed := s.UpgradedReplicas - scaled(r.batch().MaxUnavailable, s.RolloutTargetSize)
	if ready := readyReplicas(r.Target); ready < needed {
		return r.waitFor(r.Target, "batch %d waits for %s to have %d new replicas ready; it has %d", s.CurrentBatch, refOf(r.Target), needed, ready)
	}
	return true
}

// shrinkSources leaves the sources at most this many replicas in all, and reports
// whether that was so already. The oldest keep theirs longest, having served longest.
func (r *rollout) shrinkSources(left int32) (done bool) {
	var changes []plan.Step
	for _, source := range slices.Backward(r.Sources) {
		has := replicas(source)
		keeps := min(has, left)
		left -= keeps
		if keeps == has {
			continue
		}
		after := source.DeepCopy()
		if err := unstructured.SetNestedField(after.Object, int64(keeps), "spec", "replicas"); err != nil {
			return r.waitFor(source, "batch %d cannot resize %s: %v", r.status.CurrentBatch, refOf(source), err)
		}
		changes = append(changes, plan.Unstructured(source.GroupVersionKind()).Patch(source, after).
			Because(ReasonSourceShrunk, "batch %d takes it from %d replicas to %d", r.status.CurrentBatch, has, keeps))
	}
	if len(changes) == 0 {
		return true
	}
	slices.Reverse(changes)
	r.out.Add(changes...)
	r.out.WaitOn(r.Owner, changes[0].Ref, ReasonNotReady, "batch %d waits for %s to shrink", r.status.CurrentBatch, changes[0].Ref)
	return false
}

func (r *rollout) sourcesShrunk() bool {
	for _, source := range r.Sources {
		if running := workload.Count(source, "status", "replicas"); rollable(source) && (!workload.Current(source) || running > replicas(source)) {
			return r.waitFor(source, "batch %d waits for %s to shrink to %d replicas", r.status.CurrentBatch, refOf(source), replicas(source))
		}
	}
	return true
}

func (r *rollout) waitFor(obj *unstructured.Unstructured, format string, args ...any) bool {
	r.out.WaitOn(r.Owner, refOf(obj), ReasonNotReady, format, args...)
	return false
}

// manifest returns the workload as the status says that it should be, or nil if it is to be left alone.
func (r *rollout) manifest() *unstructured.Unstructured {
	s := r.status
	size, partition := s.UpgradedReplicas, int32(0)
	switch s.RollingState {
	case oam.RolloutSucceedState:
		size = s.RolloutTargetSize
		if r.Target != nil {
			size = replicas(r.Target) // it is someone else's now, such as an autoscaler's
		}
	case oam.InitializingState:
		// A new Deployment is there, with no replicas, while the webhooks are asked.
		if r.Target != nil || partitionPath(r.Rendered) != nil {
			return nil
		}
		size = 0
	case oam.RollingInBatchesState, oam.FinalisingState:
		if partitionPath(r.Rendered) != nil && !r.resizing() {
			size, partition = s.RolloutTargetSize, s.RolloutTargetSize-s.UpgradedReplicas
		}
	default:
		return nil
	}
	manifest, _ := sized(r.Rendered, size, partition) // a workload that cannot be sized fails verification
	return manifest
}
