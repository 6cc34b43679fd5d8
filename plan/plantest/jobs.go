package plantest

import (
	"context"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// jobStatus ends each Job that is not suspended, without making pods.
type jobStatus struct {
	failImage string
}

func (jobStatus) Info() plan.Info {
	return plan.Info{Name: string(JobController), For: []plan.KindInfo{kube.JobKind.KindInfo}, Writes: []plan.Access{kube.JobKind.Allow(plan.Status)}}
}

func (j jobStatus) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	job, found, err := kube.JobKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found || job.DeletionTimestamp != nil || ptr.Deref(job.Spec.Suspend, false) || !workload.JobUnfinished(job) {
		return p, err
	}
	now, after := metav1.NewTime(req.Now.Truncate(time.Second)), job.DeepCopy()
	status := &after.Status
	status.Active, status.Ready, status.StartTime = 0, nil, ptr.To(ptr.Deref(status.StartTime, now))
	end := batchv1.JobCondition{Type: batchv1.JobComplete, Status: corev1.ConditionTrue, LastProbeTime: now, LastTransitionTime: now}
	if anyImageFails(&job.Spec.Template.Spec, j.failImage) {
		end.Type, end.Reason = batchv1.JobFailed, batchv1.JobReasonBackoffLimitExceeded
		status.Failed++
	} else {
		status.Succeeded, status.CompletionTime = ptr.Deref(job.Spec.Completions, 1), &now
	}
	status.Conditions = append(status.Conditions, end)
	p.Add(kube.JobKind.Status(job, after).Because(reasonStandIn, "it is %s", end.Type))
	return p, nil
}
