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

// followRetention brings a claim's owner reference in line with whenDeleted, and returns the result.
func (s *pass) followRetention(claim *corev1.PersistentVolumeClaim) *corev1.PersistentVolumeClaim {
	if claim.Annotations[annotationSet] == setAnnotation(s.set) && s.controls(claim) == deletesWhenDeleted(s.set) {
		return claim
	}
	after := claim.DeepCopy()
	takeUp(s.set, after)
	step := kube.PersistentVolumeClaimKind.Patch(claim, after).InLane(claimLane(claim))
	if deletesWhenDeleted(s.set) {
		s.work.Add(step.Because(ReasonIncluded, "it is deleted with %s, since whenDeleted is Delete", s.set.Name))
	} else {
		s.work.Add(step.Because(ReasonClaimRetained, "it belongs to %s and outlives it, since whenDeleted is Retain", s.set.Name))
	}
	return after
}

// retainClaims takes the owner reference off the claims that the garbage collector must not
// delete. It serves a set that is invalid or being deleted, and so never adds one.
func (s *pass) retainClaims(q plan.Query, keep func(*corev1.PersistentVolumeClaim) bool) (steps []plan.Step) {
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
func (s *pass) deleteUnusedClaims() {
	for _, id := range slices.Sorted(maps.Keys(s.claimsByID)) {
		u := s.byID[id]
		var steps []plan.Step
		if u == nil {
			steps = s.deleteClaims(id)
		} else if u.pod != nil && s.content(u.data[keyRevision]) != nil && versionOf(u.pod).revision == u.data[keyRevision] {
			steps = s.deleteClaims(id, slices.Concat(s.claimTemplates(u.data[keyRevision]), s.claimTemplates(s.history.Updated))...)
		}
		for _, step := range steps {
			s.work.Add(step.InLane("claim/" + step.Ref.Name))
		}
	}
}

// deleteClaims returns the deletes that whenScaled calls for among an ID's claims,
// but for those that a pod mounts or that are for these templates.
func (s *pass) deleteClaims(id int, keep ...claimTemplate) (steps []plan.Step) {
	if !deletesWhenScaled(s.set) {
		return nil
	}
	for _, claim := range s.claimsByID[id] {
		needed := hasTemplate(keep, templateNameOf(s.set.Name, claim))
		if needed || !owns(s.set, claim) || !metav1.HasLabel(claim.ObjectMeta, kusion.PvcTemplateHashLabelKey) || s.mountedBy(claim) != nil {
			continue
		}
		s.settleClaim(claim)
		steps = append(steps, kube.PersistentVolumeClaimKind.Delete(claim).Because(ReasonClaimDeleted, "instance %d no longer needs it, and whenScaled is Delete", id))
	}
	return steps
}
