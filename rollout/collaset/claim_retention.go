package collaset

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func deletesWhenScaled(set *kusion.CollaSet) bool {
	return set.Spec.ScaleStrategy.PersistentVolumeClaimRetentionPolicy.WhenScaled == kusion.DeletePersistentVolumeClaimRetentionPolicyType
}

func deletesWhenDeleted(set *kusion.CollaSet) bool {
	return set.Spec.ScaleStrategy.PersistentVolumeClaimRetentionPolicy.WhenDeleted == kusion.DeletePersistentVolumeClaimRetentionPolicyType
}

// takeUp makes a claim, which it changes, the set's. Only one that is to go with the set
// gets an owner reference, so that no kind of cascading deletion reaches the others.
func takeUp(set *kusion.CollaSet, claim *corev1.PersistentVolumeClaim) {
	retain(set, claim)
	if deletesWhenDeleted(set) {
		own(set, claim)
	}
}

// retain lets a claim, which it changes, outlive the set, and be found by the next of that name.
func retain(set *kusion.CollaSet, claim *corev1.PersistentVolumeClaim) {
	disown(set, claim)
	metav1.SetMetaDataLabel(&claim.ObjectMeta, kusion.ControlledByKusionStackLabelKey, "true")
	metav1.SetMetaDataAnnotation(&claim.ObjectMeta, annotationSet, setAnnotation(set))
}

// excludeClaim returns the patch after which no set takes the claim up, but through podToInclude.
func excludeClaim(set *kusion.CollaSet, claim *corev1.PersistentVolumeClaim) plan.Step {
	after := claim.DeepCopy()
	disown(set, after)
	delete(after.Annotations, annotationSet)
	metav1.SetMetaDataLabel(&after.ObjectMeta, kusion.PodOrphanedIndicateLabelKey, "true")
	return kube.PersistentVolumeClaimKind.Patch(claim, after)
}

func claimLane(claim *corev1.PersistentVolumeClaim) string { return "claim/" + claim.Name }

// deleteClaims returns the deletes that whenScaled calls for among an ID's claims,
// but for those that a pod mounts or that are for these templates.
func (x *claimIndex) deleteClaims(id int, keep ...claimTemplate) (steps []plan.Step) {
	if !deletesWhenScaled(x.set) {
		return nil
	}
	for _, claim := range x.claimsByID[id] {
		needed := hasTemplate(keep, templateNameOf(x.set.Name, claim))
		if needed || !owns(x.set, claim) || !metav1.HasLabel(claim.ObjectMeta, kusion.PvcTemplateHashLabelKey) || x.mountedBy(claim) != nil {
			continue
		}
		x.settleClaim(claim)
		steps = append(steps, kube.PersistentVolumeClaimKind.Delete(claim).Because(ReasonClaimDeleted, "instance %d no longer needs it, and whenScaled is Delete", id))
	}
	return steps
}

// retainClaims takes the owner reference off the claims that the garbage collector must not
// delete. It serves a set that is invalid or being deleted, and so never adds one.
func retainClaims(s *snapshot, q plan.Query, keep func(*corev1.PersistentVolumeClaim) bool) (steps []plan.Step) {
	q.Owner = s.set.UID
	for _, claim := range list(s, kube.PersistentVolumeClaimKind, q) {
		if !deletesWhenDeleted(s.set) || keep(claim) {
			after := claim.DeepCopy()
			retain(s.set, after)
			steps = append(steps, kube.PersistentVolumeClaimKind.Patch(claim, after).Because(ReasonClaimRetained, "it outlives %s", s.set.Name))
		}
	}
	return steps
}

// deleteUnusedClaims deletes the claims of free IDs, and those whose template has left.
func deleteUnusedClaims(ids *idTable, revisions *revisionCache, claims *claimIndex) *work {
	out := newWork(claims.snapshot, ReasonScaleInFailed)
	for _, id := range slices.Sorted(maps.Keys(claims.claimsByID)) {
		u := ids.byID[id]
		var steps []plan.Step
		if u == nil {
			steps = claims.deleteClaims(id)
		} else if u.pod != nil && revisions.content(u.data[keyRevision]) != nil && revisionOf(u.pod) == u.data[keyRevision] {
			steps = claims.deleteClaims(id, slices.Concat(revisions.claimTemplates(u.data[keyRevision]), revisions.claimTemplates(revisions.history.Updated))...)
		}
		for _, step := range steps {
			out.Add(step.InLane("claim/" + step.Ref.Name))
		}
	}
	return out
}
