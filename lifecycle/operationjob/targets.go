package operationjob

import (
	"cmp"
	"context"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// podOf returns the target's pod, or nil if it is gone or was terminating at its turn.
// Since that fails a target, it is confirmed past the cache.
func (r *run) podOf(ctx context.Context, t *target) (*corev1.Pod, error) {
	for _, fresh := range []bool{false, true} {
		pod, err := r.readPod(ctx, t.name, fresh)
		if err != nil || t.is(pod) && (pod.DeletionTimestamp == nil || t.progress != kusion.OperationProgressPending) {
			return pod, err
		}
	}
	return nil, nil
}

func (r *run) readPod(ctx context.Context, name string, fresh bool) (*corev1.Pod, error) {
	get := kube.PodKind.Get
	if fresh {
		get = kube.PodKind.GetFresh
	}
	pod, _, err := get(ctx, r.reader, r.job.Namespace, name)
	return pod, err
}

func (r *run) failMissing(t *target) {
	if t.progress == kusion.OperationProgressPending {
		t.fail(r.request.Now, ReasonPodNotFound, "the pod does not exist, or is being deleted")
	} else {
		t.fail(r.request.Now, ReasonPodNotFound, "the pod went away before the action ended")
	}
}

func (r *run) patch(before, after *corev1.Pod, reason plan.Reason, format string, args ...any) {
	if before != after {
		r.plan.Add(kube.PodKind.Patch(before, after).Because(reason, format, args...).InLane(before.Name))
	}
}

func (r *run) holdOn(pod string, reason plan.Reason, format string, args ...any) {
	r.plan.WaitOn(r.ref, kube.PodKind.Ref(r.job.Namespace, pod), reason, "pod %s: "+format, append([]any{pod}, args...)...)
}

// release takes off a target's pod what the job put there. A pass that is the job's
// last reads past the cache.
func (r *run) release(ctx context.Context, t *target, last bool) error {
	pod, err := r.readPod(ctx, t.name, last && t.progress != kusion.OperationProgressPending)
	switch {
	case err != nil || pod == nil:
		return err
	case r.job.Spec.Action == kusion.OpsActionReplace && r.planner.action(r.job) == nil:
		return r.withdrawReplace(ctx, pod)
	}
	r.withdrawOperation(t, pod)
	return nil
}

// otherJob is another job whose target on the same pod is released and unfinished.
type otherJob struct {
	job      *kusion.OperationJob
	progress kusion.OperationProgress
}

func (r *run) otherJobsOn(ctx context.Context, pod string, fresh bool) ([]otherJob, error) {
	if byPod, read := r.otherJobs[fresh]; read {
		return byPod[pod], nil
	}
	// A job that cannot be decoded does not run, so nothing is to wait for it.
	decodes := func(job plan.Object) bool {
		_, err := kusion.OperationJobKind.From(job)
		return err == nil
	}
	jobs, err := kusion.OperationJobKind.List(ctx, r.reader, plan.Query{Namespace: r.job.Namespace, Fresh: fresh, Where: decodes})
	if err != nil {
		return nil, err
	}
	byPod := map[string][]otherJob{}
	for _, job := range jobs {
		if job.Name == r.job.Name || !r.runs(job) {
			continue
		}
		for i, t := range readStatus(job).targets {
			if t.progress == kusion.OperationProgressProcessing || !isFinal(t.progress) && i < job.Spec.Released() {
				byPod[t.name] = append(byPod[t.name], otherJob{job, t.progress})
			}
		}
	}
	r.otherJobs[fresh] = byPod
	return byPod[pod], nil
}

// runs reports whether a job is under way or about to be, so that it is worth waiting for.
func (r *run) runs(job *kusion.OperationJob) bool {
	return job.DeletionTimestamp == nil && !isFinal(job.Status.Progress) && len(r.planner.Validate(job, nil)) == 0 &&
		(job.Status.Progress != "" || statusFits(job))
}

func goesFirst(a, b *kusion.OperationJob) bool {
	return cmp.Or(a.CreationTimestamp.Compare(b.CreationTimestamp.Time), cmp.Compare(a.Name, b.Name)) < 0
}
