package exploretest

import (
	"fmt"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// claimWatch fails when an instance's claim is deleted and no policy says Delete, or while a
// pod mounts it. It goes by what is stored, since the garbage collector's deletes are no steps.
type claimWatch struct {
	cluster *plantest.Cluster
	claims  map[types.UID]*corev1.PersistentVolumeClaim
	// sets holds each set as it was last seen.
	sets map[types.NamespacedName]*kusion.CollaSet
}

func watchClaims(c *plantest.Cluster) *claimWatch {
	return &claimWatch{cluster: c, claims: map[types.UID]*corev1.PersistentVolumeClaim{}, sets: map[types.NamespacedName]*kusion.CollaSet{}}
}

func (w *claimWatch) check(plantest.Record) error {
	present := map[types.UID]*corev1.PersistentVolumeClaim{}
	for _, claim := range plantest.List(w.cluster, kube.PersistentVolumeClaimKind, plan.Query{}) {
		if claim.DeletionTimestamp == nil && claim.Labels[kusion.PodInstanceIDLabelKey] != "" {
			present[claim.UID] = claim
		}
	}
	if len(present)+len(w.claims) == 0 {
		return nil
	}
	for _, set := range plantest.List(w.cluster, kusion.CollaSetKind, plan.Query{}) {
		w.sets[types.NamespacedName{Namespace: set.Namespace, Name: set.Name}] = set
	}
	mounts := w.mounts()
	for uid, claim := range w.claims {
		mounters := mounts[types.NamespacedName{Namespace: claim.Namespace, Name: claim.Name}]
		switch {
		case len(mounters) > 1:
			return fmt.Errorf("claim %s is mounted by the live pods %v", claim.Name, mounters)
		case present[uid] != nil:
		case !w.mayDelete(claim):
			return fmt.Errorf("claim %s was deleted, and no policy says Delete", claim.Name)
		case len(mounters) > 0:
			return fmt.Errorf("claim %s was deleted while %s mounted it", claim.Name, mounters[0])
		}
	}
	w.claims = present
	return nil
}

func (w *claimWatch) mayDelete(claim *corev1.PersistentVolumeClaim) bool {
	name, _, _ := strings.Cut(claim.Annotations["kubeplan.io/collaset"], "/")
	if controller := metav1.GetControllerOf(claim); controller != nil {
		name = controller.Name
	}
	set := w.sets[types.NamespacedName{Namespace: claim.Namespace, Name: name}]
	if set == nil || set.Spec.ScaleStrategy.PersistentVolumeClaimRetentionPolicy == nil {
		return false
	}
	policy := set.Spec.ScaleStrategy.PersistentVolumeClaimRetentionPolicy
	if set.DeletionTimestamp != nil || plantest.Get(w.cluster, kusion.CollaSetKind, set.Namespace, set.Name) == nil {
		return policy.WhenDeleted == kusion.DeletePersistentVolumeClaimRetentionPolicyType
	}
	return policy.WhenScaled == kusion.DeletePersistentVolumeClaimRetentionPolicyType
}

// mounts names the live pods that mount each claim.
func (w *claimWatch) mounts() map[types.NamespacedName][]string {
	mounts := map[types.NamespacedName][]string{}
	for _, pod := range plantest.List(w.cluster, kube.PodKind, plan.Query{}) {
		for _, volume := range pod.Spec.Volumes {
			if volume.PersistentVolumeClaim != nil && pods.Live(pod) {
				claim := types.NamespacedName{Namespace: pod.Namespace, Name: volume.PersistentVolumeClaim.ClaimName}
				mounts[claim] = append(mounts[claim], pod.Name)
			}
		}
	}
	return mounts
}
