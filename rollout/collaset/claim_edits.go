package collaset

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// tendClaims takes up the claims that the set's pods mount, and brings each in line with
// the retention policy and with the template of its pod's revision.
func (s *pass) tendClaims() {
	// kept names the claims that differ from their template, by what is to be said of them.
	kept := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(s.claimsByID)) {
		u := s.byID[id]
		for _, claim := range s.claimsByID[id] {
			template, mounted := s.mountedFor(u, claim)
			switch {
			case mounted:
				claim = s.copyMetadata(u, template, s.followRetention(claim))
				for _, difference := range s.followSpec(template, claim) {
					kept[difference] = append(kept[difference], claim.Name)
				}
			case s.isDisplaced(u, claim):
				s.work.Add(excludeClaim(s.set, claim).InLane(claimLane(claim)).Because(ReasonExcluded, "instance %d uses another claim in its place", id))
			case owns(s.set, claim):
				s.followRetention(claim)
			}
		}
	}
	for _, difference := range slices.Sorted(maps.Keys(kept)) {
		s.work.Warn(s.ref, ReasonClaimDiffers, "claim %s stays as it is: %s. To get a new, empty claim, delete the claim and then its pod", brief.List(kept[difference]), difference)
	}
}

// mountedFor returns the template for which the pod of a unit, which may be nil, mounts the claim.
func (s *pass) mountedFor(u *unit, claim *corev1.PersistentVolumeClaim) (claimTemplate, bool) {
	if u == nil || u.pod == nil {
		return claimTemplate{}, false
	}
	// An included pod has a revision that the set does not know.
	for _, revision := range []string{u.running().revision, s.history.Updated} {
		for _, template := range s.claimTemplates(revision) {
			if mountedAs(u.pod, template.Name) == claim.Name {
				return template, true
			}
		}
	}
	return claimTemplate{}, false
}

// isDisplaced reports whether the unit's pod mounts another of the ID's claims for the same
// template. Once that pod is gone, nothing else would tell which of the two is the ID's.
func (s *pass) isDisplaced(u *unit, claim *corev1.PersistentVolumeClaim) bool {
	if u == nil || u.pod == nil {
		return false
	}
	inUse := mountedAs(u.pod, templateNameOf(s.set.Name, claim))
	return inUse != claim.Name && slices.ContainsFunc(s.claimsByID[u.id], func(c *corev1.PersistentVolumeClaim) bool { return c.Name == inUse }) &&
		s.current(u.pod)
}

// copyMetadata gives a claim the labels and annotations of an edited template, and returns the
// result. It does so once for each edit, so that it never contends with admission or a person.
func (s *pass) copyMetadata(u *unit, template claimTemplate, claim *corev1.PersistentVolumeClaim) *corev1.PersistentVolumeClaim {
	if template.made(claim) && templateNameOf(s.set.Name, claim) == template.Name {
		return claim
	}
	after := claim.DeepCopy()
	if earlier, found := s.templateThatMade(claim); found {
		maps.DeleteFunc(after.Labels, func(key, _ string) bool { return labels.Set(earlier.Labels).Has(key) })
		maps.DeleteFunc(after.Annotations, func(key, _ string) bool { return labels.Set(earlier.Annotations).Has(key) })
	}
	after.Labels, after.Annotations = labels.Merge(after.Labels, template.Labels), labels.Merge(after.Annotations, template.Annotations)
	labelClaim(s.set, u, template, after)
	takeUp(s.set, after)
	s.work.Add(kube.PersistentVolumeClaimKind.Patch(claim, after).InLane(claimLane(claim)).Because(ReasonRelabelled, "give it the labels and annotations of the template %s", template.Name))
	return after
}

// templateThatMade searches the whole history for the template that a claim last followed.
func (s *pass) templateThatMade(claim *corev1.PersistentVolumeClaim) (claimTemplate, bool) {
	for _, revision := range list(s, kube.ControllerRevisionKind, plan.Query{Owner: s.set.UID}) {
		for _, template := range s.claimTemplates(revision.Name) {
			if template.made(claim) {
				return template, true
			}
		}
	}
	return claimTemplate{}, false
}

// followSpec grows a claim to its template's size, and words the differences that stay.
func (s *pass) followSpec(template claimTemplate, claim *corev1.PersistentVolumeClaim) (differences []string) {
	if fields := fixedDifferences(template.Spec, claim.Spec); len(fields) > 0 {
		differences = append(differences, fmt.Sprintf("%s of the template %s applies only to new claims", brief.List(fields), template.Name))
	}
	size := template.Spec.Resources.Requests.Storage()
	switch size.Cmp(*claim.Spec.Resources.Requests.Storage()) {
	case -1:
		differences = append(differences, fmt.Sprintf("it cannot shrink to the %s of the template %s", size, template.Name))
	case 1:
		if obstacle := s.obstacleToGrowing(claim); obstacle != "" {
			return append(differences, fmt.Sprintf("it cannot grow to %s, since %s", size, obstacle))
		}
		after := claim.DeepCopy()
		after.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: *size}
		s.work.Add(kube.PersistentVolumeClaimKind.Patch(claim, after).InLane(claimLane(claim)).Because(ReasonClaimExpanded, "grow it to %s", size))
	}
	return differences
}

func (s *pass) obstacleToGrowing(claim *corev1.PersistentVolumeClaim) string {
	if claim.Status.Phase == corev1.ClaimPending || claim.Status.Phase == corev1.ClaimLost {
		return "it is not bound"
	}
	name := cmp.Or(claim.Annotations[corev1.BetaStorageClassAnnotation], ptr.Deref(claim.Spec.StorageClassName, ""))
	switch class := get(s, kube.StorageClassKind, plan.Query{Name: name}); {
	case name == "":
		return "it has no StorageClass"
	case class == nil:
		return "StorageClass " + name + " does not exist"
	case !ptr.Deref(class.AllowVolumeExpansion, false):
		return "StorageClass " + name + " does not have allowVolumeExpansion: true"
	}
	return ""
}

// fixedDifferences names the fields, size aside, in which a claim differs from its template.
// What the template leaves to the cluster is no difference.
func fixedDifferences(template, claim corev1.PersistentVolumeClaimSpec) []string {
	filesystem := ptr.To(corev1.PersistentVolumeFilesystem)
	template.VolumeMode, claim.VolumeMode = cmp.Or(template.VolumeMode, filesystem), cmp.Or(claim.VolumeMode, filesystem)
	template.Resources.Requests = claim.Resources.Requests
	template.VolumeName = cmp.Or(template.VolumeName, claim.VolumeName)
	template.StorageClassName = cmp.Or(template.StorageClassName, claim.StorageClassName)
	template.VolumeAttributesClassName = cmp.Or(template.VolumeAttributesClassName, claim.VolumeAttributesClassName)
	template.DataSource = cmp.Or(template.DataSource, claim.DataSource)
	template.DataSourceRef = cmp.Or(template.DataSourceRef, claim.DataSourceRef)
	return semantic.Differences("spec", template, claim)
}
