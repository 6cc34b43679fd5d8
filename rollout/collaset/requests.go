package collaset

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// requests carries out podToInclude and podToExclude.
type requests struct {
	*snapshot
	ids       *idTable
	revisions *revisionCache
	claims    *claimIndex
	out       *work
}

func serveRequests(s *snapshot, ids *idTable, revisions *revisionCache, claims *claimIndex) (included, excluded *work) {
	included, excluded = newWork(s, ReasonScaleOutFailed), newWork(s, ReasonScaleInFailed)
	requests{s, ids, revisions, claims, included}.include()
	requests{s, ids, revisions, claims, excluded}.exclude()
	return included, excluded
}

// include takes in the pods of podToInclude, with their claims.
func (p requests) include() {
	for _, name := range sets.List(sets.New(p.set.Spec.ScaleStrategy.PodToInclude...)) {
		// An old view could show the pod as still in the set, and a new one be made in its place.
		pod := get(p.snapshot, kube.PodKind, plan.Query{Name: name, Fresh: true})
		if pod != nil && p.controls(pod) {
			continue
		}
		mounted := p.instanceClaims(pod)
		if obstacle := p.obstacleToIncluding(pod, mounted); obstacle != "" {
			p.out.WaitOn(p.ref, kube.PodKind.Ref(p.set.Namespace, name), ReasonCannotInclude, "pod %q stays in podToInclude: %s", name, obstacle)
			continue
		}
		u := p.unitFor(pod)
		u.take(pod)
		u.mark(keyJustCreated, false)
		u.mark(keyUnseen, false)
		join := func(obj metav1.Object) {
			kept := labels.Merge(obj.GetLabels(), labels.Set{kusion.PodInstanceIDLabelKey: u.idText()})
			delete(kept, kusion.PodOrphanedIndicateLabelKey)
			delete(kept, kusion.PodExcludeIndicationLabelKey)
			obj.SetLabels(kept)
		}
		for _, claim := range mounted {
			after := claim.DeepCopy()
			join(after)
			takeUp(p.set, after)
			p.claims.settleClaim(claim)
			p.out.Add(kube.PersistentVolumeClaimKind.Patch(claim, after).InLane(u.lane()).Because(ReasonIncluded, "its pod joins %s", p.set.Name))
		}
		after := pod.DeepCopy()
		join(after)
		own(p.set, after)
		p.out.patchPod(u, after, ReasonIncluded, "it joins %s as instance %d", p.set.Name, u.id)
	}
}

func (p requests) obstacleToIncluding(pod *corev1.Pod, mounted []*corev1.PersistentVolumeClaim) string {
	switch {
	case pod == nil:
		return "there is no such pod"
	case !pods.Live(pod):
		return "it is terminating or has finished"
	case !p.selector.Matches(labels.Set(pod.Labels)):
		return "it does not match the selector"
	case !lifecycle.Controlled(pod):
		return fmt.Sprintf("it needs the label %s=true", kusion.ControlledByKusionStackLabelKey)
	}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		return fmt.Sprintf("%s %s controls it", owner.Kind, owner.Name)
	}
	for _, claim := range mounted {
		if owner := metav1.GetControllerOfNoCopy(claim); owner != nil && owner.UID != p.set.UID {
			return fmt.Sprintf("%s %s controls its claim %s", owner.Kind, owner.Name, claim.Name)
		}
		for _, other := range list(p.snapshot, kusion.CollaSetKind, plan.Query{Fresh: true, MetadataOnly: true}) {
			if other.UID != p.set.UID && owns(other, claim) {
				return fmt.Sprintf("its claim %s belongs to CollaSet %s", claim.Name, other.Name)
			}
		}
	}
	return ""
}

// unitFor returns the ID for an included pod: the one recorded for it, else one
// with no pod, its own first, else a new one.
func (p requests) unitFor(pod *corev1.Pod) *unit {
	if i := slices.IndexFunc(p.ids.units, func(u *unit) bool { return u.data[keyPodName] == pod.Name }); i >= 0 {
		return p.ids.units[i]
	}
	for _, u := range append([]*unit{p.ids.labelledUnit(pod)}, p.ids.units...) {
		if u != nil && u.pod == nil && !u.marked(keyScaleIn) && !u.paired() &&
			!slices.Contains(p.set.Spec.ScaleStrategy.PodToInclude, u.data[keyPodName]) && p.gone(u) {
			return u
		}
	}
	return p.ids.allocate()
}

// exclude lets go of the pods in podToExclude or labelled so, and of their claims.
// The ID is released only once that is seen, so no two pods ever share it.
func (p requests) exclude() {
	listed := sets.New(p.set.Spec.ScaleStrategy.PodToExclude...)
	for _, u := range p.ids.units {
		if u.pod == nil || !u.state().toExclude && !listed.Has(u.pod.Name) {
			continue
		}
		ref := kube.PodKind.RefOf(u.pod)
		switch {
		case p.namesBySequence():
			p.out.Wait(ref, ReasonCannotExclude, "under PersistentSequence its name belongs to its instance ID; use podNamingSuffixPolicy Random")
			continue
		case p.beingDeleted(u):
			p.out.Wait(ref, ReasonCannotExclude, "it is being deleted")
			continue
		case u.paired() || wantsReplacing(u.pod):
			p.out.Wait(ref, ReasonCannotExclude, "it is part of a replace, which must end first")
			u.leaving = true
			continue
		}
		p.claims.confirmClaims()
		for _, claim := range p.claims.claimsByID[u.id] {
			p.claims.settleClaim(claim)
			p.out.Add(excludeClaim(p.set, claim).InLane(u.lane()).Because(ReasonExcluded, "its pod leaves %s", p.set.Name))
		}
		after := endOperation(u.pod).DeepCopy()
		disown(p.set, after)
		metav1.SetMetaDataLabel(&after.ObjectMeta, kusion.PodOrphanedIndicateLabelKey, "true")
		p.out.patchPod(u, after, ReasonExcluded, "it leaves %s and lives on", p.set.Name)
		u.pod, u.leaving, u.unsettled = nil, true, true
		u.mark(keyScaleIn, false)
	}
}

// beingDeleted reports whether it is too late to exclude a unit's pod. To be picked for
// a scale-in is not enough: an old view may have lacked the pod, or its request.
func (p requests) beingDeleted(u *unit) bool {
	return lifecycle.MarkedForDeletion(u.pod) || u.marked(keyScaleIn) && (u.paired() || u.scalingIn() || !p.current(u.pod))
}

// instanceClaims returns the claims that a pod, which may be nil, mounts as its
// own, read afresh. A claim that pods merely share is no part of the set.
func (p requests) instanceClaims(pod *corev1.Pod) (claims []*corev1.PersistentVolumeClaim) {
	if pod == nil {
		return nil
	}
	for _, volume := range pod.Spec.Volumes {
		claim := get(p.snapshot, kube.PersistentVolumeClaimKind, plan.Query{Name: mountedAs(pod, volume.Name), Fresh: true})
		if claim != nil && (metav1.HasLabel(claim.ObjectMeta, kusion.PodInstanceIDLabelKey) || hasTemplate(p.revisions.claimTemplates(p.revisions.history.Updated), volume.Name)) {
			claims = append(claims, claim)
		}
	}
	return claims
}

// markForDeletion hands the pods of podToDelete to the lifecycle, but for those
// that a scale-in takes. A pod that is labelled for deletion already may lack the
// control label, without which the lifecycle would never delete it.
func markForDeletion(s *snapshot, units []*unit) *work {
	out := newWork(s, ReasonScaleInFailed)
	listed := sets.New(s.set.Spec.ScaleStrategy.PodToDelete...)
	for _, u := range units {
		switch {
		case u.pod == nil:
		case u.toDelete():
			out.requestDeletion(u, "it is labelled for deletion")
		case listed.Has(u.pod.Name) && !u.marked(keyScaleIn):
			out.requestDeletion(u, "it is in podToDelete")
		}
	}
	return out
}

// dropServedRequests removes the names whose requests are seen to be carried out or
// recorded on the pod, and those that mean no pod of the set.
func dropServedRequests(s *snapshot, strategy *kusion.ScaleStrategy) {
	if len(strategy.PodToDelete)+len(strategy.PodToExclude)+len(strategy.PodToInclude) == 0 {
		return
	}
	live := map[string]*corev1.Pod{}
	for _, pod := range s.pods {
		if pods.Live(pod) {
			live[pod.Name] = pod
		}
	}
	// A dropped request is lost for good, so an old view of the pod must not decide it.
	served := func(done func(own *corev1.Pod) bool) func(string) bool {
		return func(name string) bool {
			if !done(live[name]) {
				return false
			}
			pod := get(s, kube.PodKind, plan.Query{Name: name, Fresh: true})
			if pod != nil && (!pods.Live(pod) || !s.controls(pod)) {
				pod = nil
			}
			return done(pod)
		}
	}
	strategy.PodToDelete = slices.DeleteFunc(strategy.PodToDelete, served(func(own *corev1.Pod) bool { return own == nil || lifecycle.MarkedForDeletion(own) }))
	strategy.PodToExclude = slices.DeleteFunc(strategy.PodToExclude, served(func(own *corev1.Pod) bool { return own == nil }))
	strategy.PodToInclude = slices.DeleteFunc(strategy.PodToInclude, served(func(own *corev1.Pod) bool { return own != nil }))
}
