package collaset

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// provideClaims finds or creates the claims of the unit's next pod, and returns their volumes.
func (p creator) provideClaims(u *unit, lane string) (volumes []corev1.Volume, ok bool) {
	var creates []plan.Step
	for _, template := range p.revisions.claimTemplates(u.data[keyRevision]) {
		p.claims.confirmClaims()
		claim := p.claims.claimFor(u.id, template)
		if claim == nil {
			claim = p.newClaim(u, template)
			if !p.claimNameIsFree(u, claim.Name) {
				return nil, false
			}
			creates = append(creates, kube.PersistentVolumeClaimKind.Create(claim).InLane(lane).Because(ReasonClaimCreated, "the volume %s of instance %d", template.Name, u.id))
		} else if !p.claimIsFree(u, claim) {
			return nil, false
		}
		volumes = append(volumes, corev1.Volume{Name: template.Name, VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name},
		}})
	}
	p.out.Add(creates...)
	return volumes, true
}

// claimIsFree holds an ID while another pod mounts its claim.
func (p creator) claimIsFree(u *unit, claim *corev1.PersistentVolumeClaim) bool {
	other := p.claims.mountedBy(claim)
	// The ID's own pod may only be missing from the view.
	if other != nil && (other.Name != u.data[keyPodName] || !p.controls(other)) {
		p.out.fail(kusion.CollaSetScale, kube.PodKind.RefOf(other), ReasonClaimInUse,
			"instance %d gets no pod while pod %s mounts its claim %s; delete that pod, or list it in podToInclude", u.id, other.Name, claim.Name)
	}
	return other == nil
}

func (p creator) claimNameIsFree(u *unit, name string) bool {
	other, ref := get(p.snapshot, kube.PersistentVolumeClaimKind, plan.Query{Name: name}), kube.PersistentVolumeClaimKind.Ref(p.set.Namespace, name)
	switch {
	case other == nil:
	case other.DeletionTimestamp != nil || owns(p.set, other):
		p.out.WaitOn(p.ref, ref, ReasonTerminating, "instance %d gets its next pod once the old claim %s is gone", u.id, name)
	default:
		p.out.fail(kusion.CollaSetScale, ref, ReasonNameTaken, "instance %d needs the name %s, which another claim has", u.id, name)
	}
	return other == nil
}

func (p creator) newClaim(u *unit, template claimTemplate) *corev1.PersistentVolumeClaim {
	source := template.DeepCopy()
	claim := &corev1.PersistentVolumeClaim{Spec: source.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace:   p.set.Namespace,
		Name:        claimName(p.set.Name, template.Name, suffix(u.data[keyPodName], template.hash)),
		Labels:      source.Labels,
		Annotations: source.Annotations,
		Finalizers:  source.Finalizers,
	}}
	labelClaim(p.set, u, template, claim)
	takeUp(p.set, claim)
	return claim
}
