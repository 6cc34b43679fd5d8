package patch

import (
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
)

// The subresources of which a step is checked.
const (
	Resize = "resize"
	Scale  = "scale"
)

// CheckSubresource refuses a step of which its subresource would write nothing. The
// server would report success, and the planner would plan it for ever.
func CheckSubresource(step plan.Step) error {
	switch {
	case step.Subresource == "":
		return nil
	case step.Verb != plan.Patch:
		return errors.New("only a patch can name a subresource")
	case step.Subresource == "status":
		return errors.New("write a status with Kind.Status")
	case step.Subresource == Scale:
		return checkScale(step)
	case step.Subresource == Resize && step.Ref.GVK == corev1.SchemeGroupVersion.WithKind("Pod") && !step.Fence:
		return checkResize(step)
	}
	return nil
}

func checkScale(step plan.Step) error {
	after, set := Replicas(step.After)
	if !set {
		return errors.New("it writes only spec.replicas, which is not set")
	}
	if before, had := Replicas(step.Before); had && before == after && !step.Fence {
		return errors.New("it writes only spec.replicas, which is unchanged; write the rest with a plain patch")
	}
	return nil
}

// Replicas returns an object's spec.replicas.
func Replicas(obj plan.Object) (replicas int64, set bool) {
	var whole unstructured.Unstructured
	if plan.Convert(obj, &whole, obj.GetObjectKind().GroupVersionKind()) != nil {
		return 0, false
	}
	replicas, set, _ = unstructured.NestedInt64(whole.Object, "spec", "replicas")
	return replicas, set
}

func checkResize(step plan.Step) error {
	var before, after corev1.Pod
	if err := errors.Join(plan.Convert(step.Before, &before, step.Ref.GVK), plan.Convert(step.After, &after, step.Ref.GVK)); err != nil {
		return fmt.Errorf("read the pod: %w", err)
	}
	same := func(a, b corev1.Container) bool {
		return equality.Semantic.DeepEqual(a.Resources, b.Resources) && slices.Equal(a.ResizePolicy, b.ResizePolicy)
	}
	if slices.EqualFunc(before.Spec.Containers, after.Spec.Containers, same) &&
		slices.EqualFunc(before.Spec.InitContainers, after.Spec.InitContainers, same) &&
		equality.Semantic.DeepEqual(before.Spec.Resources, after.Spec.Resources) {
		return errors.New("it writes only resources, which are unchanged; write the rest with a plain patch")
	}
	return nil
}
