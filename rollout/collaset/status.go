package collaset

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// trouble holds the set back, once for each message, and turns a condition False.
func (s *pass) trouble(condition kusion.CollaSetConditionType, on plan.Ref, reason plan.Reason, format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if s.troubles == nil {
		s.troubles = map[kusion.CollaSetConditionType][]string{}
	}
	if !slices.Contains(s.troubles[condition], message) {
		s.troubles[condition] = append(s.troubles[condition], message)
		s.work.WaitOn(s.ref, on, reason, "%s", message)
	}
}

// refuse plans for an invalid set: its status, and that its claims outlive it.
func (s *pass) refuse(err error) (p plan.Plan) {
	after := s.stored.DeepCopy()
	after.Status.ObservedGeneration = after.Generation
	s.setCondition(&after.Status, kusion.CollaSetScale, ReasonScaleOutFailed, err.Error())
	s.setCondition(&after.Status, kusion.CollaSetUpdate, ReasonUpdateFailed, err.Error())
	p.Add(kusion.CollaSetKind.Status(s.stored, after).Because(plan.ReasonInvalid, "the spec is invalid"))
	p.Add(s.retainClaims(plan.Query{}, func(*corev1.PersistentVolumeClaim) bool { return false })...)
	p.Wait(s.ref, plan.ReasonInvalid, "%v", err)
	return p
}

func (s *pass) statusWrite() plan.Step {
	status, settled := s.count()
	status.ObservedGeneration = s.set.Generation
	status.Selector = s.selector().String()
	status.CurrentRevision, status.UpdatedRevision = s.currentRevision, s.history.Updated
	if settled >= *s.set.Spec.Replicas {
		status.CurrentRevision = s.history.Updated
	}
	if s.history.CollisionCount != 0 || s.stored.Status.CollisionCount != nil {
		status.CollisionCount = ptr.To(s.history.CollisionCount)
	}

	status.Conditions = slices.Clone(s.stored.Status.Conditions)
	reason, message := s.verdict(kusion.CollaSetScale, cmp.Or(s.scaling, ReasonScaled))
	s.setCondition(&status, kusion.CollaSetScale, reason, message)
	reason, message = s.verdict(kusion.CollaSetUpdate, ReasonUpdated)
	if stuck := s.reportStuck(); message == "" && stuck != "" {
		reason, message = ReasonUpdateFailed, stuck
	}
	s.setCondition(&status, kusion.CollaSetUpdate, reason, message)

	after := *s.stored
	after.Status = status
	return kusion.CollaSetKind.Status(s.stored, &after).Because(plan.ReasonStatusChanged,
		"%d pods, %d updated, %d available", status.Replicas, status.UpdatedReplicas, status.AvailableReplicas)
}

// reportStuck warns of the pods that keep the set from its updated revision, and returns the message.
func (s *pass) reportStuck() string {
	var unready []*corev1.Pod
	for _, pod := range s.pods {
		if pod.live && !pod.ready && !pod.scalingIn && !pod.toDelete && (s.heldUp || pod.version.revision == s.history.Updated) {
			unready = append(unready, pod.of)
		}
	}
	stuck := findStuck(unready, s.now)
	s.work.WakeBy(stuck.wakeAt)
	if stuck.first != nil {
		s.work.Warn(kube.PodKind.RefOf(stuck.first), ReasonPodStuck, "%s", stuck.message)
	}
	return stuck.message
}

// count returns the counters, and how many pods are updated, Ready and left alone.
func (s *pass) count() (status kusion.CollaSetStatus, settled int32) {
	tally := func(counter *int32, holds bool) {
		if holds {
			*counter++
		}
	}
	var unready []string
	for _, pod := range s.pods {
		tally(&status.TerminatingReplicas, pod.terminating)
		if !pod.live {
			continue
		}
		updated, ready := pod.version.revision == s.history.Updated, pod.ready
		available, busy := pod.available, pod.updating || pod.scalingIn
		status.Replicas++
		tally(&status.UpdatedReplicas, updated)
		tally(&status.ScheduledReplicas, pod.scheduled)
		tally(&status.ReadyReplicas, ready)
		tally(&status.AvailableReplicas, available)
		tally(&status.UpdatedReadyReplicas, updated && ready)
		tally(&status.UpdatedAvailableReplicas, updated && available)
		tally(&status.OperatingReplicas, busy)
		tally(&settled, updated && ready && !busy)
		if updated && !ready && !busy && s.currentRevision != s.history.Updated {
			unready = append(unready, pod.of.Name)
		}
	}
	if len(unready) > 0 {
		s.work.Wait(s.ref, ReasonUpdatedPodNotReady, "revision %s becomes current once its pods are Ready; not Ready: %s", s.history.Updated, brief.List(unready))
	}
	return status, settled
}

// concernOf returns the condition that a failure of the step turns False, and the reason.
func concernOf(step plan.Step) (kusion.CollaSetConditionType, plan.Reason) {
	switch step.Reason {
	case ReasonScaleOut, ReasonClaimCreated, ReasonIDsRecorded, ReasonIncluded, ReasonPodFinished:
		return kusion.CollaSetScale, ReasonScaleOutFailed
	case ReasonScaleIn, ReasonClaimDeleted, ReasonExcluded, ReasonDeleteRequested:
		return kusion.CollaSetScale, ReasonScaleInFailed
	case ReasonUpdateBegun, ReasonUpdatedInPlace, ReasonRecreated, ReasonUpdateFinished, ReasonReplacing, ReasonClaimExpanded, rollout.ReasonRevisionCreated:
		return kusion.CollaSetUpdate, ReasonUpdateFailed
	default:
		return "", ""
	}
}

// verdict returns a condition's reason, with a message if it is False.
func (s *pass) verdict(condition kusion.CollaSetConditionType, fine plan.Reason) (plan.Reason, string) {
	if troubles := s.troubles[condition]; len(troubles) > 0 {
		return failureOf(condition), troubles[0]
	}
	for _, result := range s.previous {
		if concern, reason := concernOf(result.Step); concern == condition && (result.Outcome == plan.Refused || result.Outcome == plan.Failed) {
			return reason, fmt.Sprintf("%s %s: %v", result.Step.Verb, result.Step.Ref, result.Err)
		}
	}
	// A failure stands while its work is being tried again. To clear it first would
	// write the status twice on every attempt, and each write starts another.
	retried := func(step plan.Step) bool {
		concern, _ := concernOf(step)
		return concern == condition
	}
	for _, stored := range s.stored.Status.Conditions {
		if stored.Type == condition && stored.Status == corev1.ConditionFalse && s.stored.Status.ObservedGeneration == s.stored.Generation &&
			slices.ContainsFunc(slices.Concat(s.history.Steps, s.contextWrite(), s.beforeRelease, s.work.Steps), retried) {
			return plan.Reason(stored.Reason), stored.Message
		}
	}
	return fine, ""
}

func failureOf(condition kusion.CollaSetConditionType) plan.Reason {
	if condition == kusion.CollaSetScale {
		return ReasonScaleOutFailed
	}
	return ReasonUpdateFailed
}

func (s *pass) setCondition(status *kusion.CollaSetStatus, kind kusion.CollaSetConditionType, reason plan.Reason, message string) {
	wanted := kusion.CollaSetCondition{
		Type: kind, Status: corev1.ConditionTrue, Reason: string(reason), Message: brief.Message(message),
		LastTransitionTime: metav1.NewTime(s.now.Truncate(time.Second)),
	}
	if message != "" {
		wanted.Status = corev1.ConditionFalse
	}
	status.Conditions = slices.DeleteFunc(status.Conditions, func(old kusion.CollaSetCondition) bool {
		if old.Type == kind && old.Status == wanted.Status {
			wanted.LastTransitionTime = old.LastTransitionTime
		}
		return old.Type == kind
	})
	status.Conditions = append(status.Conditions, wanted)
	slices.SortStableFunc(status.Conditions, func(a, b kusion.CollaSetCondition) int { return cmp.Compare(a.Type, b.Type) })
}
