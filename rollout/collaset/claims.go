package collaset

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// claims is what a pass knows of the set's PersistentVolumeClaims.
type claims struct {
	templates map[string][]claimTemplate
	// claimsByID holds the claims that the set controls or may adopt and that are not
	// terminating, with this plan's writes applied.
	claimsByID map[int][]*corev1.PersistentVolumeClaim
	// planned holds the names of the claims that this plan writes.
	planned         sets.Set[string]
	claimsConfirmed bool
	// mounted holds the claims that any pod of the namespace mounts, by the cache and
	// by a fresh read. Each is read when needed.
	mounted [2]sets.Set[string]
}

func (s *pass) readClaims() {
	s.templates, s.claimsByID, s.planned = map[string][]claimTemplate{}, map[int][]*corev1.PersistentVolumeClaim{}, sets.New[string]()
	s.fileClaims(list(s, kube.PersistentVolumeClaimKind, plan.Query{Owner: s.set.UID}))
	s.fileClaims(list(s, kube.PersistentVolumeClaimKind, plan.Query{Labels: s.claimLabels().AsSelector()}))
}

// confirmClaims adds the claims that a cache lacks, before one is concluded to be missing.
func (s *pass) confirmClaims() {
	if !s.claimsConfirmed && len(s.claimTemplates(s.history.Updated))+len(s.claimTemplates(s.currentRevision))+len(s.claimsByID) > 0 {
		s.claimsConfirmed = true
		for id, claims := range s.claimsByID {
			s.claimsByID[id] = slices.DeleteFunc(claims, func(c *corev1.PersistentVolumeClaim) bool { return !s.planned.Has(c.Name) })
		}
		s.fileClaims(list(s, kube.PersistentVolumeClaimKind, plan.Query{Fresh: true}))
	}
}

func (s *pass) claimLabels() labels.Set {
	return labels.Merge(s.set.Spec.Selector.MatchLabels, labels.Set{kusion.ControlledByKusionStackLabelKey: "true"})
}

func (s *pass) fileClaims(claims []*corev1.PersistentVolumeClaim) {
	for _, claim := range claims {
		id, ok := parseID(claim.Labels[kusion.PodInstanceIDLabelKey])
		filed := slices.ContainsFunc(s.claimsByID[id], func(c *corev1.PersistentVolumeClaim) bool { return c.Name == claim.Name })
		if ok && !filed && !s.planned.Has(claim.Name) && claim.DeletionTimestamp == nil && (s.controls(claim) || s.mayAdopt(claim)) {
			s.claimsByID[id] = append(s.claimsByID[id], claim)
		}
	}
}

func (s *pass) mayAdopt(claim *corev1.PersistentVolumeClaim) bool {
	has := labels.Set(claim.Labels)
	return metav1.GetControllerOfNoCopy(claim) == nil && s.claimLabels().AsSelector().Matches(has) &&
		has.Has(kusion.PvcTemplateHashLabelKey) && !has.Has(kusion.PodOrphanedIndicateLabelKey) &&
		// Without matchLabels, only the name tells this set's claims from another's.
		(len(s.set.Spec.Selector.MatchLabels) > 0 || claim.Name[:max(strings.LastIndex(claim.Name, "-"), 0)] == s.set.Name+"-"+s.templateNameOf(claim))
}

func (s *pass) claimOf(u *unit, name string) *corev1.PersistentVolumeClaim {
	if i := slices.IndexFunc(s.claimsByID[u.id], func(c *corev1.PersistentVolumeClaim) bool { return c.Name == name }); i >= 0 {
		return s.claimsByID[u.id][i]
	}
	return nil
}

// patchClaim plans a change to a claim, which from then on is the unit's or nobody's.
func (s *pass) patchClaim(u *unit, claim, after *corev1.PersistentVolumeClaim, reason plan.Reason, format string, args ...any) {
	s.work.Add(kube.PersistentVolumeClaimKind.Patch(claim, after).InLane(u.lane()).Because(reason, format, args...))
	if s.forgetClaim(claim); s.controls(after) {
		s.claimsByID[u.id] = append(s.claimsByID[u.id], after)
	}
}

func (s *pass) forgetClaim(claim *corev1.PersistentVolumeClaim) {
	s.planned.Insert(claim.Name)
	if id, ok := parseID(claim.Labels[kusion.PodInstanceIDLabelKey]); ok {
		s.claimsByID[id] = slices.DeleteFunc(slices.Clone(s.claimsByID[id]), func(c *corev1.PersistentVolumeClaim) bool { return c.Name == claim.Name })
	}
}

// instanceClaims returns the claims that a pod, which may be nil, mounts as its
// own, read afresh. A claim that pods merely share is no part of the set.
func (s *pass) instanceClaims(pod *corev1.Pod) (claims []*corev1.PersistentVolumeClaim) {
	if pod == nil {
		return nil
	}
	for _, volume := range pod.Spec.Volumes {
		claim := get(s, kube.PersistentVolumeClaimKind, plan.Query{Name: mountedAs(pod, volume.Name), Fresh: true})
		if claim != nil && (metav1.HasLabel(claim.ObjectMeta, kusion.PodInstanceIDLabelKey) ||
			slices.ContainsFunc(s.claimTemplates(s.history.Updated), func(t claimTemplate) bool { return t.Name == volume.Name })) {
			claims = append(claims, claim)
		}
	}
	return claims
}

func (s *pass) retainsWhenScaled() bool {
	return s.set.Spec.ScaleStrategy.PersistentVolumeClaimRetentionPolicy.WhenScaled == kusion.RetainPersistentVolumeClaimRetentionPolicyType
}

// tendClaims adopts ownerless claims, and labels a mounted claim as what it is
// used for, so that it is still known once its pod is gone.
func (s *pass) tendClaims() {
	for _, id := range slices.Sorted(maps.Keys(s.claimsByID)) {
		u := s.byID[id]
		if u == nil && (!s.isFree(id) || !s.retainsWhenScaled()) {
			continue // To adopt it would be to delete it.
		}
		for _, claim := range s.claimsByID[id] {
			s.adoptClaim(cmp.Or(u, &unit{id: id}), claim)
		}
	}
	for _, u := range s.units {
		pod := u.pod
		if pod == nil && len(u.dying) > 0 {
			pod = u.dying[0]
		}
		if pod != nil && len(s.claimsByID[u.id]) > 0 {
			s.labelMounted(u, pod)
		}
	}
}

func (s *pass) adoptClaim(u *unit, claim *corev1.PersistentVolumeClaim) {
	if !s.controls(claim) {
		after := claim.DeepCopy()
		s.own(after)
		s.patchClaim(u, claim, after, ReasonIncluded, "it has no owner, and is of instance %d of %s", u.id, s.set.Name)
	}
}

func (s *pass) labelMounted(u *unit, pod *corev1.Pod) {
	for _, template := range s.claimTemplates(versionOf(pod).revision) {
		claim := s.claimOf(u, mountedAs(pod, template.Name))
		if claim == nil || s.madeFrom(claim, template) ||
			slices.ContainsFunc(s.claimTemplates(s.history.Updated), func(t claimTemplate) bool { return s.madeFrom(claim, t) }) {
			continue
		}
		after := claim.DeepCopy()
		after.Labels[kusion.PvcTemplateLabelKey], after.Labels[kusion.PvcTemplateHashLabelKey] = template.Name, template.hash
		s.patchClaim(u, claim, after, ReasonRelabelled, "%s mounts it for the template %s", pod.Name, template.Name)
	}
}

// provideClaims finds or creates the claims of the unit's next pod, and returns their volumes.
func (s *pass) provideClaims(u *unit) (volumes []corev1.Volume, ok bool) {
	for _, template := range s.claimTemplates(u.data[keyRevision]) {
		s.confirmClaims()
		var claim *corev1.PersistentVolumeClaim
		if i := slices.IndexFunc(s.claimsByID[u.id], func(c *corev1.PersistentVolumeClaim) bool { return s.madeFrom(c, template) }); i >= 0 {
			claim = s.claimsByID[u.id][i]
			s.adoptClaim(u, claim)
		} else if claim = s.createClaim(u, template); claim == nil {
			return nil, false
		}
		volumes = append(volumes, corev1.Volume{Name: template.Name, VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name},
		}})
	}
	return volumes, true
}

// createClaim returns nil if the claim's name is not free.
func (s *pass) createClaim(u *unit, template claimTemplate) *corev1.PersistentVolumeClaim {
	source := template.DeepCopy()
	claim := &corev1.PersistentVolumeClaim{Spec: source.Spec, ObjectMeta: metav1.ObjectMeta{
		Namespace: s.set.Namespace,
		Name:      brief.Join(s.set.Name+"-"+template.Name, suffix(u.data[keyPodName], template.hash), validation.DNS1123SubdomainMaxLength),
		Labels: labels.Merge(labels.Merge(source.Labels, s.claimLabels()), labels.Set{
			kusion.PodInstanceIDLabelKey:   u.idText(),
			kusion.PvcTemplateLabelKey:     template.Name,
			kusion.PvcTemplateHashLabelKey: template.hash,
		}),
		Annotations: source.Annotations,
		Finalizers:  source.Finalizers,
	}}
	s.own(claim)
	ref := kube.PersistentVolumeClaimKind.RefOf(claim)
	if other := get(s, kube.PersistentVolumeClaimKind, plan.Query{Name: claim.Name}); other != nil && (other.DeletionTimestamp != nil || s.controls(other)) {
		s.work.WaitOn(s.ref, ref, ReasonTerminating, "instance %d gets its next pod once the old claim %s is gone", u.id, claim.Name)
		return nil
	} else if other != nil {
		s.trouble(kusion.CollaSetScale, ref, ReasonNameTaken, "instance %d needs the name %s, which another claim has", u.id, claim.Name)
		return nil
	}
	s.work.Add(kube.PersistentVolumeClaimKind.Create(claim).InLane(u.lane()).Because(ReasonClaimCreated, "the volume %s of instance %d", template.Name, u.id))
	return claim
}

// deleteUnusedClaims deletes the claims of free IDs, and those whose template changed or left.
func (s *pass) deleteUnusedClaims() {
	for _, id := range slices.Sorted(maps.Keys(s.claimsByID)) {
		u := s.byID[id]
		var steps []plan.Step
		if u == nil {
			steps = s.deleteClaims(id)
		} else if u.pod != nil && s.content(u.data[keyRevision]) != nil && versionOf(u.pod).revision == u.data[keyRevision] {
			// The new pod exists, so the old claims are not what stands between the ID and its data.
			steps = s.deleteClaims(id, s.claimTemplates(u.data[keyRevision])...)
		}
		for _, step := range steps {
			s.work.Add(step.InLane("claim/" + step.Ref.Name))
		}
	}
}

// deleteClaims returns the deletes that the policy calls for among an ID's claims,
// but for those that a pod mounts or that are made from these templates.
func (s *pass) deleteClaims(id int, keep ...claimTemplate) (steps []plan.Step) {
	if s.retainsWhenScaled() {
		return nil
	}
	for _, claim := range s.claimsByID[id] {
		needed := slices.ContainsFunc(keep, func(t claimTemplate) bool { return s.madeFrom(claim, t) })
		if needed || !s.controls(claim) || s.planned.Has(claim.Name) || !metav1.HasLabel(claim.ObjectMeta, kusion.PvcTemplateHashLabelKey) || s.isMounted(claim) {
			continue
		}
		s.forgetClaim(claim)
		steps = append(steps, kube.PersistentVolumeClaimKind.Delete(claim).Because(ReasonClaimDeleted, "instance %d no longer needs it, and whenScaled is Delete", id))
	}
	return steps
}

// isMounted confirms a "no" past the cache, since a deleted claim's data is lost.
func (s *pass) isMounted(claim *corev1.PersistentVolumeClaim) bool {
	for i, fresh := range []bool{false, true} {
		if s.mounted[i] == nil {
			s.mounted[i] = sets.New[string]()
			for _, pod := range list(s, kube.PodKind, plan.Query{Fresh: fresh}) {
				for _, volume := range pod.Spec.Volumes {
					if volume.PersistentVolumeClaim != nil {
						s.mounted[i].Insert(volume.PersistentVolumeClaim.ClaimName)
					}
				}
			}
		}
		if s.mounted[i].Has(claim.Name) {
			return true
		}
	}
	return false
}
