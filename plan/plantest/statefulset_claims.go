package plantest

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

const deleteClaims = appsv1.DeletePersistentVolumeClaimRetentionPolicyType

func (v setView) claimName(template string, ordinal int) string {
	return template + "-" + v.podName(ordinal)
}

// readClaims returns an ordinal's claim for each template, or nil where there is none.
func (v setView) readClaims(ctx context.Context, r plan.Reader, ordinal int) (claims []*corev1.PersistentVolumeClaim, err error) {
	for _, template := range v.set.Spec.VolumeClaimTemplates {
		claim, _, err := kube.PersistentVolumeClaimKind.Get(ctx, r, v.set.Namespace, v.claimName(template.Name, ordinal))
		if err != nil {
			return nil, err
		}
		claims = append(claims, claim)
	}
	return claims, nil
}

// withClaims puts an ordinal's claims before the template's volumes, and in the place of those of the same name.
func (v setView) withClaims(volumes []corev1.Volume, ordinal int) []corev1.Volume {
	var claims []corev1.Volume
	for _, template := range v.set.Spec.VolumeClaimTemplates {
		volumes = slices.DeleteFunc(volumes, func(volume corev1.Volume) bool { return volume.Name == template.Name })
		source := &corev1.PersistentVolumeClaimVolumeSource{ClaimName: v.claimName(template.Name, ordinal)}
		claims = append(claims, corev1.Volume{Name: template.Name, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: source}})
	}
	return append(claims, volumes...)
}

// createClaims creates those that readClaims did not find.
func (v setView) createClaims(claims []*corev1.PersistentVolumeClaim, ordinal int) (steps []plan.Step) {
	for i, template := range v.set.Spec.VolumeClaimTemplates {
		if claims[i] != nil {
			continue
		}
		claim := &corev1.PersistentVolumeClaim{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
		claim.Namespace, claim.Name = v.set.Namespace, v.claimName(template.Name, ordinal)
		claim.Labels = labels.Merge(template.Labels, ptr.Deref(v.set.Spec.Selector, metav1.LabelSelector{}).MatchLabels)
		steps = append(steps, kube.PersistentVolumeClaimKind.Create(claim).Because(reasonStandIn, "%s mounts it", v.podName(ordinal)))
	}
	return steps
}

// ownClaims gives the claims the owners that make the garbage collector carry out the retention policy.
func (v setView) ownClaims(claims []*corev1.PersistentVolumeClaim, ordinal int, pod *corev1.Pod) (steps []plan.Step) {
	for _, claim := range claims {
		if claim == nil || hasFormerOwner(claim, kube.StatefulSetKind, v.set) || hasFormerOwner(claim, kube.PodKind, pod) {
			continue
		}
		if owners := v.claimOwners(claim, ordinal, pod); !semantic.Same(owners, claim.OwnerReferences) {
			after := claim.DeepCopy()
			after.OwnerReferences = owners
			steps = append(steps, kube.PersistentVolumeClaimKind.Patch(claim, after).Because(reasonStandIn, "the retention policy of %s applies", v.set.Name))
		}
	}
	return steps
}

func (v setView) claimOwners(claim *corev1.PersistentVolumeClaim, ordinal int, pod *corev1.Pod) []metav1.OwnerReference {
	owners := slices.DeleteFunc(slices.Clone(claim.OwnerReferences), func(owner metav1.OwnerReference) bool {
		return owner.UID == v.set.UID || owner.UID == pod.UID
	})
	switch policy := v.set.Spec.PersistentVolumeClaimRetentionPolicy; {
	case slices.ContainsFunc(owners, func(owner metav1.OwnerReference) bool { return ptr.Deref(owner.Controller, false) }):
		return owners
	case policy.WhenScaled == deleteClaims && v.condemned(ordinal):
		return append(owners, kube.PodKind.ControllerRef(pod))
	case policy.WhenDeleted == deleteClaims:
		return append(owners, kube.StatefulSetKind.ControllerRef(v.set))
	}
	return owners
}

// hasFormerOwner reports whether the claim belongs to an earlier object of this name.
func hasFormerOwner[T plan.Object](claim *corev1.PersistentVolumeClaim, kind plan.Kind[T], obj T) bool {
	return slices.ContainsFunc(claim.OwnerReferences, func(owner metav1.OwnerReference) bool {
		return owner.Kind == kind.GVK.Kind && owner.Name == obj.GetName() && owner.UID != obj.GetUID()
	})
}

// leaving reports whether a claim is being deleted, or soon will be, so that a new pod must wait for a new one.
func (v setView) leaving(claim *corev1.PersistentVolumeClaim, pod *corev1.Pod) bool {
	if claim == nil {
		return false
	}
	collected := v.set.Spec.PersistentVolumeClaimRetentionPolicy.WhenScaled == deleteClaims && hasFormerOwner(claim, kube.PodKind, pod)
	return collected || isDeleted(claim)
}

func isDeleted(claim *corev1.PersistentVolumeClaim) bool {
	return claim != nil && claim.DeletionTimestamp != nil
}

// lacksVolume reports whether an adopted pod does not mount one of its claims. No pod can
// gain a volume, so the set is stuck on it until it is deleted. A snapshot may leave volumes out.
func (v setView) lacksVolume(ordinal int, pod *corev1.Pod) bool {
	return v.loaded(pod.UID) == nil && slices.ContainsFunc(v.set.Spec.VolumeClaimTemplates, func(template corev1.PersistentVolumeClaim) bool {
		return mountOf(pod, v.claimName(template.Name, ordinal)) == nil
	})
}
