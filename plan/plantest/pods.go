package plantest

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// This file holds what the API server checks on a pod.

// admitPod refuses a pod with malformed metadata, or a change to a pod that Kubernetes does
// not allow. The old entry is nil for a create.
func admitPod(next, old *entry) error {
	pod, err := podOf(next)
	if pod == nil {
		return err
	}
	was, err := podOf(old)
	if err != nil {
		return err
	}
	var errs field.ErrorList
	if was == nil {
		errs = checkMetadata(pod, &corev1.Pod{})
	} else {
		errs = slices.Concat(checkMetadata(pod, was), checkFixedMetadata(pod, was), checkSpecUpdate(pod, was))
	}
	if len(errs) > 0 {
		return apierrors.NewInvalid(next.ref.GVK.GroupKind(), pod.Name, errs)
	}
	return nil
}

// checkMetadata looks only at what is new, since a snapshot's pods were not checked.
func checkMetadata(pod, was *corev1.Pod) field.ErrorList {
	path := field.NewPath("metadata", "annotations")
	errs := check.Labels(field.NewPath("metadata", "labels"), newEntries(pod.Labels, was.Labels))
	annotations := newEntries(pod.Annotations, was.Annotations)
	if len(annotations) == 0 {
		return errs
	}
	errs = append(errs, check.Sorted(apivalidation.ValidateAnnotations(annotations, path))...)
	if apivalidation.ValidateAnnotationsSize(pod.Annotations) != nil {
		errs = append(errs, field.TooLong(path, "", apivalidation.TotalAnnotationSizeLimitB))
	}
	if cost, ok := annotations[corev1.PodDeletionCost]; ok && !isInt32(cost) {
		errs = append(errs, field.Invalid(path.Key(corev1.PodDeletionCost), cost, "must be a 32-bit integer, with no plus sign or leading zero"))
	}
	for _, key := range slices.Sorted(maps.Keys(annotations)) {
		name, ok := strings.CutPrefix(key, corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix)
		if ok && !slices.ContainsFunc(allContainers(pod), func(c corev1.Container) bool { return c.Name == name }) {
			errs = append(errs, field.Invalid(path.Key(key), name, "must name a container of the pod"))
		}
	}
	return errs
}

func isInt32(text string) bool {
	_, err := strconv.ParseInt(text, 10, 32)
	return err == nil && text[0] != '+' && (text[0] != '0' || text == "0")
}

// newEntries returns the entries that were added or given another value.
func newEntries(now, was map[string]string) map[string]string {
	entries := map[string]string{}
	for key, value := range now {
		if before, ok := was[key]; !ok || before != value {
			entries[key] = value
		}
	}
	return entries
}

func allContainers(pod *corev1.Pod) []corev1.Container {
	return slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers)
}

func checkFixedMetadata(pod, was *corev1.Pod) (errs field.ErrorList) {
	path := field.NewPath("metadata")
	changed := sets.KeySet(newEntries(pod.Annotations, was.Annotations)).Union(sets.KeySet(newEntries(was.Annotations, pod.Annotations)))
	for _, key := range sets.List(changed) {
		if pods.FixedAnnotation(key) {
			errs = append(errs, field.Forbidden(path.Child("annotations").Key(key), "may not be added, changed or removed on a pod that exists"))
		}
	}
	if was.DeletionTimestamp != nil {
		errs = append(errs, apivalidation.ValidateNoNewFinalizers(pod.Finalizers, was.Finalizers, path.Child("finalizers"))...)
	}
	return errs
}

func checkSpecUpdate(pod, was *corev1.Pod) (errs field.ErrorList) {
	if pod.Generation == was.Generation {
		return nil
	}
	path, spec, old := field.NewPath("spec"), &pod.Spec, &was.Spec
	if !semantic.Same(fixedPart(pod, was), fixedPart(was, was)) {
		return field.ErrorList{field.Forbidden(path, "only images, tolerations, scheduling gates and activeDeadlineSeconds may change on a pod")}
	}
	errs = slices.Concat(
		checkImages(path.Child("initContainers"), spec.InitContainers, old.InitContainers),
		checkImages(path.Child("containers"), spec.Containers, old.Containers),
	)
	if slices.ContainsFunc(old.Tolerations, func(t corev1.Toleration) bool { return !hasToleration(spec.Tolerations, t) }) {
		errs = append(errs, field.Forbidden(path.Child("tolerations"), "may be added to, and of one that is there only tolerationSeconds may change"))
	}
	if !sets.New(old.SchedulingGates...).HasAll(spec.SchedulingGates...) {
		errs = append(errs, field.Forbidden(path.Child("schedulingGates"), "may only be removed"))
	}
	if limit := old.ActiveDeadlineSeconds; limit != nil && (spec.ActiveDeadlineSeconds == nil || *spec.ActiveDeadlineSeconds > *limit) {
		errs = append(errs, field.Forbidden(path.Child("activeDeadlineSeconds"), "may be set or lowered, but not raised or removed"))
	}
	return errs
}

func checkImages(path *field.Path, containers, old []corev1.Container) (errs field.ErrorList) {
	for i, c := range containers {
		if c.Image != old[i].Image && (c.Image == "" || c.Image != strings.TrimSpace(c.Image)) {
			errs = append(errs, field.Invalid(path.Index(i).Child("image"), c.Image, "must not be empty, or begin or end with white space"))
		}
	}
	return errs
}

func hasToleration(tolerations []corev1.Toleration, wanted corev1.Toleration) bool {
	return slices.ContainsFunc(tolerations, func(t corev1.Toleration) bool { return t.MatchToleration(&wanted) })
}

// fixedPart returns the part of a pod's spec that an update of was cannot change.
func fixedPart(pod, was *corev1.Pod) *corev1.PodSpec {
	spec := pod.Spec.DeepCopy()
	for _, containers := range [][]corev1.Container{spec.InitContainers, spec.Containers} {
		for i := range containers {
			containers[i].Image = ""
		}
	}
	spec.Tolerations, spec.SchedulingGates, spec.ActiveDeadlineSeconds = nil, nil, nil
	if was.Spec.NodeName == "" {
		spec.NodeName = "" // A patch stands in for the binding subresource.
	}
	if len(was.Spec.SchedulingGates) > 0 {
		// A gated pod's placement may be narrowed. That it is no wider is not checked.
		spec.NodeSelector, spec.Affinity = nil, nil
	}
	return spec
}
