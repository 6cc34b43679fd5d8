package operationjob

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	// replaceFinalizer keeps a target until the name of its replacement is recorded.
	replaceFinalizer = "finalizer.operationjob.kusionstack.io/replace-protected"
	// keepLabelAnnotation says that the to-replace label was there before any job.
	keepLabelAnnotation = "kubeplan.io/keep-to-replace"
)

func (r *run) replace(ctx context.Context, t *target) error {
	pod, err := r.podOf(ctx, t)
	switch {
	case err != nil:
		return err
	case pod == nil && t.progress == kusion.OperationProgressPending:
		r.failMissing(t)
		return nil
	case pod == nil:
		return r.awaitReplacement(ctx, t)
	case pod.DeletionTimestamp == nil && !match.ControlledBy(pod, kusion.CollaSetKind.GVK):
		t.fail(r.request.Now, ReasonNotReplaceable, "only a pod that a CollaSet controls can be replaced")
		return nil
	}
	t.begin(r.request.Now, pod)
	if id, paired := pod.Labels[kusion.PodReplacePairNewId]; paired {
		// A terminating pod is about to lose the finalizer, and with it the link.
		last := pod.DeletionTimestamp != nil && slices.Contains(pod.Finalizers, replaceFinalizer)
		if err := r.recordReplacement(ctx, t, id, last); err != nil {
			return err
		}
	}
	if pod.DeletionTimestamp == nil {
		r.requestReplace(t, pod)
		return nil
	}
	if step, needed := kube.PodKind.RemoveFinalizer(pod, replaceFinalizer); needed {
		r.patch(pod, step.After.(*corev1.Pod), ReasonReleased, "job %s lets it go", r.job.Name)
	}
	r.holdOn(t.name, ReasonTerminating, "it is being deleted, and is not gone yet")
	return nil
}

func markedForReplace(pod *corev1.Pod) bool {
	return metav1.HasLabel(pod.ObjectMeta, kusion.PodReplaceIndicationLabelKey) ||
		metav1.HasLabel(pod.ObjectMeta, kusion.CollaSetReplaceIndicationLabel)
}

func (r *run) requestReplace(t *target, pod *corev1.Pod) {
	marked, protected := markedForReplace(pod), slices.Contains(pod.Finalizers, replaceFinalizer)
	due := r.status.start.Add(seconds(r.job.Spec.OperationDelaySeconds))
	origin, isNewHalf := pod.Labels[kusion.PodReplacePairOriginName]
	switch {
	case marked && protected && t.newPod != "":
		r.holdOn(t.name, ReasonReplacing, "its CollaSet deletes it once %s is in service", t.newPod)
	case marked && protected:
		r.holdOn(t.name, ReasonReplacing, "its CollaSet has yet to make the new pod")
	case r.request.Now.Before(due):
		r.plan.WakeBy(due)
		r.holdOn(t.name, ReasonDelay, "it is replaced after operationDelaySeconds")
	case isNewHalf:
		r.holdOn(t.name, ReasonPodBusy, "it is itself replacing %s, which must be gone first", origin)
	default:
		after := pod.DeepCopy()
		if marked {
			metav1.SetMetaDataAnnotation(&after.ObjectMeta, keepLabelAnnotation, "true")
		} else {
			metav1.SetMetaDataLabel(&after.ObjectMeta, kusion.PodReplaceIndicationLabelKey, "true")
			delete(after.Annotations, keepLabelAnnotation)
		}
		if !protected {
			after.Finalizers = append(after.Finalizers, replaceFinalizer)
		}
		r.starts = true
		r.patch(pod, after, ReasonReplaceRequested, "job %s asks its CollaSet to replace it", r.job.Name)
	}
}

// recordReplacement notes the live pod that replaces the target's, if there is one.
// An empty id accepts any instance ID.
func (r *run) recordReplacement(ctx context.Context, t *target, id string, fresh bool) error {
	if len(validation.IsValidLabelValue(t.name)) > 0 {
		return nil // No label can name it, and a server would refuse the query.
	}
	candidates, err := kube.PodKind.List(ctx, r.reader, plan.Query{
		Namespace: r.job.Namespace, Labels: labels.SelectorFromSet(labels.Set{kusion.PodReplacePairOriginName: t.name}), Fresh: fresh,
	})
	for _, pod := range candidates {
		if pods.Live(pod) && (id == "" || id == pod.Labels[kusion.PodInstanceIDLabelKey]) {
			t.newPod = pod.Name
		}
	}
	return err
}

// awaitReplacement ends a target whose own pod is gone.
func (r *run) awaitReplacement(ctx context.Context, t *target) error {
	if t.newPod == "" {
		if err := r.recordReplacement(ctx, t, "", true); err != nil {
			return err
		}
	}
	pod, err := r.readPod(ctx, t.newPod, false)
	if err == nil && pod == nil {
		pod, err = r.readPod(ctx, t.newPod, true)
	}
	switch {
	case err != nil:
		return err
	case pod == nil:
		t.fail(r.request.Now, ReasonPodNotFound, "the pod went away, and no new pod stands in its place")
	case pods.Live(pod) && lifecycle.Available(pod):
		t.succeed(r.request.Now)
	default:
		r.holdOn(pod.Name, ReasonNotAvailable, "it replaces %s, and is not in service yet", t.name)
	}
	return nil
}

// withdrawReplace takes the request off a pod, unless another job still wants it.
func (r *run) withdrawReplace(ctx context.Context, pod *corev1.Pod) error {
	step, needed := kube.PodKind.RemoveFinalizer(pod, replaceFinalizer)
	if !needed {
		return nil
	}
	for _, fresh := range []bool{false, true} {
		otherJobs, err := r.otherJobsOn(ctx, pod.Name, fresh)
		if err != nil || slices.ContainsFunc(otherJobs, func(other otherJob) bool {
			return other.job.Spec.Action == kusion.OpsActionReplace && other.progress == kusion.OperationProgressProcessing
		}) {
			return err
		}
	}
	after := step.After.(*corev1.Pod)
	if !metav1.HasAnnotation(pod.ObjectMeta, keepLabelAnnotation) {
		delete(after.Labels, kusion.PodReplaceIndicationLabelKey)
		delete(after.Labels, kusion.CollaSetReplaceIndicationLabel)
	}
	delete(after.Annotations, keepLabelAnnotation)
	r.patch(pod, after, ReasonReleased, "job %s no longer asks to replace it", r.job.Name)
	return nil
}
