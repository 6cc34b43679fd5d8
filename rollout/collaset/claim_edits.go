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

type claimKeeper struct {
	*snapshot
	ids       *idTable
	revisions *revisionCache
	claims    *claimIndex
	out       *work
}

// tendClaims takes up the claims that the set's pods mount, and brings each in line with
// the retention policy and with the template of its pod's revision.
func tendClaims(snapshot *snapshot, ids *idTable, revisions *revisionCache, claims *claimIndex) *work {
	p := claimKeeper{snapshot, ids, revisions, claims, newWork(snapshot, ReasonUpdateFailed)}
	// kept names the claims that differ from their template, by what is to be said of them.
	kept := map[string][]string{}
	for _, id := range slices.Sorted(maps.Keys(p.claims.claimsByID)) {
		u := p.ids.byID[id]
		for _, claim := range p.claims.claimsByID[id] {
			template, mounted := p.mountedFor(u, claim)
			switch {
			case mounted:
				claim = p.copyMetadata(u, template, p.followRetention(claim))
				for _, difference := range p.followSpec(template, claim) {
					kept[difference] = append(kept[difference], claim.Name)
				}
			case p.isDisplaced(u, claim):
				p.out.Add(excludeClaim(p.set, claim).InLane(claimLane(claim)).Because(ReasonExcluded, "instance %d uses another claim in its place", id))
			case owns(p.set, claim):
				p.followRetention(claim)
			}
		}
	}
	for _, difference := range slices.Sorted(maps.Keys(kept)) {
		p.out.Warn(p.ref, ReasonClaimDiffers, "claim %s stays as it is: %s. To get a new, empty claim, delete the claim and then its pod", brief.List(kept[difference]), difference)
	}
	return p.out
}

// mountedFor returns the template for which the pod of a unit, which may be nil, mounts the claim.
func (p claimKeeper) mountedFor(u *unit, claim *corev1.PersistentVolumeClaim) (claimTemplate, bool) {
	if u == nil || u.pod == nil {
		return claimTemplate{}, false
	}
	// An included pod has a revision that the set does not know.
	for _, revision := range []string{u.running().revision, p.revisions.history.Updated} {
		for _, template := range p.revisions.claimTemplates(revision) {
			if mountedAs(u.pod, template.Name) == claim.Name {
				return template, true
			}
		}
	}
	return claimTemplate{}, false
}

// isDisplaced reports whether the unit's pod mounts another of the ID's claims for the same
// template. Once that pod is gone, nothing else would tell which of the two is the ID's.
func (p claimKeeper) isDisplaced(u *unit, claim *corev1.PersistentVolumeClaim) bool {
	if u == nil || u.pod == nil {
		return false
	}
	inUse := mountedAs(u.pod, templateNameOf(p.set.Name, claim))
	return inUse != claim.Name && slices.ContainsFunc(p.claims.claimsByID[u.id], func(c *corev1.PersistentVolumeClaim) bool { return c.Name == inUse }) &&
		p.current(u.pod)
}

// copyMetadata gives a claim the labels and annotations of an edited template, and returns the
// result. It does so once for each edit, so that it never contends with admission or a person.
func (p claimKeeper) copyMetadata(u *unit, template claimTemplate, claim *corev1.PersistentVolumeClaim) *corev1.PersistentVolumeClaim {
	if template.made(claim) && templateNameOf(p.set.Name, claim) == template.Name {
		return claim
	}
	after := claim.DeepCopy()
	if earlier, found := p.templateThatMade(claim); found {
		maps.DeleteFunc(after.Labels, func(key, _ string) bool { return labels.Set(earlier.Labels).Has(key) })
		maps.DeleteFunc(after.Annotations, func(key, _ string) bool { return labels.Set(earlier.Annotations).Has(key) })
	}
	after.Labels, after.Annotations = labels.Merge(after.Labels, template.Labels), labels.Merge(after.Annotations, template.Annotations)
	labelClaim(p.set, u, template, after)
	takeUp(p.set, after)
	p.out.Add(kube.PersistentVolumeClaimKind.Patch(claim, after).InLane(claimLane(claim)).Because(ReasonRelabelled, "give it the labels and annotations of the template %s", template.Name))
	return after
}

// templateThatMade searches the whole history for the template that a claim last followed.
func (p claimKeeper) templateThatMade(claim *corev1.PersistentVolumeClaim) (claimTemplate, bool) {
	for _, revision := range list(p.snapshot, kube.ControllerRevisionKind, plan.Query{Owner: p.set.UID}) {
		for _, template := range p.revisions.claimTemplates(revision.Name) {
			if template.made(claim) {
				return template, true
			}
		}
	}
	return claimTemplate{}, false
}

// followSpec grows a claim to its template's size, and words the differences that stay.
func (p claimKeeper) followSpec(template claimTemplate, claim *corev1.PersistentVolumeClaim) (differences []string) {
	if fields := fixedDifferences(template.Spec, claim.Spec); len(fields) > 0 {
		differences = append(differences, fmt.Sprintf("%s of the template %s applies only to new claims", brief.List(fields), template.Name))
	}
	size := template.Spec.Resources.Requests.Storage()
	switch size.Cmp(*claim.Spec.Resources.Requests.Storage()) {
	case -1:
		differences = append(differences, fmt.Sprintf("it cannot shrink to the %s of the template %s", size, template.Name))
	case 1:
		if obstacle := p.obstacleToGrowing(claim); obstacle != "" {
			return append(differences, fmt.Sprintf("it cannot grow to %s, since %s", size, obstacle))
		}
		after := claim.DeepCopy()
		after.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: *size}
		p.out.Add(kube.PersistentVolumeClaimKind.Patch(claim, after).InLane(claimLane(claim)).Because(ReasonClaimExpanded, "grow it to %s", size))
	}
	return differences
}

func (p claimKeeper) obstacleToGrowing(claim *corev1.PersistentVolumeClaim) string {
	if claim.Status.Phase == corev1.ClaimPending || claim.Status.Phase == corev1.ClaimLost {
		return "it is not bound"
	}
	name := cmp.Or(claim.Annotations[corev1.BetaStorageClassAnnotation], ptr.Deref(claim.Spec.StorageClassName, ""))
	class := get(p.snapshot, kube.StorageClassKind, plan.Query{Name: name})
	switch {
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

// followRetention brings a claim's owner reference in line with whenDeleted, and returns the result.
func (p claimKeeper) followRetention(claim *corev1.PersistentVolumeClaim) *corev1.PersistentVolumeClaim {
	if claim.Annotations[annotationSet] == setAnnotation(p.set) && p.controls(claim) == deletesWhenDeleted(p.set) {
		return claim
	}
	after := claim.DeepCopy()
	takeUp(p.set, after)
	step := kube.PersistentVolumeClaimKind.Patch(claim, after).InLane(claimLane(claim))
	if deletesWhenDeleted(p.set) {
		p.out.Add(step.Because(ReasonIncluded, "it is deleted with %s, since whenDeleted is Delete", p.set.Name))
	} else {
		p.out.Add(step.Because(ReasonClaimRetained, "it belongs to %s and outlives it, since whenDeleted is Retain", p.set.Name))
	}
	return after
}
