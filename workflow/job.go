package workflow

import (
	"slices"

	batchv1 "k8s.io/api/batch/v1"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// The reasons that [RunJob] gives.
const (
	// ReasonJobCreated is that of the write that creates the Job.
	ReasonJobCreated plan.Reason = "JobCreated"
	// ReasonJobFailed is that of a step whose Job failed.
	ReasonJobFailed plan.Reason = "JobFailed"
)

// RunJob is the result of a step that runs one Job. It creates job unless one of that
// namespace and name is among those stored, and ends as that one does. A Job that is
// being deleted is waited out, and then run again. Give job a computed name, and keep
// it until the step's end is stored.
func RunJob(job *batchv1.Job, stored []*batchv1.Job) StepResult {
	ref := kube.JobKind.RefOf(job)
	waiting := Wait("Job %s has not finished", job.Name).WaitingOn(ref)
	switch i := slices.IndexFunc(stored, func(other *batchv1.Job) bool { return kube.JobKind.RefOf(other) == ref }); {
	case i < 0:
		return waiting.With(kube.JobKind.Create(job).InLane(ref.String()).Because(ReasonJobCreated, "its step's turn has come"))
	case stored[i].DeletionTimestamp != nil, workload.JobUnfinished(stored[i]):
		return waiting
	case workload.JobFailed(stored[i]):
		return Fail(ReasonJobFailed, "Job %s failed", job.Name)
	default:
		return Succeed(nil)
	}
}
