package collaset

import (
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// Both spellings of each label are read and cleared. The first is written.
var (
	replaceLabels       = []string{kusion.PodReplaceIndicationLabelKey, kusion.CollaSetReplaceIndicationLabel}
	replaceUpdateLabels = []string{kusion.PodReplaceByReplaceUpdateLabelKey, kusion.CollaSetReplaceByReplaceUpdateLabel}
)

// pairLabels name the other half on the two pods of a pair.
var pairLabels = []string{kusion.PodReplacePairNewId, kusion.PodReplacePairOriginName}

func wantsReplacing(pod *corev1.Pod) bool { return hasLabel(pod, replaceLabels...) }

// committed reports whether the origin of a pair is going, so that there is no way back.
func committed(origin *unit) bool {
	return origin.pod == nil || lifecycle.MarkedForDeletion(origin.pod)
}

func (u *unit) paired() bool { return u.origin != nil || u.replacement != nil }

func pair(origin, replacement *unit) {
	origin.replacement, replacement.origin = replacement, origin
	origin.put(keyNewID, replacement.idText())
	replacement.put(keyOriginID, origin.idText())
}

func (u *unit) unpair() {
	for _, half := range []*unit{u.origin, u.replacement, u} {
		if half != nil {
			half.origin, half.replacement = nil, nil
			half.put(keyNewID, "")
			half.put(keyOriginID, "")
		}
	}
}

// linkPairs finds the pairs. One side's record is enough, and so are the pods'
// labels: another controller may have stopped before it wrote the rest.
func linkPairs(ids *idTable) {
	link := func(origin, replacement *unit) {
		if origin != nil && replacement != nil && origin != replacement && !origin.paired() && !replacement.paired() {
			pair(origin, replacement)
		}
	}
	replaced := map[string]*unit{}
	for _, u := range ids.units {
		if text := u.data[keyNewID]; text != "" {
			link(u, ids.named(text))
		}
		if u.toReplace() {
			replaced[u.pod.Name] = u
		}
	}
	for _, u := range ids.units {
		if text := u.data[keyOriginID]; text != "" {
			link(ids.named(text), u)
		}
		if u.state().inPair && hasLabel(u.pod, kusion.PodReplacePairOriginName) && !u.toDelete() {
			link(replaced[u.pod.Labels[kusion.PodReplacePairOriginName]], u)
		}
	}
	for _, u := range ids.units {
		if !u.paired() {
			u.unpair()
		}
	}
}

// clearEndedPairs takes a pair's labels off the pods that are in none, whatever else
// they wait for: others read them to tell that a replace is over.
func clearEndedPairs(s *snapshot, units []*unit) *work {
	out := newWork(s, ReasonUpdateFailed)
	for _, u := range units {
		if u.state().inPair && !u.paired() {
			out.patchPod(u, withoutLabels(u.pod, pairLabels...), ReasonRelabelled, "its replace pair has ended")
		}
	}
	return out
}

// beginReplace starts a pair for a pod in none, if it is due for a replacing update
// or someone asked for it. The to-replace label comes a plan before the pair, because
// a pair without it is cancelled.
func (p *updater) beginReplace(u *unit, wanted version, due bool) {
	if !due && !u.toReplace() && !u.state().replacedForUpdate {
		return
	}
	// Containers that cannot start their new image, or take their new size, would hold the replace for good.
	_, restarting := rollout.InPlaceProgress(u.pod)
	switch {
	case u.updating() && len(restarting) == 0 && !p.resizeKeepsDrained(u), u.scalingIn():
	case due && !wantsReplacing(u.pod):
		p.markReplaceUpdate(u, wanted)
	case !due && hasLabel(u.pod, replaceUpdateLabels...):
		p.out.cancelReplace(u, "it is no longer due")
	case wantsReplacing(u.pod):
		if ok, _ := p.ids.reserve(1, p.revisions.history.Updated); !ok {
			p.out.Wait(kube.PodKind.RefOf(u.pod), plan.ReasonTooLarge, "ResourceContext %s has no room for the ID of its replacement until another replace ends", p.set.ContextName())
			return
		}
		replacement := p.ids.claimID(p.successorID(u))
		replacement.mark(keyJustCreated, true)
		pair(u, replacement)
		p.tendPair(u, wanted)
	}
}

// aboveUpdated returns the first ID past those of the pods that are up to date. A replacing
// update takes its IDs from there on, so that it passes over those that it has just freed.
func (p *updater) aboveUpdated(units []*unit) (id int) {
	for _, u := range units {
		if u.pod != nil && !u.toReplace() && u.running().revision == p.revisions.history.Updated && !u.decorationsDue() {
			id = max(id, u.id+1)
		}
	}
	return id
}

func (p *updater) markReplaceUpdate(u *unit, wanted version) {
	after := u.pod
	if !wantsReplacing(after) {
		after = withLabel(after, replaceLabels[0], "true")
	}
	if !hasLabel(after, replaceUpdateLabels...) {
		after = withLabel(after, replaceUpdateLabels[0], wanted.revision)
	}
	p.out.patchPod(u, after, ReasonReplacing, "replace it with a pod of revision %s", wanted.revision)
}

// tendPair takes a pair one step on. Its IDs are released by releaseIDs.
func (p *updater) tendPair(origin *unit, wanted version) {
	replacement := origin.replacement
	if committed(origin) {
		if replacement.pod == nil {
			p.recordNext(replacement, wanted)
		}
		return
	}
	p.windDown(origin, "it is being replaced")
	due := p.due(origin, wanted, true)
	if !wantsReplacing(origin.pod) || !due && hasLabel(origin.pod, replaceUpdateLabels...) {
		p.out.cancelReplace(origin, "it is no longer wanted")
		replacement.unsettled = true
		if replacement.pod != nil {
			p.out.requestDeletion(replacement, "the replace of "+origin.pod.Name+" is cancelled")
		}
		return
	}
	if due {
		p.markReplaceUpdate(origin, wanted)
	}
	p.out.patchPod(origin, withLabel(origin.pod, kusion.PodReplacePairNewId, replacement.idText()), ReasonReplacing, "instance %d takes its place", replacement.id)

	if replacement.misstamped {
		return
	}
	p.recordNext(replacement, wanted)
	p.followClaimEdit(replacement, wanted)
	pod := replacement.pod
	switch {
	case pod != nil && replacement.running() != wanted:
		p.out.requestDeletion(replacement, "the replacement of "+origin.pod.Name+" must now be of another version")
	case pod != nil && lifecycle.Available(pod) && !lifecycle.MarkedForDeletion(pod):
		// An old view of the new pod must not cost the one that serves.
		if p.current(pod) {
			p.out.requestDeletion(origin, pod.Name+" is in service in its place")
		}
	case pod != nil:
		p.out.WaitOn(kube.PodKind.RefOf(origin.pod), kube.PodKind.RefOf(pod), ReasonReplacementUnavailable, "it serves until its replacement %s is in service", pod.Name)
	}
}
