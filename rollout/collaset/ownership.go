package collaset

import (
	"cmp"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

type assigner struct {
	*snapshot
	ids *idTable
	out *work
}

// assignPods gives each of the set's pods its unit. The name in an entry decides
// before the pod's label, since it is written first.
func assignPods(snapshot *snapshot, ids *idTable) *work {
	p := assigner{snapshot, ids, newWork(snapshot, ReasonScaleOutFailed)}
	byName := make(map[string]*unit, len(p.ids.units))
	for _, u := range p.ids.units {
		byName[u.data[keyPodName]] = u
	}
	var unnamed []*corev1.Pod
	for i, pod := range p.pods {
		named, selected := byName[pod.Name], p.selector.Matches(labels.Set(pod.Labels))
		switch {
		case !p.states[i].live:
			p.assignDying(cmp.Or(named, p.ids.labelledUnit(pod)), pod)
		case !selected && named != nil && named.awaitsPod():
			// To release it would make another like it, without end.
			named.pod, named.rewritten = pod, true
			p.out.reportRewritten(pod, "with labels that do not match the selector %s, so no more like it are created unless the selector changes", p.selector)
		case !selected:
			p.letGo(cmp.Or(named, p.ids.labelledUnit(pod)), pod)
		case named != nil:
			named.pod, named.lastState = pod, p.states[i]
			p.checkStamps(named)
		default:
			unnamed = append(unnamed, pod)
		}
	}
	p.adopt(unnamed)
	for _, u := range p.ids.units {
		if u.pod == nil || u.rewritten || u.misstamped {
			continue
		}
		if id, ok := parseID(u.pod.Labels[kusion.PodInstanceIDLabelKey]); !ok || id != u.id {
			p.out.patchPod(u, withLabel(u.pod, kusion.PodInstanceIDLabelKey, u.idText()), ReasonRelabelled, "give it instance ID %d", u.id)
		}
		u.mark(keyJustCreated, false)
		u.mark(keyUnseen, false)
		if u.running() == u.recorded() {
			u.mark(keyRecreating, false)
		}
	}
	return p.out
}

// checkStamps holds a new pod that lacks the ID or version that it was sent with. To
// mend or update it would meet the same admission again, without end.
func (p assigner) checkStamps(u *unit) {
	if !u.awaitsNewPod() {
		return
	}
	var stamp string
	switch have, sent := u.running(), u.recorded(); {
	case u.pod.Labels[kusion.PodInstanceIDLabelKey] != u.idText():
		stamp = "label " + kusion.PodInstanceIDLabelKey + "=" + u.idText()
	case have.revision != sent.revision:
		stamp = "label " + appsv1.ControllerRevisionHashLabelKey + "=" + sent.revision
	case have.decorations != sent.decorations:
		stamp = "annotation " + kusion.AnnotationPodDecorationRevision + " as it was sent"
	default:
		return
	}
	u.misstamped = true
	// An old view may show the pod that had the name before.
	if p.current(u.pod) {
		p.out.reportRewritten(u.pod, "without its %s, so it is not updated", stamp)
	}
}

// reportRewritten says how admission has changed a new pod, and what follows from that.
func (w *work) reportRewritten(pod *corev1.Pod, format string, args ...any) {
	message := fmt.Sprintf("pod %s came from the API server %s; stop the admission webhook or policy that rewrites it, and delete the pod", pod.Name, fmt.Sprintf(format, args...))
	w.fail(kusion.CollaSetScale, kube.PodKind.RefOf(pod), ReasonLabelsRewritten, "%s", message)
	w.Warn(w.snapshot.ref, ReasonLabelsRewritten, "%s", message)
}

// assignDying files a pod that is not live under its unit, which may be nil, and
// deletes it if it has finished.
func (p assigner) assignDying(u *unit, pod *corev1.Pod) {
	lane := "pod/" + pod.Name
	if u != nil {
		u.dying, lane = append(u.dying, pod), u.lane()
		if u.data[keyPodName] == pod.Name {
			u.mark(keyJustCreated, false)
		}
	}
	if pod.DeletionTimestamp == nil && !p.set.Spec.Paused {
		p.out.Add(kube.PodKind.Delete(pod).InLane(lane).Because(ReasonPodFinished, "it has %s, and will not run again", pod.Status.Phase))
	}
}

// letGo releases a pod that no longer matches the selector. Its ID, if it has one,
// gets a new pod once the release is seen.
func (p assigner) letGo(u *unit, pod *corev1.Pod) {
	if u != nil {
		u.unsettled = true
	}
	after := endOperation(pod).DeepCopy()
	disown(p.set, after)
	p.out.Add(kube.PodKind.Patch(pod, after).InLane("pod/"+pod.Name).Because(ReasonReleased, "it no longer matches the selector of %s", p.set.Name))
}

// adopt gives an entry to each live pod that none names, oldest first: that of its
// own ID if it can, and otherwise a new one.
func (p assigner) adopt(unnamed []*corev1.Pod) {
	slices.SortStableFunc(unnamed, func(a, b *corev1.Pod) int { return a.CreationTimestamp.Compare(b.CreationTimestamp.Time) })
	var withoutID []*corev1.Pod
	for _, pod := range unnamed {
		u := p.ids.labelledUnit(pod)
		id, hasID := parseID(pod.Labels[kusion.PodInstanceIDLabelKey])
		switch {
		case u != nil && u.pod == nil && u.data[keyPodName] == "":
			u.pod = pod
			u.put(keyPodName, pod.Name)
		case !p.stillOwn(pod):
			// The context is ahead of the pod's view: it may be long gone.
			if u != nil {
				u.unsettled = true
			}
		case u != nil && p.vacant(u):
			u.take(pod)
		case u != nil && u.pod == nil:
			// The ID's own pod is not in view yet.
		case hasID && p.ids.isFree(id):
			p.ids.claimID(id).take(pod)
		default:
			withoutID = append(withoutID, pod)
		}
	}
	for _, pod := range withoutID {
		p.ids.allocate().take(pod)
	}
}

// take makes a running pod the unit's own.
func (u *unit) take(pod *corev1.Pod) {
	u.pod = pod
	u.put(keyPodName, pod.Name)
	u.record(u.running())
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

// releaseIDs frees the IDs whose pods are gone for good: scale-in victims, replaced
// origins, discarded replacements and excluded pods. It returns the deletes that must be
// done before the IDs are free.
func releaseIDs(s *snapshot, ids *idTable, claims *claimIndex) (beforeRelease []plan.Step) {
	ids.release(func(u *unit) bool {
		if u.pod != nil || u.isNew {
			return false
		}
		if wasExcluded(s, u) {
			return true
		}
		discarded := u.origin != nil && u.origin.pod != nil && !wantsReplacing(u.origin.pod) && !committed(u.origin)
		if !u.marked(keyScaleIn) && u.replacement == nil && !discarded || !s.gone(u) {
			return false
		}
		u.unpair()
		if deletesWhenScaled(s.set) {
			// Or the next pod with the ID could be given a claim that the cache lacks.
			claims.confirmClaims()
		}
		beforeRelease = append(beforeRelease, claims.deleteClaims(u.id)...)
		return true
	})
	return beforeRelease
}

// wasExcluded reports whether the pod that an entry names has left the set.
func wasExcluded(s *snapshot, u *unit) bool {
	if u.unsettled || u.paired() || s.namesBySequence() {
		return false
	}
	pod := get(s, kube.PodKind, plan.Query{Name: u.data[keyPodName]})
	return hasLabel(pod, kusion.PodOrphanedIndicateLabelKey) && !s.controls(pod) && s.vacant(u)
}
