// Package batch rolls a workload to a new revision or size in batches, as an
// Application's spec.rolloutPlan says.
//
// [Advance] takes the plan, the stored status and the live workloads, and returns the
// new status with the writes and webhook calls that it implies. A Deployment is rolled
// by growing a new one beside the old; a StatefulSet or CloneSet by its partition.
//
// It reads and writes nothing, leaves its input unchanged and keeps no state.
package batch

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/internal/condition"
)

// AdvanceInput is a rollout as it stands.
type AdvanceInput struct {
	// Owner is what waits, and on whose behalf webhooks are called.
	Owner  plan.Ref
	Plan   oam.RolloutPlan
	Status oam.AppRolloutStatus
	// Revision names what is rolled out. A new one starts a new rollout.
	Revision string
	// Rendered is the wanted workload. A Deployment has a new name for each new version.
	Rendered *unstructured.Unstructured
	// Target is the live object of that name, or nil.
	Target *unstructured.Unstructured
	// Sources are the live workloads that it replaces, newest first.
	Sources []*unstructured.Unstructured
	// Previous holds the answers to the last plan's calls.
	Previous []plan.Result
	Now      time.Time
}

// Progress is what to do next, in this order: store Status, apply Target, carry out Plan.
// Advance again whenever the status or a workload changes, also after success.
type Progress struct {
	Status oam.AppRolloutStatus
	// Target is Rendered with its size and partition set. If it is nil, the workload is
	// not to be written.
	Target *unstructured.Unstructured
	// Plan shrinks the sources and calls the webhooks. It says why the rollout waits.
	Plan plan.Plan
}

// conditionVerified is False, with the cause, on a rollout that has failed.
const conditionVerified oam.ConditionType = "RolloutSpecVerified"

// rollout is the state of one call of Advance.
type rollout struct {
	AdvanceInput
	status *oam.AppRolloutStatus
	out    *plan.Plan
	// sums holds, for each batch, how much has moved once it is done.
	sums []int32
}

// Advance takes a rollout as far as it can go now. A plan that cannot be carried out
// gives the state rolloutFailed, which lasts until the revision or targetSize changes.
// An error means that Rendered or Now is missing.
func Advance(in AdvanceInput) (Progress, error) {
	if in.Rendered == nil || in.Now.IsZero() {
		return Progress{}, fmt.Errorf("advance the rollout of %s: Rendered and Now are required", in.Owner)
	}
	result := Progress{Status: *in.Status.DeepCopy()}
	r := rollout{AdvanceInput: in, status: &result.Status, out: &result.Plan}
	r.warnUnsupported()
	if r.retargeted() {
		r.restart()
		if r.status.RollingState == oam.RolloutAbandoningState {
			// Stored by itself, so that whoever watches can see it.
			r.hold(ReasonAbandoned, "the unfinished rollout is given up for revision %s", r.Revision)
			return result, nil
		}
	}
	for r.step() {
		// Each step changes the state, and the states end.
	}
	r.status.UpgradedReadyReplicas = readyReplicas(r.Target)
	result.Target = r.manifest()
	return result, nil
}

func (r *rollout) retargeted() bool {
	return r.status.RollingState == "" || r.status.LastUpgradedTargetAppRevision != r.Revision ||
		ptr.Deref(r.Plan.TargetSize, r.status.RolloutTargetSize) != r.status.RolloutTargetSize
}

// restart fixes what a new rollout moves from and to, for the workloads will not show that once it runs.
func (r *rollout) restart() {
	old := *r.status
	succeeded := old.RollingState == oam.RolloutSucceedState
	unfinished := old.RollingState != "" && !succeeded
	*r.status = oam.AppRolloutStatus{LastUpgradedTargetAppRevision: r.Revision, LastSourceAppRevision: r.sourceRevision(old)}
	s := r.status
	s.RollingState, s.BatchRollingState = oam.LocatingTargetAppState, oam.BatchInitializingState
	if unfinished && old.RollingState != oam.RolloutFailedState {
		s.RollingState = oam.RolloutAbandoningState
	}

	s.NewPodTemplateIdentifier, s.LastAppliedPodTemplateIdentifier = identify(r.Rendered), old.LastAppliedPodTemplateIdentifier
	if r.resizing() && (r.Target == nil || old.NewPodTemplateIdentifier != s.NewPodTemplateIdentifier) {
		// Back to the version that last succeeded, which is no longer the only one running.
		s.LastAppliedPodTemplateIdentifier = ""
	}

	s.RolloutOriginalSize = replicas(r.Target) + totalReplicas(r.Sources)
	switch {
	case r.Plan.TargetSize != nil:
		s.RolloutTargetSize = *r.Plan.TargetSize
	case unfinished && old.UpgradedReplicas+old.CurrentBatch > 0, unfinished && old.RollingState == oam.RollingInBatchesState:
		s.RolloutTargetSize = old.RolloutTargetSize // the live counts are those of half a batch
	case s.RolloutOriginalSize > 0, !unfinished && (r.Target != nil || len(r.Sources) > 0):
		s.RolloutTargetSize = s.RolloutOriginalSize
	default:
		s.RolloutTargetSize = replicas(r.Rendered)
	}

	// What has moved already stays.
	switch {
	case r.resizing():
		s.RolloutOriginalSize, s.UpgradedReplicas = replicas(r.Target), replicas(r.Target)
	case partitionPath(r.Rendered) == nil:
		s.UpgradedReplicas = min(replicas(r.Target), s.RolloutTargetSize)
	case old.NewPodTemplateIdentifier == s.NewPodTemplateIdentifier:
		s.UpgradedReplicas = min(old.UpgradedReplicas, s.RolloutTargetSize)
	}
}

// sourceRevision returns the revision that serves while the new one is rolled out.
func (r *rollout) sourceRevision(old oam.AppRolloutStatus) string {
	if old.RollingState == oam.RolloutSucceedState && old.LastUpgradedTargetAppRevision != r.Revision {
		return old.LastUpgradedTargetAppRevision
	}
	source := old.LastSourceAppRevision
	for _, live := range append(slices.Clip(r.Sources), r.Target) {
		if live != nil && live.GetLabels()[oam.AppRevisionLabel] != r.Revision {
			source = cmp.Or(source, live.GetLabels()[oam.AppRevisionLabel])
		}
	}
	return source
}

// resizing reports whether only the size changes.
func (r *rollout) resizing() bool {
	return r.status.NewPodTemplateIdentifier != "" && r.status.NewPodTemplateIdentifier == r.status.LastAppliedPodTemplateIdentifier
}

// step moves to the next state, and reports whether it could.
func (r *rollout) step() bool {
	s := r.status
	switch {
	case s.RollingState == oam.RolloutSucceedState, s.RollingState == oam.RolloutDeletingState:
		return false
	case s.RollingState == oam.RolloutFailedState:
		return r.hold(ReasonFailed, "the rollout failed: %s; a new revision or targetSize starts another",
			cmp.Or(s.GetCondition(conditionVerified).Message, "no cause is recorded"))
	case r.Plan.Paused:
		return r.hold(ReasonPaused, "the rollout stays at batch %d until spec.rolloutPlan.paused is unset", s.CurrentBatch)
	}
	switch s.RollingState {
	case oam.RolloutAbandoningState:
		return r.enter(oam.LocatingTargetAppState)
	case oam.VerifyingSpecState:
		if !r.verify() {
			return r.enter(oam.RolloutFailedState)
		}
		return r.enter(oam.InitializingState)
	case oam.InitializingState:
		return r.call(r.Plan.RolloutWebhooks, oam.InitializeRolloutHook, string(s.RollingState)) && r.enter(oam.RollingInBatchesState)
	case oam.RollingInBatchesState:
		return r.stepBatch()
	case oam.FinalisingState:
		if !r.call(r.Plan.RolloutWebhooks, oam.FinalizeRolloutHook, string(s.RollingState)) {
			return false
		}
		s.LastAppliedPodTemplateIdentifier = s.NewPodTemplateIdentifier
		return r.enter(oam.RolloutSucceedState)
	case oam.RolloutFailingState:
		return r.call(r.Plan.RolloutWebhooks, oam.FinalizeRolloutHook, string(s.RollingState)) && r.enter(oam.RolloutFailedState)
	default:
		return r.enter(oam.VerifyingSpecState)
	}
}

func (r *rollout) enter(state oam.RollingState) bool {
	r.status.RollingState = state
	return true
}

// verify works out the batches, or records why the plan cannot be carried out.
func (r *rollout) verify() bool {
	if r.sums != nil {
		return true
	}
	amount := r.status.RolloutTargetSize
	if r.resizing() {
		amount = max(amount-r.status.RolloutOriginalSize, r.status.RolloutOriginalSize-amount)
	}
	err := cmp.Or[error](r.Plan.Validate(field.NewPath("spec", "rolloutPlan")).ToAggregate(), checkRollable(r.Rendered))
	if err == nil && amount == 0 && r.resizing() {
		// The batches are meant for the next change of size or version.
		r.sums = []int32{0}
	} else if err == nil {
		r.sums, err = runningSums(r.Plan, max(amount, 0))
	}
	if err != nil {
		failed := oam.Condition{Type: conditionVerified, Status: corev1.ConditionFalse, Reason: oam.ConditionReason(plan.ReasonInvalid), Message: err.Error()}
		condition.Set(&r.status.ConditionedStatus, failed, r.Now)
	}
	return err == nil
}

// hold says why the rollout waits, and returns false for step to pass on.
func (r *rollout) hold(reason plan.Reason, format string, args ...any) bool {
	r.out.Wait(r.Owner, reason, format, args...)
	return false
}

func (r *rollout) warnUnsupported() {
	var fields []string
	add := func(set bool, format string, args ...any) {
		if set {
			fields = append(fields, fmt.Sprintf(format, args...))
		}
	}
	add(len(r.Plan.CanaryMetric) > 0, "canaryMetric")
	for i, batch := range r.Plan.RolloutBatches {
		add(len(batch.CanaryMetric) > 0, "rolloutBatches[%d].canaryMetric", i)
		add(len(batch.PodList) > 0, "rolloutBatches[%d].podList", i)
		add(batch.InstanceInterval != nil, "rolloutBatches[%d].instanceInterval", i)
	}
	if len(fields) > 0 {
		r.out.Warn(r.Owner, plan.ReasonUnsupported, "spec.rolloutPlan: no effect comes of %s", brief.List(fields))
	}
}
