package member

import (
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

func (s *pass) writeStatus(status workv1alpha1.WorkStatus) {
	applied := meta.FindStatusCondition(status.Conditions, workv1alpha1.WorkApplied)
	s.plan.Add(s.work.setStatus(status).Because(plan.ReasonStatusChanged, "%s", applied.Message))
}

func (s *pass) setCondition(status *workv1alpha1.WorkStatus, kind string, value metav1.ConditionStatus, reason plan.Reason, message string) {
	status.Conditions = plannerstatus.WithCondition(status.Conditions, metav1.Condition{
		Type: kind, Status: value, Reason: string(reason), Message: message, ObservedGeneration: s.work.Generation,
	}, s.request.Now)
}

// setApplied sets Applied and its opposite, Progressing. A nil wait means applied.
func (s *pass) setApplied(status *workv1alpha1.WorkStatus, wait *plan.Wait) {
	if wait == nil {
		s.setCondition(status, workv1alpha1.WorkApplied, metav1.ConditionTrue, ReasonAppliedSuccessful, "every manifest is applied")
		s.setCondition(status, workv1alpha1.WorkProgressing, metav1.ConditionFalse, ReasonAppliedSuccessful, "nothing is left to apply")
		return
	}
	s.setCondition(status, workv1alpha1.WorkApplied, metav1.ConditionFalse, wait.Reason, wait.Message)
	s.setCondition(status, workv1alpha1.WorkProgressing, metav1.ConditionTrue, wait.Reason, wait.Message)
}

// appliedNow returns the Applied condition if it speaks of the Work's present spec.
func (s *pass) appliedNow() metav1.Condition {
	if c := meta.FindStatusCondition(s.work.Status.Conditions, workv1alpha1.WorkApplied); c != nil && c.ObservedGeneration == s.work.Generation {
		return *c
	}
	return metav1.Condition{}
}

// status is the Work's status once the objects' steps are done or, given a
// wait, while they are not.
func (s *pass) status(objects []*object, wait *plan.Wait) workv1alpha1.WorkStatus {
	done := wait == nil
	status := workv1alpha1.WorkStatus{Conditions: s.work.Status.Conditions}
	var missing, unhealthy []string
	for _, o := range objects {
		entry, why := s.report(o, done)
		status.ManifestStatuses = append(status.ManifestStatuses, entry)
		if o.manifest == nil {
			continue
		}
		if wait == nil {
			wait = o.hold
		}
		if o.live == nil && !o.finished && (!done || o.step == nil) {
			missing = append(missing, o.String())
		}
		if why != "" {
			unhealthy = append(unhealthy, fmt.Sprintf("%s (%s)", o, why))
		}
	}
	s.fitStatuses(status.ManifestStatuses)
	s.setApplied(&status, wait)
	if len(missing) > 0 {
		s.setCondition(&status, workv1alpha1.WorkAvailable, metav1.ConditionFalse, ReasonMissing, "missing: "+brief.List(missing))
	} else {
		s.setCondition(&status, workv1alpha1.WorkAvailable, metav1.ConditionTrue, ReasonPresent, "every object exists")
	}
	s.setDegraded(&status, unhealthy)
	return status
}

// setDegraded goes by way of Unknown, whose transition time is when an object was first seen unhealthy.
func (s *pass) setDegraded(status *workv1alpha1.WorkStatus, unhealthy []string) {
	if len(unhealthy) == 0 {
		s.setCondition(status, workv1alpha1.WorkDegraded, metav1.ConditionFalse, ReasonHealthy, "every object is healthy")
		return
	}
	message := "not healthy: " + brief.List(unhealthy)
	if !meta.IsStatusConditionTrue(status.Conditions, workv1alpha1.WorkDegraded) {
		s.setCondition(status, workv1alpha1.WorkDegraded, metav1.ConditionUnknown, ReasonUnhealthy, message)
		deadline := meta.FindStatusCondition(status.Conditions, workv1alpha1.WorkDegraded).LastTransitionTime.Add(s.DegradedAfter)
		if deadline.After(s.request.Now) {
			s.plan.WakeBy(deadline)
			return
		}
	}
	s.setCondition(status, workv1alpha1.WorkDegraded, metav1.ConditionTrue, ReasonUnhealthy, message)
}

// unobservedStatus is the status when the objects cannot be looked at. What was applied
// stays applied, and the last reports stay, but no longer vouch for health.
func (s *pass) unobservedStatus(reason plan.Reason, message string) workv1alpha1.WorkStatus {
	status := *s.work.Status.DeepCopy()
	for i := range status.ManifestStatuses {
		status.ManifestStatuses[i].Health = workv1alpha1.ResourceUnknown
	}
	if s.appliedNow().Status != metav1.ConditionTrue {
		s.setApplied(&status, &plan.Wait{Reason: reason, Message: message})
	}
	s.setCondition(&status, workv1alpha1.WorkAvailable, metav1.ConditionUnknown, reason, message)
	return status
}

// lastFailure describes a write to the member that the plan before this one could
// not make, if there is still something to write.
func (s *pass) lastFailure(objects []*object) *plan.Wait {
	i := slices.IndexFunc(s.request.Previous, func(r plan.Result) bool {
		return r.Step.Ref.Cluster != "" && (r.Outcome == plan.Refused || r.Outcome == plan.Failed)
	})
	if i < 0 || !slices.ContainsFunc(objects, func(o *object) bool { return o.step != nil }) {
		return nil
	}
	// An error can differ at each try, and writing each would wake the next try at once.
	if applied := s.appliedNow(); applied.Reason == string(plan.ReasonWriteFailed) {
		return &plan.Wait{Reason: plan.ReasonWriteFailed, Message: applied.Message}
	}
	result := s.request.Previous[i]
	cause := fmt.Sprint(result.Err)
	if after, ok := result.Step.After.(*unstructured.Unstructured); result.Step.Ref.GVK == kube.SecretKind.GVK || ok && threeway.HasSecretValues(after.Object) {
		// The server's text may quote the data.
		cause = fmt.Sprintf("%s %s", result.Outcome, apierrors.ReasonForError(result.Err))
	}
	return &plan.Wait{Reason: plan.ReasonWriteFailed, Message: fmt.Sprintf("%s %s: %s", result.Step.Verb, result.Step.Ref, cause)}
}
