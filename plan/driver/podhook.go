package driver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"time"

	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// PodHook is an optional mutating admission handler for pods and pods/status. Give it
// lifecycle.Admit, lifecycle.GuardDelete, or both; what has no function is let through.
type PodHook struct {
	// Admit returns a pod as it should be stored, or an error that refuses the write.
	// On a create old is nil.
	Admit func(pod, old *corev1.Pod, now time.Time) (*corev1.Pod, error)
	// GuardDelete returns a refusal of a delete, or nil, and the pod as it should be
	// stored in that case. With it the webhook's sideEffects are NoneOnDryRun.
	GuardDelete func(pod *corev1.Pod, now time.Time) (marked *corev1.Pod, refusal error)
	// Writer stores what GuardDelete returns. [Connect] gives one.
	Writer plan.Writer
	// Now defaults to [time.Now].
	Now func() time.Time
}

// Handle implements [admission.Handler].
func (h PodHook) Handle(ctx context.Context, req admission.Request) admission.Response {
	if schema.GroupVersionKind(req.Kind) != kube.PodKind.GVK {
		return admission.Allowed("")
	}
	pod, podErr := decodePod(req.Object.Raw)
	old, oldErr := decodePod(req.OldObject.Raw)
	if err := errors.Join(podErr, oldErr); err != nil {
		return admission.Errored(http.StatusBadRequest, err)
	}
	now := time.Now()
	if h.Now != nil {
		now = h.Now()
	}
	switch {
	case req.Operation == admissionv1.Delete && h.GuardDelete != nil && old != nil:
		return h.guard(ctx, old, now, ptr.Deref(req.DryRun, false))
	case h.Admit != nil && pod != nil:
		return h.admit(pod, old, now)
	}
	return admission.Allowed("")
}

// decodePod returns nil for a request that has no such object.
func decodePod(raw []byte) (pod *corev1.Pod, err error) {
	if len(raw) == 0 {
		return nil, nil
	}
	err = decode.JSON(raw, &pod)
	return pod, err
}

func (h PodHook) admit(pod, old *corev1.Pod, now time.Time) admission.Response {
	changed, err := h.Admit(pod, old, now)
	if err != nil {
		return admission.Denied(err.Error())
	}
	if changed == pod {
		return admission.Allowed("")
	}
	// Both sides pass through our Go type, so fields that it lacks are not in the patch.
	before, beforeErr := json.Marshal(pod)
	after, afterErr := json.Marshal(changed)
	if err := errors.Join(beforeErr, afterErr); err != nil {
		return admission.Errored(http.StatusInternalServerError, err)
	}
	return admission.PatchResponseFromRaw(before, after)
}

func (h PodHook) guard(ctx context.Context, pod *corev1.Pod, now time.Time, dryRun bool) admission.Response {
	marked, refusal := h.GuardDelete(pod, now)
	switch {
	case refusal == nil:
		return admission.Allowed("")
	case dryRun || marked == pod:
		return admission.Denied(refusal.Error())
	case pod.UID == "":
		// Whoever can reach the hook can send a review. The UID shows that it could read the pod.
		return admission.Errored(http.StatusBadRequest, errors.New("the pod has no UID, so it is not a stored one"))
	case h.Writer == nil:
		return admission.Errored(http.StatusInternalServerError, errors.New("the pod hook has GuardDelete, and needs a Writer too"))
	}
	// The mark is right whatever else has changed, so only the UID is a precondition.
	before := *pod
	before.ResourceVersion = ""
	after := *marked
	after.ResourceVersion = ""
	if result := h.Writer.Write(ctx, kube.PodKind.Patch(&before, &after)); result.Outcome != plan.Done {
		return admission.Errored(http.StatusInternalServerError, fmt.Errorf("mark %s for a graceful deletion: %w", result.Step.Ref, result.Err))
	}
	return admission.Denied(refusal.Error())
}
