package workload

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// JobFailed reports whether the condition Failed is True.
func JobFailed(job *batchv1.Job) bool { return holds(job, batchv1.JobFailed) }

// JobUnfinished reports whether the Job has neither failed nor completed.
func JobUnfinished(job *batchv1.Job) bool { return !JobFailed(job) && !holds(job, batchv1.JobComplete) }

func holds(job *batchv1.Job, kind batchv1.JobConditionType) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Type == kind && c.Status == corev1.ConditionTrue
	})
}

// RunsOnce reports whether objects of the kind do their work and end.
func RunsOnce(kind schema.GroupKind) bool {
	return kind == job || kind == pod
}

// HasFinished reports whether the status of a Job or Pod says that it has succeeded or failed.
func HasFinished(status map[string]any) bool {
	return status["phase"] == "Succeeded" || status["phase"] == "Failed" ||
		slices.ContainsFunc(tree.MapsAt(status, "conditions"), func(condition map[string]any) bool {
			return (condition["type"] == "Complete" || condition["type"] == "Failed") && condition["status"] == "True"
		})
}
