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

// include takes in the pods of podToInclude, with their claims.
func (s *pass) include() {
	for _, name := range sets.List(sets.New(s.set.Spec.ScaleStrategy.PodToInclude...)) {
		// An old view could show the pod as still in the set, and a new one be made in its place.
		pod := get(s, kube.PodKind, plan.Query{Name: name, Fresh: true})
		if pod != nil && s.controls(pod) {
			continue
		}
		mounted := s.instanceClaims(pod)
		if obstacle := s.obstacleToIncluding(pod, mounted); obstacle != "" {
			s.work.WaitOn(s.ref, kube.PodKind.Ref(s.set.Namespace, name), ReasonCannotInclude, "pod %q stays in podToInclude: %s", name, obstacle)
			continue
		}
		u := s.unitFor(pod)
		u.take(pod)
		u.mark(keyJustCreated, false)
		join := func(obj metav1.Object) {
			kept := labels.Merge(obj.GetLabels(), labels.Set{kusion.PodInstanceIDLabelKey: u.idText()})
			delete(kept, kusion.PodOrphanedIndicateLabelKey)
			delete(kept, kusion.PodExcludeIndicationLabelKey)
			obj.SetLabels(kept)
		}
		for _, claim := range mounted {
			after := claim.DeepCopy()
			join(after)
			takeUp(s.set, after)
			s.settleClaim(claim)
			s.work.Add(kube.PersistentVolumeClaimKind.Patch(claim, after).InLane(u.lane()).Because(ReasonIncluded, "its pod joins %s", s.set.Name))
		}
		after := pod.DeepCopy()
		join(after)
		own(s.set, after)
		s.patchPod(u, after, ReasonIncluded, "it joins %s as instance %d", s.set.Name, u.id)
	}
}

func (s *pass) obstacleToIncluding(pod *corev1.Pod, mounted []*corev1.PersistentVolumeClaim) string {
	switch {
	case pod == nil:
		return "there is no such pod"
	case !pods.Live(pod):
		return "it is terminating or has finished"
	case !s.selector().Matches(labels.Set(pod.Labels)):
		return "it does not match the selector"
	case !lifecycle.Controlled(pod):
		return fmt.Sprintf("it needs the label %s=true", kusion.ControlledByKusionStackLabelKey)
	}
	if owner := metav1.GetControllerOfNoCopy(pod); owner != nil {
		return fmt.Sprintf("%s %s controls it", owner.Kind, owner.Name)
	}
	for _, claim := range mounted {
		if owner := metav1.GetControllerOfNoCopy(claim); owner != nil && owner.UID != s.set.UID {
			return fmt.Sprintf("%s %s controls its claim %s", owner.Kind, owner.Name, claim.Name)
		}
		for _, other := range list(s, kusion.CollaSetKind, plan.Query{Fresh: true, MetadataOnly: true}) {
			if other.UID != s.set.UID && owns(other, claim) {
				return fmt.Sprintf("its claim %s belongs to CollaSet %s", claim.Name, other.Name)
			}
		}
	}
	return ""
}

// unitFor returns the ID for an included pod: the one recorded for it, else one
// with no pod, its own first, else a new one.
func (s *pass) unitFor(pod *corev1.Pod) *unit {
	if i := slices.IndexFunc(s.units, func(u *unit) bool { return u.data[keyPodName] == pod.Name }); i >= 0 {
		return s.units[i]
	}
	for _, u := range append([]*unit{s.labelledUnit(pod)}, s.units...) {
		if u != nil && u.pod == nil && !u.marked(keyScaleIn) && !u.paired() &&
			!slices.Contains(s.set.Spec.ScaleStrategy.PodToInclude, u.data[keyPodName]) && s.gone(u) {
			return u
		}
	}
	return s.allocate()
}

// exclude lets go of the pods in podToExclude or labelled so, and of their claims.
// The ID is released only once that is seen, so no two pods ever share it.
func (s *pass) exclude() {
	listed := sets.New(s.set.Spec.ScaleStrategy.PodToExclude...)
	for _, u := range s.units {
		if u.pod == nil || !listed.Has(u.pod.Name) && (!u.summary().singledOut || !hasLabel(u.pod, kusion.PodExcludeIndicationLabelKey)) {
			continue
		}
		ref := kube.PodKind.RefOf(u.pod)
		switch {
		case s.namesBySequence():
			s.work.Wait(ref, ReasonCannotExclude, "under PersistentSequence its name belongs to its instance ID; use podNamingSuffixPolicy Random")
			continue
		case s.beingDeleted(u):
			s.work.Wait(ref, ReasonCannotExclude, "it is being deleted")
			continue
		case u.paired() || wantsReplacing(u.pod):
			s.work.Wait(ref, ReasonCannotExclude, "it is part of a replace, which must end first")
			u.leaving = true
			continue
		}
		s.confirmClaims()
		for _, claim := range s.claimsByID[u.id] {
			s.settleClaim(claim)
			s.work.Add(excludeClaim(s.set, claim).InLane(u.lane()).Because(ReasonExcluded, "its pod leaves %s", s.set.Name))
		}
		after := endOperation(withoutDecorationOwners(u.pod, nil)).DeepCopy()
		disown(s.set, after)
		metav1.SetMetaDataLabel(&after.ObjectMeta, kusion.PodOrphanedIndicateLabelKey, "true")
		s.patchPod(u, after, ReasonExcluded, "it leaves %s and lives on", s.set.Name)
		u.pod, u.leaving, u.unsettled = nil, true, true
		u.mark(keyScaleIn, false)
	}
}

// beingDeleted reports whether it is too late to exclude a unit's pod. To be picked for
// a scale-in is not enough: an old view may have lacked the pod, or its request.
func (s *pass) beingDeleted(u *unit) bool {
	return lifecycle.MarkedForDeletion(u.pod) || u.marked(keyScaleIn) && (u.paired() || u.summary().scalingIn || !s.current(u.pod))
}

// wasExcluded reports whether the pod that an entry names has left the set.
func (s *pass) wasExcluded(u *unit) bool {
	if u.unsettled || u.paired() || s.namesBySequence() {
		return false
	}
	pod := get(s, kube.PodKind, plan.Query{Name: u.data[keyPodName]})
	return hasLabel(pod, kusion.PodOrphanedIndicateLabelKey) && !s.controls(pod) && s.vacant(u)
}

// markForDeletion hands the pods of podToDelete to the lifecycle, but for those
// that a scale-in takes. A pod that is labelled for deletion already may lack the
// control label, without which the lifecycle would never delete it.
func (s *pass) markForDeletion() {
	listed := sets.New(s.set.Spec.ScaleStrategy.PodToDelete...)
	for _, u := range s.units {
		switch {
		case u.pod == nil:
		case u.summary().toDelete:
			s.requestDeletion(u, "it is labelled for deletion")
		case listed.Has(u.pod.Name) && !u.marked(keyScaleIn):
			s.requestDeletion(u, "it is in podToDelete")
		}
	}
}

func (s *pass) requestDeletion(u *unit, why string) {
	s.patchPod(u, lifecycle.MarkForDeletion(controlled(u.pod), s.now), ReasonDeleteRequested, "drain and delete it: %s", why)
}

// dropServedRequests removes the names whose requests are seen to be carried out or
// recorded on the pod, and those that mean no pod of the set.
func (s *pass) dropServedRequests(strategy *kusion.ScaleStrategy) {
	if len(strategy.PodToDelete)+len(strategy.PodToExclude)+len(strategy.PodToInclude) == 0 {
		return
	}
	live := map[string]*corev1.Pod{}
	for _, own := range s.pods {
		if pod := own.of; own.live {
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
