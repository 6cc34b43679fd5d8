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
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

type claimKeeper struct {
	*snapshot
	ids       *idTable
	revisions *revisionCache
	claims    *claimIndex
	out       *work
	// tooSmall holds the claims that cannot grow.
	tooSmall *obstacle
}

// tendClaims takes up the claims that the set's pods mount, and brings each in line with
// the retention policy and with the template of its pod's revision. It says why, if some cannot grow.
func tendClaims(snapshot *snapshot, ids *idTable, revisions *revisionCache, claims *claimIndex) (out *work, cannotGrow string) {
	p := claimKeeper{snapshot, ids, revisions, claims, newWork(snapshot, ReasonUpdateFailed), &obstacle{}}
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
		p.out.Warn(p.ref, rollout.ReasonClaimDiffers, "claim %s stays as it is: %s. To get a new, empty claim, delete the claim and then its pod", brief.List(kept[difference]), difference)
	}
	cannotGrow = p.tooSmall.message("claim %s is kept as it is: %s")
	if cannotGrow != "" {
		p.out.Wait(p.ref, p.tooSmall.reason, "%s", cannotGrow)
	}
	return p.out, cannotGrow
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
	in := rollout.ClaimGrowthInput{Claim: claim, Size: *template.Spec.Resources.Requests.Storage()}
	if in.Size.Cmp(*claim.Spec.Resources.Requests.Storage()) > 0 {
		in.Classes = list(p.snapshot, kube.StorageClassKind, plan.Query{})
	}
	switch growth := rollout.PlanClaimGrowth(in); {
	case growth.Next != nil:
		p.out.Add(kube.PersistentVolumeClaimKind.Patch(claim, growth.Next).InLane(claimLane(claim)).Because(growth.Reason, "%s", growth.Message))
	case growth.State == rollout.ClaimGrowing:
		p.out.Wait(kube.PersistentVolumeClaimKind.RefOf(claim), growth.Reason, "%s", growth.Message)
	case growth.State == rollout.ClaimCannotGrow:
		p.tooSmall.add(growth.Reason, growth.Message, claim.Name)
		differences = append(differences, growth.Message)
	case growth.Reason == rollout.ReasonClaimLarger:
		differences = append(differences, fmt.Sprintf("it cannot shrink to the %s of the template %s", &in.Size, template.Name))
	}
	return differences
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
