package hub

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/types/kube"
)

// job keeps to the API server's rules for a Job's status: its counts of ended pods only
// grow, its start stays, each end has a condition that announces it, and an end is final.
func (s summary) job() statusFields {
	old := s.old()
	if workload.HasFinished(old) {
		return nil
	}
	wanted := s.sums(workload.Counters(kube.JobKind.GVK.GroupKind())...)
	for _, key := range []string{"succeeded", "failed"} {
		wanted[key] = max(countIn(wanted, key), countIn(old, key))
	}
	ended := s.complete && !slices.ContainsFunc(s.reports, func(report statusFields) bool { return !workload.HasFinished(report) })
	start := tree.TextAt(old, "startTime")
	if times := s.texts("startTime"); start == "" && (len(times) > 0 || ended) {
		start = slices.Min(append(times, s.timestamp()))
		wanted["startTime"] = start
	}

	var types []batchv1.JobConditionType
	message := "it has completed in every cluster"
	switch failure := s.jobFailure(); {
	case failure != "" && ended:
		types, message = []batchv1.JobConditionType{batchv1.JobFailureTarget, batchv1.JobFailed}, failure
	case failure != "":
		types, message = []batchv1.JobConditionType{batchv1.JobFailureTarget}, failure
	case ended:
		types = []batchv1.JobConditionType{batchv1.JobSuccessCriteriaMet, batchv1.JobComplete}
		wanted["completionTime"] = slices.Max(append(s.texts("completionTime"), start))
	default:
		return wanted
	}
	if ended {
		wanted["active"] = int64(0)
	}
	conditions := old["conditions"]
	for _, kind := range types {
		conditions = s.withCondition(conditions, string(kind), true, statusFields{"reason": string(ReasonFinishedInMembers), "message": message})
	}
	wanted["conditions"] = conditions
	return wanted
}

// jobFailure words the first failure, or is empty. One that the template has announced stands.
func (s summary) jobFailure() string {
	if announced := trueCondition(s.old(), string(batchv1.JobFailureTarget)); announced != nil {
		return cmp.Or(tree.TextAt(announced, "message"), "it has failed")
	}
	for _, report := range s.reports {
		if failed := trueCondition(report, string(batchv1.JobFailed)); failed != nil {
			return brief.Message(strings.TrimSpace("it has failed in a cluster: " + tree.TextAt(failed, "reason") + " " + tree.TextAt(failed, "message")))
		}
	}
	return ""
}

// pod gives the phase of the copy that is furthest behind, unless one has failed.
func (s summary) pod() statusFields {
	phases := s.texts("phase")
	if len(phases) == 0 {
		return nil
	}
	if !s.complete {
		phases = append(phases, string(corev1.PodPending))
	}
	wanted := statusFields{"phase": string(corev1.PodSucceeded), "reason": nil}
	for _, phase := range []corev1.PodPhase{corev1.PodRunning, corev1.PodUnknown, corev1.PodPending, corev1.PodFailed} {
		if slices.Contains(phases, string(phase)) {
			wanted["phase"] = string(phase)
		}
	}
	if s.complete && !slices.ContainsFunc(s.reports, func(report statusFields) bool { return !workload.HasFinished(report) }) {
		wanted["reason"] = string(ReasonFinishedInMembers)
	}
	ready := s.complete && !slices.ContainsFunc(s.reports, func(report statusFields) bool { return trueCondition(report, string(corev1.PodReady)) == nil })
	wanted["conditions"] = s.withCondition(s.old()["conditions"], string(corev1.PodReady), ready, nil)
	return wanted
}

// trueCondition returns nil unless the status has the condition, and it is True.
func trueCondition(status statusFields, kind string) map[string]any {
	for _, c := range tree.MapsAt(status, "conditions") {
		if c["type"] == kind && c["status"] == string(corev1.ConditionTrue) {
			return c
		}
	}
	return nil
}

// withCondition returns the list as it is if the condition has that status already.
func (s summary) withCondition(conditions any, kind string, holds bool, more statusFields) any {
	condition := statusFields{"type": kind, "status": string(corev1.ConditionFalse), "lastTransitionTime": s.timestamp()}
	if holds {
		condition["status"] = string(corev1.ConditionTrue)
	}
	maps.Copy(condition, more)
	list, _ := conditions.([]any)
	i := slices.IndexFunc(list, func(c any) bool { return tree.TextAt(c, "type") == kind })
	switch {
	case i < 0:
		return append(slices.Clip(list), condition)
	case tree.TextAt(list[i], "status") == condition["status"]:
		return conditions
	}
	return slices.Replace(slices.Clone(list), i, i+1, any(condition))
}
