package collaset

import (
	"cmp"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func (s *pass) selector() labels.Selector { return selectorOf(s.set.Spec.Selector) }

// assignPods gives each of the set's pods its unit. The name in an entry decides
// before the pod's label, since it is written first.
func (s *pass) assignPods() {
	byName := make(map[string]*unit, len(s.units))
	for _, u := range s.units {
		byName[u.data[keyPodName]] = u
	}
	var unnamed []*corev1.Pod
	for _, own := range s.pods {
		pod := own.of
		named := byName[pod.Name]
		switch {
		case !own.live:
			s.assignDying(cmp.Or(named, s.labelledUnit(pod)), pod)
		case !own.selected && named != nil && named.awaitsPod():
			// To release it would make another like it, without end.
			named.pod, named.rewritten = pod, true
			s.reportRewritten(pod)
		case !own.selected:
			s.letGo(cmp.Or(named, s.labelledUnit(pod)), pod)
		case named != nil:
			named.pod, named.examined = pod, own.summary
		default:
			unnamed = append(unnamed, pod)
		}
	}
	s.adopt(unnamed)
	for _, u := range s.units {
		if u.pod == nil {
			continue
		}
		if u.summary().id != u.id {
			s.patchPod(u, withLabel(u.pod, kusion.PodInstanceIDLabelKey, u.idText()), ReasonRelabelled, "give it instance ID %d", u.id)
		}
		if u.rewritten {
			continue
		}
		u.mark(keyJustCreated, false)
		u.mark(keyUnseen, false)
		if u.running() == u.recorded() {
			u.mark(keyRecreating, false)
		}
	}
}

func (s *pass) reportRewritten(pod *corev1.Pod) {
	message := fmt.Sprintf("pod %s came from the API server with labels that do not match the selector %s, so no more like it are created; "+
		"change the selector, or stop the admission webhook or policy that rewrites them and delete the pod", pod.Name, s.selector())
	s.trouble(kusion.CollaSetScale, kube.PodKind.RefOf(pod), ReasonLabelsRewritten, "%s", message)
	s.work.Warn(s.ref, ReasonLabelsRewritten, "%s", message)
}

func (s *pass) labelledUnit(pod *corev1.Pod) *unit {
	if id, ok := parseID(pod.Labels[kusion.PodInstanceIDLabelKey]); ok {
		return s.byID[id]
	}
	return nil
}

// assignDying files a pod that is not live under its unit, which may be nil, and
// deletes it if it has finished.
func (s *pass) assignDying(u *unit, pod *corev1.Pod) {
	lane := "pod/" + pod.Name
	if u != nil {
		u.dying, lane = append(u.dying, pod), u.lane()
		if u.data[keyPodName] == pod.Name {
			u.mark(keyJustCreated, false)
		}
	}
	if pod.DeletionTimestamp == nil && !s.set.Spec.Paused {
		s.work.Add(kube.PodKind.Delete(pod).InLane(lane).Because(ReasonPodFinished, "it has %s, and will not run again", pod.Status.Phase))
	}
}

// letGo releases a pod that no longer matches the selector. Its ID, if it has one,
// gets a new pod once the release is seen.
func (s *pass) letGo(u *unit, pod *corev1.Pod) {
	if u != nil {
		u.unsettled = true
	}
	after := endOperation(withoutDecorationOwners(pod, nil)).DeepCopy()
	disown(s.set, after)
	s.work.Add(kube.PodKind.Patch(pod, after).InLane("pod/"+pod.Name).Because(ReasonReleased, "it no longer matches the selector of %s", s.set.Name))
}

// adopt gives an entry to each live pod that none names, oldest first: that of its
// own ID if it can, and otherwise a new one.
func (s *pass) adopt(unnamed []*corev1.Pod) {
	slices.SortStableFunc(unnamed, func(a, b *corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	var withoutID []*corev1.Pod
	for _, pod := range unnamed {
		u := s.labelledUnit(pod)
		id, hasID := parseID(pod.Labels[kusion.PodInstanceIDLabelKey])
		switch {
		case u != nil && u.pod == nil && u.data[keyPodName] == "":
			u.pod = pod
			u.put(keyPodName, pod.Name)
		case !s.stillOwn(pod):
			// The context is ahead of the pod's view: it may be long gone.
			if u != nil {
				u.unsettled = true
			}
		case u != nil && s.vacant(u):
			u.take(pod)
		case u != nil && u.pod == nil:
			// The ID's own pod is not in view yet.
		case hasID && s.isFree(id):
			s.claimID(id).take(pod)
		default:
			withoutID = append(withoutID, pod)
		}
	}
	for _, pod := range withoutID {
		s.allocate().take(pod)
	}
}

func (s *pass) stillOwn(pod *corev1.Pod) bool {
	fresh := get(s, kube.PodKind, plan.Query{Name: pod.Name, Fresh: true})
	return fresh != nil && fresh.UID == pod.UID && pods.Live(fresh) && s.controls(fresh)
}

// take makes a running pod the unit's own.
func (u *unit) take(pod *corev1.Pod) {
	u.pod = pod
	u.put(keyPodName, pod.Name)
	u.record(versionOf(pod))
}

// releaseIDs frees the IDs whose pods are gone for good: scale-in victims, replaced
// origins, discarded replacements and excluded pods.
func (s *pass) releaseIDs() {
	s.release(func(u *unit) bool {
		if u.pod != nil || u.isNew {
			return false
		}
		if s.wasExcluded(u) {
			return true
		}
		discarded := u.origin != nil && u.origin.pod != nil && !wantsReplacing(u.origin.pod) && !committed(u.origin)
		if !u.marked(keyScaleIn) && u.replacement == nil && !discarded || !s.gone(u) {
			return false
		}
		u.unpair()
		if deletesWhenScaled(s.set) {
			// Or the next pod with the ID could be given a claim that the cache lacks.
			s.confirmClaims()
		}
		s.beforeRelease = append(s.beforeRelease, s.deleteClaims(u.id)...)
		return true
	})
}

// own makes the set the controller of obj, which it changes.
func own(set *kusion.CollaSet, obj metav1.Object) {
	disown(set, obj)
	obj.SetOwnerReferences(append(obj.GetOwnerReferences(), kusion.CollaSetKind.ControllerRef(set)))
}

// disown takes the set's owner reference off obj.
func disown(set *kusion.CollaSet, obj metav1.Object) {
	obj.SetOwnerReferences(slices.DeleteFunc(obj.GetOwnerReferences(), func(owner metav1.OwnerReference) bool { return owner.UID == set.UID }))
}
