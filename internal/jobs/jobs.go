// Package jobs says how a Job has ended. Only its two final conditions count.
package jobs

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
)

// Failed reports whether the condition Failed is True.
func Failed(job *batchv1.Job) bool { return holds(job, batchv1.JobFailed) }

// Unfinished reports whether the Job has neither failed nor completed.
func Unfinished(job *batchv1.Job) bool { return !Failed(job) && !holds(job, batchv1.JobComplete) }

func holds(job *batchv1.Job, kind batchv1.JobConditionType) bool {
	return slices.ContainsFunc(job.Status.Conditions, func(c batchv1.JobCondition) bool {
		return c.Type == kind && c.Status == corev1.ConditionTrue
	})
}
