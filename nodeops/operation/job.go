package operation

import (
	"cmp"
	"context"
	"slices"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/internal/dependents"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// jobPatience is how long a Job that was created may stay unseen.
const jobPatience = time.Minute

// runJob takes an operation from Drained to its end.
func (ps *pass) runJob(ctx context.Context, op *operation) error {
	if op.jobCompleted() {
		return ps.complete(ctx, op, op.Status.JobReference, false)
	}
	owned, err := dependents.Jobs(ctx, ps.reader, op.NodeOperation)
	if err != nil {
		return err
	}
	switch phase, deadline := op.Status.Phase, op.phaseTime().Add(jobPatience); {
	case len(owned) > 0 && phase == api.NodeOperationPhaseDrained:
		ps.enter(op, withJob(api.NodeOperationPhaseJobCreating, owned[0]), plan.ReasonStatusChanged, "its Job exists already")
	case len(owned) > 0 && phase == api.NodeOperationPhaseJobCreating:
		ps.enter(op, withJob(api.NodeOperationPhaseRunning, owned[0]), plan.ReasonStatusChanged, "its Job runs")
	case len(owned) > 0:
		return ps.awaitJob(ctx, op, owned)
	case phase == api.NodeOperationPhaseDrained:
		return ps.createJob(ctx, op)
	case phase == api.NodeOperationPhaseJobCreating && ps.now.Before(deadline):
		ps.out.Wait(op.ref(), ReasonJobRunning, "its Job was created, and has yet to appear")
		ps.out.WakeBy(deadline)
	default:
		ps.fail(op, textJobDeleted, "its Job is gone, and is not made again as it may have run")
	}
	return nil
}

func withJob(phase api.NodeOperationPhase, job *batchv1.Job) api.NodeOperationStatus {
	return api.NodeOperationStatus{Phase: phase, JobReference: referenceTo(job)}
}

func referenceTo(job *batchv1.Job) corev1.ObjectReference {
	return corev1.ObjectReference{
		APIVersion: kube.JobKind.GVK.GroupVersion().String(), Kind: kube.JobKind.GVK.Kind, Namespace: job.Namespace, Name: job.Name, UID: job.UID,
	}
}

func (ps *pass) createJob(ctx context.Context, op *operation) error {
	if node, err := ps.nodeOf(ctx, op); node == nil || !ps.valid(op) {
		return err
	}
	job := newJob(op.NodeOperation, ps.PinJob)
	if _, taken, err := kube.JobKind.Get(ctx, ps.reader, job.Namespace, job.Name); err != nil || taken {
		ref := kube.JobKind.RefOf(job)
		ps.out.WaitOn(op.ref(), ref, ReasonJobNameTaken, "%s is not this operation's; delete it, or change the name in jobTemplate", ref)
		return err
	}
	// The cache may show the taint of an earlier operation, or one that was taken off.
	if tainted, err := ps.hasTaintNow(ctx, op.Spec.NodeName); err != nil || !tainted {
		ps.out.Wait(op.ref(), nodeops.ReasonDraining, "its Job starts once node %s shows the taint", op.Spec.NodeName)
		return err
	}
	op.acts = true
	ps.out.Add(kube.JobKind.Create(job).Because(ReasonJobCreated, "it does the work of operation %s on node %s", op.Name, op.Spec.NodeName).InLane(op.lane()))
	ps.enter(op, withJob(api.NodeOperationPhaseJobCreating, job), plan.ReasonStatusChanged, "its Job was created")
	return nil
}

func newJob(op *api.NodeOperation, pinned bool) *batchv1.Job {
	template := &op.Spec.JobTemplate
	name := cmp.Or(template.Metadata.Name, dependents.Name(cmp.Or(template.Metadata.GenerateName, "nodeops-"+op.Name+"-"), brief.MaxLabel, string(op.UID)))
	job := &batchv1.Job{ObjectMeta: dependents.Metadata(&template.Metadata, name, api.NodeOperationKind.ControllerRef(op)), Spec: *template.Spec.DeepCopy()}
	job.Namespace = template.Metadata.Namespace
	if !hasFinalizer(job) {
		job.Finalizers = append(job.Finalizers, jobFinalizer)
	}
	pod := &job.Spec.Template
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, api.NodeNameAnnotation, op.Spec.NodeName)
	if pinned {
		pod.Spec.NodeName = op.Spec.NodeName
		pod.Spec.Tolerations = append(pod.Spec.Tolerations, corev1.Toleration{
			Key: api.OperatingTaintKey, Operator: corev1.TolerationOpExists, Effect: corev1.TaintEffectNoSchedule,
		})
	}
	return job
}

func hasFinalizer(job *batchv1.Job) bool { return slices.Contains(job.Finalizers, jobFinalizer) }

// releaseJobs takes the finalizer off each Job that no operation needs any more. It
// goes by the finalizer alone, so it also finds the Jobs of operations that are gone.
func (ps *pass) releaseJobs(ctx context.Context) error {
	jobs, err := kube.JobKind.List(ctx, ps.reader, plan.Query{Where: kube.JobKind.Where(hasFinalizer)})
	if len(jobs) == 0 {
		return err
	}
	open := make(map[types.UID]*operation, len(ps.open))
	for _, op := range ps.open {
		open[op.UID] = op
	}
	for _, job := range jobs {
		if controller := metav1.GetControllerOfNoCopy(job); controller != nil && open[controller.UID].needs(job) {
			continue
		}
		step, _ := kube.JobKind.RemoveFinalizer(job, jobFinalizer)
		ps.dependsOnAll = true
		ps.out.Add(step.InLane(step.Ref.String()))
	}
	return nil
}

// needs reports whether the operation, which may be nil, has yet to record that its
// Job exists, or how it ended.
func (op *operation) needs(job *batchv1.Job) bool {
	if op == nil || op.DeletionTimestamp != nil || op.jobCompleted() {
		return false
	}
	// Only the end of the deletion stops such a Job's pods.
	cancelled := job.DeletionTimestamp != nil && workload.JobUnfinished(job)
	return !cancelled || op.Status.Phase != api.NodeOperationPhaseRunning
}

func (ps *pass) awaitJob(ctx context.Context, op *operation, owned []*batchv1.Job) error {
	if i := slices.IndexFunc(owned, workload.JobUnfinished); i >= 0 {
		ref := kube.JobKind.RefOf(owned[i])
		ps.out.WaitOn(op.ref(), ref, ReasonJobRunning, "%s has yet to end", ref)
		return nil
	}
	switch {
	case len(owned) > 1:
		ps.fail(op, textSeveralJobs, "it controls several Jobs, so the work may have been done twice")
		return nil
	case workload.JobFailed(owned[0]):
		ps.fail(op, textJobFailed, "its Job has failed")
		return nil
	}
	return ps.complete(ctx, op, referenceTo(owned[0]), hasFinalizer(owned[0]))
}

// complete ends an operation whose Job has completed, once its node is cured. That may take
// weeks, so if the Job is kept for the operation, its end is recorded, which lets it go.
func (ps *pass) complete(ctx context.Context, op *operation, job corev1.ObjectReference, kept bool) error {
	uncured, err := ps.uncured(ctx, op)
	if err != nil {
		return err
	}
	if !uncured {
		completed := api.NodeOperationStatus{Phase: api.NodeOperationPhaseCompleted, Reason: textJobCompleted, JobReference: job}
		ps.enter(op, completed, ReasonCompleted, "its Job has completed")
		return nil
	}
	if kept {
		after := op.DeepCopy()
		metav1.SetMetaDataAnnotation(&after.ObjectMeta, jobCompletedAnnotation, "true")
		ps.out.Add(api.NodeOperationKind.Patch(op.NodeOperation, after).Because(plan.ReasonStatusChanged, "its Job has completed").InLane(op.lane()))
	}
	ref := api.NodeRemediationKind.Ref("", op.NodeRemediationName())
	ps.out.WaitOn(op.ref(), ref, nodeops.ReasonNotRemediated, "its Job has completed, but node %s stays out until %s finds it OK", op.Spec.NodeName, ref)
	return nil
}

func (op *operation) jobCompleted() bool {
	return op.Status.Phase == api.NodeOperationPhaseRunning && metav1.HasAnnotation(op.ObjectMeta, jobCompletedAnnotation)
}

// uncured reports whether a remediation owns the operation and does not find its
// node OK. A no hands the node back, so it is confirmed past the cache.
func (ps *pass) uncured(ctx context.Context, op *operation) (bool, error) {
	if op.NodeRemediationName() == "" {
		return false, nil
	}
	for _, fresh := range []bool{false, true} {
		remediations, err := api.NodeRemediationKind.List(ctx, ps.reader, plan.Query{Name: op.NodeRemediationName(), Fresh: fresh})
		if err != nil {
			return false, err
		}
		nodes, err := kube.NodeKind.List(ctx, ps.reader, plan.Query{Name: op.Spec.NodeName, Fresh: fresh})
		if err != nil {
			return false, err
		}
		if len(remediations) == 1 && len(nodes) == 1 && remediations[0].CompareNodeCondition(nodes[0].Status.Conditions) != api.NodeStatusOK {
			return true, nil
		}
	}
	return false, nil
}
